"""Splits text into words: identifiers for the `words` table, and the terms of a search by description."""

import re
import zlib
from array import array
from collections.abc import Collection, Iterable
from itertools import pairwise

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import ascii_words

# As in `base.text.whole_words`, a Chinese or Japanese character beside an identifier is no part of it.
_IDENTIFIER = lazy_regex(r"[^\W\u2e80-\U0010ffff]+")
_AFTER_ESCAPE = lazy_regex(r"\\[nrt](\w+)", re.ASCII)  # A notebook writes the line end before a name as `\n`.
_BLANKS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_.:\\" else ord(" ") for byte in range(256))
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words, nor Korean before particles.
_UNSPACED_RUN = (
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]+"
)


def condensed(text: str) -> str:
    """Return each word and qualified name of a text once, in any order, so that searching for them is quick."""
    return b" ".join(set(text.encode().translate(_BLANKS).split())).decode()


def identifiers(text: str) -> set[str]:
    words = set(ascii_words(text) if text.isascii() else _IDENTIFIER.findall(text))
    return words.union(_AFTER_ESCAPE.findall(text)) if "\\" in text else words


def hashes(words: Iterable[str]) -> "array[int]":
    """The `words` table holds these and not the words, which take more room and may be secrets."""
    return array("I", sorted(map(zlib.crc32, map(str.encode, words))))


def pack(names: Collection[str]) -> bytes:
    """Put a NUL before and after each name, so that a search for `pack([name])` finds exactly that name."""
    if "\0" in "".join(names):
        names = [name.replace("\0", "\ufffd") for name in names]
    return "\0".join(["", *names, ""]).encode("utf-8", "surrogatepass")


def unpack(packed: bytes) -> list[bytes]:
    return packed.split(b"\0")[1:-1]


def with_spaces(text: str) -> str:
    """Make a word of each letter of the scripts that write no spaces, so that a phrase can match part of a run."""
    return text if text.isascii() else re.sub(_UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", text)


def search_terms(query: str) -> list[str]:
    """Return a query's words. A run without spaces gives each pair of neighbouring letters, as a phrase."""
    terms = []
    for index, part in enumerate([query] if query.isascii() else re.split(f"({_UNSPACED_RUN})", query)):
        if index % 2 == 0:
            terms += re.findall(r"[^\W_]+", part)
        else:
            letters = list(filter(str.isalnum, part))
            terms += map(" ".join, pairwise(letters)) if len(letters) > 1 else letters
    return terms
