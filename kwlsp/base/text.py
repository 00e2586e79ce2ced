"""Turns bytes into text, and offsets into positions.

Everywhere in kwlsp an offset counts characters of a string whose lines end in `\\n`.
"""

import logging
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, NamedTuple

from kwlsp.base.regexes import lazy_regex

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

Units = Literal["utf-8", "utf-16", "utf-32"]

_STRIDE = 1024  # A conversion re-encodes at most this many characters, so that one huge line takes linear time.
_FEW_LOOKUPS = 8  # So many lines are found faster by counting line ends than by making a table of them.
_UNICODE = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
_BINARY_PROBE = 8192  # As for git, a NUL among the first characters makes a file binary.
_CONTINUATIONS = bytes(range(0x80, 0xC0))
_NOT_WORDS = bytes(c if chr(c).isalnum() or c == ord("_") else 32 for c in range(256))
_SURROGATE = lazy_regex("[\ud800-\udfff]")


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        """Whether a cursor at `offset` touches the span."""
        return self.start <= offset <= self.end

    def of(self, string: str) -> str:
        return string[self.start : self.end]

    def moved(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def trimmed(self, string: str) -> "Span":
        """The span without the white space at either end."""
        text = string[self.start : self.end].lstrip()
        start = self.end - len(text)
        return Span(start, start + len(text.rstrip()))


class Point(NamedTuple):
    """A zero-based position, with its column in every unit that a client may ask for."""

    line: int
    column: int
    utf8: int
    utf16: int

    def character(self, units: Units) -> int:
        return self.utf16 if units == "utf-16" else self.utf8 if units == "utf-8" else self.column

    def after(self, word: str) -> "Point":
        """The point where `word`, which is on one line, ends if it starts here."""
        if word.isascii():
            return Point(self.line, self.column + len(word), self.utf8 + len(word), self.utf16 + len(word))
        return Point(
            self.line, self.column + len(word), self.utf8 + width(word, "utf-8"), self.utf16 + width(word, "utf-16")
        )


TOP = Point(0, 0, 0, 0)


class Location(NamedTuple):
    path: str
    start: Point = TOP
    end: Point = TOP


class Edit(NamedTuple):
    """Replace the text at `location` with `text`."""

    location: Location
    text: str


class Text:
    """A string that converts between its offsets and line and column positions."""

    def __init__(self, string: str) -> None:
        self.string = string
        self._lookups = 0
        self._counted = 0, 0, 0  # Lines were last counted to this offset, line and line start.

    def point(self, offset: int) -> Point:
        line, start = self._line_and_start(offset)
        column = offset - start
        if self.string.isascii():
            return Point(line, column, column, column)
        return Point(line, column, self._width(start, offset, "utf-8"), self._width(start, offset, "utf-16"))

    def offset(self, line: int, character: int, units: Units = "utf-32") -> int:
        """The offset of a position. A position beyond the end of its line, or of the text, means that end."""
        if line >= self.line_count:
            return len(self.string)
        start, end = self.line_span(line)
        head = self.string[start : min(end, start + character)]
        if units == "utf-32" or head.isascii():
            return start + len(head)
        return start + bisect_right(range(len(head)), character, key=lambda n: width(head[: n + 1], units))

    @property
    def line_count(self) -> int:
        return len(self._starts) - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def line_span(self, line: int) -> Span:
        """A line without its line end."""
        return Span(self._starts[line], self._starts[line + 1] - 1)

    def line_around(self, offset: int) -> Span:
        if not self._wants_table():
            return whole_lines(self.string, Span(offset, offset))
        return self.line_span(self.line_at(offset))

    def line(self, line: int) -> str:
        return self.line_span(line).of(self.string)

    def _wants_table(self) -> bool:
        self._lookups += 1
        return self._lookups > _FEW_LOOKUPS

    def _line_and_start(self, offset: int) -> tuple[int, int]:
        """Offsets that come in order need one pass over the text, and no table."""
        known, line, start = self._counted
        if offset < known:
            if self._wants_table():
                line = self.line_at(offset)
                return line, self._starts[line]
            known = line = start = 0
        if ends := self.string.count("\n", known, offset):
            line, start = line + ends, self.string.rfind("\n", known, offset) + 1
        self._counted = offset, line, start
        return line, start

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.string.split("\n"))]

    @cached_property
    def _widths_before(self) -> dict[Units, list[int]]:
        """The width of the text before each multiple of `_STRIDE`."""
        pieces = [self.string[at : at + _STRIDE] for at in range(0, len(self.string), _STRIDE)]
        units: tuple[Units, ...] = ("utf-8", "utf-16")
        return {unit: [0, *accumulate(width(piece, unit) for piece in pieces)] for unit in units}

    def _width(self, start: int, end: int, units: Units) -> int:
        if end - start <= _STRIDE:
            return width(self.string[start:end], units)
        first, last = start // _STRIDE + 1, end // _STRIDE
        whole = self._widths_before[units][last] - self._widths_before[units][first]
        return whole + width(self.string[start : first * _STRIDE] + self.string[last * _STRIDE : end], units)


