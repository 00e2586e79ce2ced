"""Holds every name, best first, in a form that is searched in milliseconds."""

import json
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from kwlsp.index.fuzzy_matcher import FuzzyMatcher, line_starts
from kwlsp.index.stages import TEMPLATE_WORD, WORD

_LONGEST = 300  # Letters of a query beyond these are ignored.

_RANKED = f"""
WITH declared AS (SELECT DISTINCT name, rank FROM declarations WHERE {{declared}})
SELECT name, rank FROM (
    SELECT name, rank,
        coalesce((SELECT page_count FROM postings WHERE stage = 'keywords' AND key = CAST(name AS BLOB)), 0) AS listed
    FROM declared
    UNION ALL
    SELECT CAST(key AS TEXT), CASE WHEN page_count THEN {WORD} ELSE {TEMPLATE_WORD} END, page_count
    FROM postings WHERE stage = 'keywords' AND {{listed}}
    AND NOT EXISTS (SELECT 1 FROM declarations WHERE name = CAST(key AS TEXT))
) WHERE NOT instr(name, char(10)) ORDER BY rank, listed DESC, length(name), name
"""


class Tier(IntEnum):
    EXACT = 0
    PREFIX = 1
    WORD_STARTS = 2
    SUBSTRING = 3
    SUBSEQUENCE = 4
    TYPO = 5


class SymbolTable:
    """A name has one line for each rank that it has."""

    def __init__(self, ranks: bytes, names: bytes, starts: "array[int]", matcher: FuzzyMatcher) -> None:
        self._ranks = ranks
        self._names = names
        self._starts = starts
        self._matcher = matcher

    @classmethod
    def of(cls, ranked: Sequence[tuple[str, int]]) -> "SymbolTable":
        names = [name for name, _ in ranked]
        text = "\n".join(["", *names, ""]).encode()
        return cls(bytes(rank for _, rank in ranked), text, line_starts(text), FuzzyMatcher.of(names))

    @classmethod
    def unpacked(cls, parts: Sequence[bytes]) -> "SymbolTable":
        ranks, names, starts, text, text_starts, *planes = parts
        matcher = FuzzyMatcher(text, array("i", text_starts), [int.from_bytes(plane) for plane in planes])
        return cls(ranks, names, array("i", starts), matcher)

    def packed(self) -> list[bytes]:
        matcher = self._matcher
        planes = [plane.to_bytes(len(matcher.text) // 8 + 1) for plane in matcher.planes]
        return [self._ranks, self._names, self._starts.tobytes(), matcher.text, matcher.starts.tobytes(), *planes]

    def matches(self, query: str) -> Iterator[tuple[Tier, int, str]]:
        """Yield each matching name with its tier and rank, best first. `query` is one line."""
        lower = "".join(map(str.lower, query[:_LONGEST]))
        seen: set[int] = set()
        for tier, lines in self._tiers(lower):
            for line in sorted(lines, key=lambda line: self._exactness(line, query)) if tier is Tier.EXACT else lines:
                if line not in seen:
                    seen.add(line)
                    yield tier, self._ranks[line], self._name(line)

    def typos(self, query: str) -> Iterator[tuple[Tier, int, str]]:
        """Yield the names that are one edit away."""
        from rapidfuzz.distance import OSA

        matcher, lower, middle = self._matcher, query.lower(), len(query) // 2
        if len(lower) < 3:
            return
        # One edit leaves the first half whole, or all after the middle letter.
        lines = {*matcher.starting(lower[:middle]), *matcher.containing(f"{lower[middle + 1 :]}\n")}
        for line in sorted(lines):
            if OSA.distance(lower, matcher[line], score_cutoff=1) <= 1:
                yield Tier.TYPO, self._ranks[line], self._name(line)

    def _tiers(self, lower: str) -> Iterator[tuple[Tier, Iterable[int]]]:
        matcher = self._matcher
        if not lower:
            yield Tier.PREFIX, range(len(self._ranks))
            return
        few = matcher.candidates(lower)
        if few is not None:
            matcher = FuzzyMatcher.of([self._name(line) for line in few])
        searches = matcher.equal, matcher.starting, matcher.word_starts, matcher.containing, matcher.subsequence
        for tier, search in zip(Tier, searches, strict=False):
            yield tier, search(lower) if few is None else map(few.__getitem__, search(lower))

    def _exactness(self, line: int, query: str) -> tuple[int, ...]:
        """A query with a capital prefers names in its own case. One in lower case says little about case."""
        rank, other_case = self._ranks[line], self._name(line) != query
        return (rank, other_case) if query.islower() else (rank >= WORD, other_case, rank)

    def _name(self, line: int) -> str:
        return self._names[self._starts[line] : self._starts[line + 1] - 1].decode()


def excerpt(db: sqlite3.Connection, declared: list[str], word: str) -> SymbolTable:
    """Return a table of only these declared names, and of one word."""
    query = _RANKED.format(declared="name IN (SELECT value FROM json_each(?))", listed="key = CAST(? AS BLOB)")
    return SymbolTable.of(db.execute(query, (json.dumps(declared), word)).fetchall())


def rebuild(db: sqlite3.Connection) -> None:
    """Store the table, so that a start with a warm cache only has to load it."""
    parts = SymbolTable.of(db.execute(_RANKED.format(declared="1", listed="1")).fetchall()).packed()
    db.execute("DELETE FROM symbol_table")
    db.executemany("INSERT INTO symbol_table VALUES (?)", [(part,) for part in parts])
    db.execute("UPDATE state SET symbol_table_outdated = 0, edition = random()")
