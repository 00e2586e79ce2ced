"""Finds how an origin spells an entry that its generator wrote in lower case."""

from collections import defaultdict

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import whole_words
from kwlsp.book.keywords import Keywords
from kwlsp.pages.origin import Origin
from kwlsp.vfs.files import File

_WORD = lazy_regex(r"[\w$]+")


def spellings(origin: Origin, keywords: Keywords | None, name: str) -> list[str]:
    """Return the words of the origin that an entry may stand for, with the entry's own spelling first.

    On a page that keeps letter case, `order` is the origin's `Order` only if the origin has no `order`.
    """
    if not name.islower() or (not (keywords and keywords.is_lower_case) and any(whole_words(origin.string, name))):
        return [name]
    return [name, *origin.file.parsed(_words_with_capitals, origin.string).get(name.removesuffix("()"), ())]


def _words_with_capitals(_: File, string: str) -> dict[str, list[str]]:
    """Map each word in lower case to its other spellings, in the order of the text."""
    words = defaultdict(list)
    for word in dict.fromkeys(_WORD.findall(string)):
        if word != word.lower():
            words[word.lower()].append(word)
    return words
