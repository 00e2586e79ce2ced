"""The anchors that GitHub and MkDocs give to headings."""

import re
import unicodedata

from kwlsp.base.regexes import lazy_regex

_ASCII_DROPPED = lazy_regex(r"[^a-z0-9_ -]+")
# GitHub's table is that of Unicode 13. These blocks hold most of the letters that came later.
_TOO_NEW = "\U00010570-\U000105ff\U00013460-\U000143ff\U00018d09-\U0001afff\U0002ebf0-\U0002f7ff\U00031350-\U0003ffff"
_DROPPED = rf"[^\p{{Alphabetic}}\p{{M}}\p{{Nd}}\p{{Pc}} -]|[{_TOO_NEW}]"


def slug(text: str) -> str:
    """Return the anchor of the first heading with this plain text."""
    if text.isascii():
        return _ASCII_DROPPED.sub("", text.lower()).replace(" ", "-")
    import regex  # It is slow to import, but `re` does not know the Alphabetic property.

    return regex.sub(_DROPPED, "", text.lower()).replace(" ", "-")


def python_markdown_slug(text: str) -> str:
    """Return the anchor that MkDocs gives by default. It drops accents, and makes one hyphen of a run of them."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[- ]+", "-", _ASCII_DROPPED.sub("", letters.lower()).strip())


class Slugger:
    """Gives the headings of one page their slugs, in order. A repeat gets `-1`, `-2` and so on."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def slug(self, text: str) -> str:
        first = unique = slug(text)
        while unique in self._repeats:
            self._repeats[first] += 1
            unique = f"{first}-{self._repeats[first]}"
        self._repeats[unique] = 0
        return unique