class Decoded(NamedTuple):
    """A file's text with its own line ends, and how it was stored."""

    string: str
    encoding: str
    bom: bytes
    is_unicode: bool  # The bytes were valid UTF-8, UTF-16 or UTF-32. Otherwise the text is a guess.

    def encode(self, string: str) -> bytes:
        return self.bom + string.encode(self.encoding)


def decode(data: bytes) -> Decoded | None:
    """Turn a file's bytes into text. The result is None for a binary file, and for UTF-16 without a byte order mark."""
    read = _decoder()(data, user_encodings=["utf-8", "windows-1252"])
    string, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    if 0 in data and "\0" in string[:_BINARY_PROBE]:  # Bytes are searched far faster than text.
        return None
    damaged = read.contains_replacement_characters and string != ""  # The library sets the flag for an empty file too.
    bom = data[: len(data) - len(read.markup)]
    return Decoded(string, encoding, bom, is_unicode=encoding in _UNICODE and not damaged)


@cache
def _decoder() -> "type[UnicodeDammit]":
    from bs4.dammit import UnicodeDammit  # It is slow to import, and a run from the cache reads no file.

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its warning names no file, and a finding does.
    return UnicodeDammit


def normalize(string: str) -> str:
    """Make every line end `\\n` and every character encodable. Lines and columns stay where they were."""
    string = with_unix_line_ends(string)
    if not string.isascii():
        try:
            string.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", string)
    return string


def with_unix_line_ends(string: str) -> str:
    return string.replace("\r\n", "\n").replace("\r", "\n") if "\r" in string else string


def width(string: str, units: Units) -> int:
    if units == "utf-32" or string.isascii():
        return len(string)
    if units == "utf-8":
        return len(string.encode("utf-8", "surrogatepass"))
    return len(string.encode("utf-16-le", "surrogatepass")) // 2


def offsets_of(utf8: bytes) -> Callable[[int], int]:
    """A function from the byte offsets that native parsers report to character offsets."""
    if utf8.isascii():
        return int

    def characters(start: int, end: int) -> int:
        return len(utf8[start:end].translate(None, _CONTINUATIONS))

    stride = _STRIDE // 8
    marks = [0, *accumulate(characters(at, at + stride) for at in range(0, len(utf8), stride))]
    return lambda byte: marks[byte // stride] + characters(byte - byte % stride, byte)


def line_start(string: str, offset: int) -> int:
    return string.rfind("\n", 0, offset) + 1


def whole_lines(string: str, span: Span) -> Span:
    """The lines that `span` is on, without the last line end."""
    end = string.find("\n", span.end)
    return Span(line_start(string, span.start), end if end >= 0 else len(string))


def whole_words(string: str, word: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Each place where `word` stands and is not part of a longer identifier."""
    at = string.find(word, start, end) if word else -1
    while at >= 0:
        stop = at + len(word)
        if not (_same_word(string[at - 1 : at], word[0]) or _same_word(word[-1], string[stop : stop + 1])):
            yield Span(at, stop)
        at = string.find(word, at + 1, end)


def ascii_words(string: str) -> list[str]:
    """Every run of ASCII letters, digits and underscores, found several times faster than with a regular expression."""
    return string.encode("ascii", "replace").translate(_NOT_WORDS).decode().split()


def printable(string: str) -> str:
    """One line that a terminal shows as it is: control characters become visible escapes."""
    if string.isprintable():
        return string
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in string)


def _same_word(left: str, right: str) -> bool:
    # Chinese and Japanese put no space between words, so a name beside their characters is still a whole word.
    return all(c == "_" or (c.isalnum() and c < "\u2e80") for c in (left, right))
