"""Finds which of many words a text holds, without a search of the text for each of them."""

from itertools import groupby

MOST_SEARCHES = 500  # A search for each of more words than this could take minutes in a huge text.


def occurring(words: set[str], text: str) -> set[str]:
    """The words that are in the text, even as part of a longer one."""
    present: set[str] = set()
    for length, group in groupby(sorted(words, key=len), len):
        same_length = set(group)
        if len(same_length) > MOST_SEARCHES:
            present |= same_length.intersection(text[at : at + length] for at in range(len(text)))
        else:
            present |= {word for word in same_length if word in text}
    return present
