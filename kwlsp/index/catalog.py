"""Every name, best first, in strings that one regular expression can search in milliseconds."""

import re
import sqlite3
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate

from kwlsp.index.stages import TEMPLATE_WORD, WORD

_LONGEST = 200  # of a name or query, for matching
_CHOICES = 10  # letters of a query that may backtrack between "same word" and "next word"
_WORD_START = re.compile(r"[A-Z](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z][A-Z])(?=[a-z]))")
_SEPARATOR = re.compile(r"[^\w\n]")

_RANKED = f"""
WITH declared AS MATERIALIZED (SELECT DISTINCT name, grade FROM declarations)
SELECT name, grade FROM (
    SELECT name, grade,
        coalesce((SELECT clear FROM postings WHERE stage = 'keywords' AND key = CAST(name AS BLOB)), 0) AS listed
    FROM declared
    UNION ALL
    SELECT CAST(key AS TEXT), CASE WHEN clear THEN {WORD} ELSE {TEMPLATE_WORD} END, clear FROM postings
    WHERE stage = 'keywords' AND NOT EXISTS (SELECT 1 FROM declarations WHERE name = CAST(key AS TEXT))
) WHERE NOT instr(name, char(10)) ORDER BY grade, listed DESC, length(name), name
"""


class Tier(IntEnum):
    EXACT = 0
    PREFIX = 1
    WORD_STARTS = 2
    SUBSTRING = 3
    SUBSEQUENCE = 4
    TYPO = 5


class Catalog:
    """A name has one line for each grade that it has."""

    def __init__(self, grades: bytes, names: str, words: str) -> None:
        self._grades = grades
        self._names = _Lines(names)
        self._words = _Lines(words)

    @classmethod
    def of(cls, ranked: Sequence[tuple[str, int]]) -> "Catalog":
        return cls(*_columns(ranked))

    def matches(self, query: str) -> Iterator[tuple[Tier, int, str]]:
        """Each matching name with its tier and grade, best first, lazily. `query` is one line."""
        lower = query.lower()[:_LONGEST]
        exact = list(self._lower.find(f"\n{lower}\n", 1)) if lower else []
        exact.sort(key=lambda line: self._exactness(line, query))
        seen: set[int] = set()
        for tier, lines in enumerate((exact, *self._inexact(lower))):
            for line in lines:
                if line not in seen:
                    seen.add(line)
                    yield Tier(tier), self._grades[line], self._names[line]

    def typos(self, query: str) -> Iterator[tuple[Tier, int, str]]:
        """The names that are one edit away."""
        from rapidfuzz.distance import OSA

        lower, middle = query.lower(), len(query) // 2
        if len(lower) < 3:
            return
        # One edit leaves the first half whole, or all after the middle letter.
        lines = {*self._lower.find(f"\n{lower[:middle]}", 1), *self._lower.find(f"{lower[middle + 1 :]}\n")}
        for line in sorted(lines):
            if OSA.distance(lower, self._lower[line], score_cutoff=1) <= 1:
                yield Tier.TYPO, self._grades[line], self._names[line]

    def _inexact(self, lower: str) -> list[Iterator[int]]:
        if not lower:
            return [iter(range(len(self._grades)))]
        return [
            self._lower.find(f"\n{lower}", 1),
            self._words.search(_word_starts(lower)),
            self._lower.find(lower),
            self._lower.search(re.escape(lower[0]) + "".join(f"[^{c}\n]*+{c}" for c in map(re.escape, lower[1:]))),
        ]

    def _exactness(self, line: int, query: str) -> tuple[int, ...]:
        """A capital in the query is meant; all lower case may be laziness."""
        grade, other_case = self._grades[line], self._names[line] != query
        return (grade, other_case) if query.islower() else (grade >= WORD, other_case, grade)

    @cached_property
    def _lower(self) -> "_Lines":
        return _Lines(self._names.string.lower())


def rebuild(db: sqlite3.Connection) -> None:
    """Store the catalog, so that a start with a warm cache only has to load it."""
    columns = _columns(db.execute(_RANKED).fetchall())
    db.execute("UPDATE catalog SET edition = random(), grades = ?, names = ?, words = ?", columns)
    db.execute("UPDATE state SET catalog_outdated = 0")


class _Lines:
    """Lines, each between two line ends."""

    def __init__(self, string: str) -> None:
        self.string = string

    def __getitem__(self, line: int) -> str:
        return self.string[self._starts[line] : self._starts[line + 1] - 1]

    def find(self, needle: str, skip: int = 0) -> Iterator[int]:
        at = self.string.find(needle)
        while at >= 0:
            line = bisect_right(self._starts, at + skip) - 1
            yield line
            at = self.string.find(needle, self._starts[line + 1] - skip)

    def search(self, pattern: str) -> Iterator[int]:
        search, at = re.compile(pattern).search, 0
        while match := search(self.string, at):
            line = bisect_right(self._starts, match.start()) - 1
            yield line
            at = self._starts[line + 1]

    @cached_property
    def _starts(self) -> "array[int]":
        return array("i", accumulate(map((1).__add__, map(len, self.string.split("\n")))))


def _columns(ranked: Sequence[tuple[str, int]]) -> tuple[bytes, str, str]:
    """The grades, the names, and the names with `_` before each word: `_fake_tensor_mode`."""
    names = [name for name, _ in ranked]
    marked = "".join(f"\n_{name[:_LONGEST]}" for name in names) + "\n"
    words = _WORD_START.sub(lambda start: "_" + start[0], _SEPARATOR.sub("_", marked)).lower()
    return bytes(grade for _, grade in ranked), "\n".join(["", *names, ""]), words


def _word_starts(query: str) -> str:
    """Each letter continues a word or starts a later one; after `_` it starts one."""
    pattern, choices = "", 0
    for word in filter(None, _SEPARATOR.sub("_", query).split("_")):
        pattern += f"(?>[^\n]*?_{word[0]})" if pattern else f"_{word[0]}"
        for letter in word[1:]:
            choices += 1
            pattern += f"(?{':' if choices <= _CHOICES else '>'}{letter}|(?>[^\n]*?_{letter}))"
    return pattern or "(?!)"
