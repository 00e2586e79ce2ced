"""Fuzzy search in all names at once.

The names are one text, a line each, and a set of places in it is one integer with a bit for each byte. A letter of the
query then costs a few operations on such integers, however many names there are, and nothing ever backtracks.
"""

from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

from kwlsp.base.regexes import lazy_regex

_FEW = 1_000  # So few lines are searched faster after they are copied out.
_SELECTIVE_LENGTH = 6  # A query of this many letters seldom matches more than `_FEW` lines.
_ENOUGH_LETTERS = 10  # More letters than these would rule out too few further lines to be worth their time.
_MASKS_KEPT = 48
_SHORT = 4096  # `_lines` scans an integer of this many bits, and halves a longer one.
# These are tables for `bytes.translate`, which turn each byte into the digit 0 or 1.
_BITS = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]
_CLASSES = [  # upper case; lower case and all beyond ASCII; digits
    bytes(b"01"[byte in members] for byte in range(256))
    for members in (range(65, 91), {*range(97, 123), *range(128, 256)}, range(48, 58))
]
_WORDS = lazy_regex(r"[^\W_]+")


class FuzzyMatcher:
    """`text` has a line end before and after each line. `planes` has each bit of its bytes, then where words start."""

    def __init__(self, text: bytes, starts: "array[int]", planes: Sequence[int]) -> None:
        self.text = text
        self.starts = starts
        self.planes = planes
        self._everywhere = (1 << len(text)) - 1
        self._masks: dict[int, int] = {}

    @classmethod
    def of(cls, lines: Sequence[str]) -> "FuzzyMatcher":
        cased = "\n".join(["", *(line if line.isascii() else _lower_beyond_ascii(line) for line in lines), ""]).encode()
        text = cased.lower()
        upper, lower, digit = (_places(cased, table) for table in _CLASSES)
        inside = upper | lower | digit
        # A word starts after a separator, at the capital of `aB`, and at the second capital of `ABc`.
        words = inside & ~(inside << 1) | upper & ((lower | digit) << 1 | upper << 1 & lower >> 1)
        planes = [_places(text, table) for table in _BITS]
        return cls(text, _line_starts(text), [*planes, words])

    def __getitem__(self, line: int) -> str:
        return self.text[self.starts[line] : self.starts[line + 1] - 1].decode()

    def containing(self, part: str) -> Iterator[int]:
        return self._lines(self._run(self._everywhere, part))

    def having_words(self, words: Iterable[str]) -> Iterator[int]:
        """Find the lines where each of `words` starts a word, in any order."""
        found = 0
        for index, word in enumerate(words):
            with_word = self._line_ends(self._run(self.planes[8], word))
            if not (found := found & with_word if index else with_word):
                break
        return self._lines(found)

    def similar(self, line: str) -> Iterator[int]:
        """Find the lines that are one edit away, among others. An edit leaves the start or the end as it was."""
        kept = min((len(line) - 1) // 2, _ENOUGH_LETTERS // 2)
        same_start = self._line_ends(self._run(self._firsts, line[:kept]))
        same_end = self._run(self._everywhere, line[-kept:]) << 1
        shortest = self._firsts << len(line) - 1
        near_in_length = shortest | shortest << 1 | shortest << 2 | self._ends_beyond_ascii
        return self._lines((same_start | same_end) & near_in_length & self._mask(ord("\n")))

    def initials(self, letters: str) -> Iterator[int]:
        """Find the lines whose words start with exactly these letters."""
        newlines = self._mask(ord("\n"))
        stops, onward = self.planes[8] | newlines, self._firsts
        for letter in letters:
            if not (onward := self._run(_next_of(stops, onward), letter) << 1):
                return
        yield from self._lines(_next_of(stops, onward) & newlines)

    def word_starts(self, query: str) -> Iterator[int]:
        """Find the lines where each letter continues a word or starts a later one. After a separator it starts one."""
        found = None
        for word in words_of(query):
            for index, letter in enumerate(word):
                onward = self._everywhere if found is None else self._after(found)
                found = self._run(onward & self.planes[8] | (found << 1 if found and index else 0), letter)
                if not found:
                    return
        yield from self._lines(found or 0)

    def subsequence(self, query: str) -> Iterator[int]:
        yield from self._lines(self._subsequence_ends(query))

    def candidates(self, letters: str, among: Collection[int] | None = None) -> list[int] | None:
        """Return the lines `among` those given that may have the letters in order, or None if they are many."""
        if among is not None and len(among) <= _FEW:
            return sorted(among)
        if len(self.starts) <= _FEW or len(letters) < (_SELECTIVE_LENGTH if among is None else 1):
            return None
        found = self._line_ends(self._subsequence_ends(letters[:_ENOUGH_LETTERS]))
        if among is not None:
            found &= self._ends_of_lines(among)
        return list(self._lines(found)) if found.bit_count() <= _FEW else None

    def _line_ends(self, places: int) -> int:
        """Return the ends of the lines that have one of `places`."""
        return _next_of(self._mask(ord("\n")), places)

    def _ends_of_lines(self, lines: Iterable[int]) -> int:
        bits = bytearray(len(self.text) // 8 + 1)
        for line in lines:
            end = self.starts[line + 1] - 1
            bits[end >> 3] |= 1 << (end & 7)
        return int.from_bytes(bits, "little")

    def _subsequence_ends(self, query: str) -> int:
        found = self._run(self._everywhere, query[0])
        for letter in query[1:]:
            if not found:
                break
            found = self._run(self._after(found), letter)
        return found

    def _run(self, places: int, letters: str) -> int:
        """Return where `letters` end, if they start at one of `places`."""
        for index, byte in enumerate(letters.encode()):
            if not (places := (places << 1 if index else places) & self._mask(byte)):
                break
        return places

    def _after(self, places: int) -> int:
        """Return the letters that follow one of `places` on its line. The subtraction borrows from the line's end."""
        return (self._mask(ord("\n")) - places) ^ places

    @cached_property
    def _firsts(self) -> int:
        return self._mask(ord("\n")) << 1 & self._everywhere

    @cached_property
    def _ends_beyond_ascii(self) -> int:
        """The ends of the lines that have more bytes than letters."""
        return self._line_ends(self.planes[7])

    def _mask(self, byte: int) -> int:
        """Return where a byte is."""
        mask = self._masks.get(byte)
        if mask is None:
            if len(self._masks) > _MASKS_KEPT:
                self._masks.clear()
            mask = self._everywhere
            for bit, plane in enumerate(self.planes[:8]):
                mask = mask & plane if byte >> bit & 1 else mask ^ mask & plane
            self._masks[byte] = mask
        return mask

    def _lines(self, places: int) -> Iterator[int]:
        """Yield the lines that have one of `places`. Halving skips empty stretches, and puts off the later ones."""
        starts, line = self.starts, -1
        waiting = [(0, places)]
        while waiting:
            offset, part = waiting.pop()
            while (size := part.bit_length()) > _SHORT:
                half = 1 << (size - 1).bit_length() - 1
                waiting.append((offset + half, part >> half))
                part &= _ones(half)
            while part:
                place = offset + (part ^ part - 1).bit_length() - 1
                if place >= starts[line + 1]:
                    line = bisect_right(starts, place, line + 1) - 1
                    yield line
                part >>= starts[line + 1] - offset
                offset = starts[line + 1]


def lower_case(text: str) -> str:
    """Return a text as the matcher holds it. `str.lower` would spell a final sigma in its own way."""
    return "".join(map(str.lower, text))


def words_of(text: str) -> list[str]:
    return _WORDS.findall(text)


def _line_starts(text: bytes) -> "array[int]":
    return array("i", accumulate(map((1).__add__, map(len, text.split(b"\n")[:-1]))))


def _next_of(stops: int, places: int) -> int:
    """Return the first of `stops` at or after each of `places`. The subtraction borrows from it."""
    return (stops - places) & stops ^ stops


@cache
def _ones(count: int) -> int:
    return (1 << count) - 1


def _places(text: bytes, table: bytes) -> int:
    return int(text.translate(table)[::-1], 2)


def _lower_beyond_ascii(line: str) -> str:
    return "".join(letter if letter.isascii() else letter.lower() for letter in line)
