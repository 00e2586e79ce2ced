"""Finds the names of a symbol table that match a query, in each of the ways that a name can match."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain

from kwlsp.index.declarations import name_words
from kwlsp.index.fuzzy_matcher import FuzzyMatcher, lower_case, words_of
from kwlsp.index.ranking import Match
from kwlsp.index.symbol_table import SymbolTable

_SHORTEST_TYPO = 3  # letters
_SURE_TYPO = 6  # A name of this length is seldom one typo away by chance.


class NameMatches:
    """Nothing is searched until it is asked for, since the first kinds of match often fill the answer."""

    def __init__(self, table: SymbolTable, query: str, among: set[int] | None = None) -> None:
        """`query` is one line. If `among` is given, only those lines count."""
        self._table = table
        self._query = query
        self._lower = lower_case(query)
        self._words = words_of(self._lower)
        self._letters = "".join(self._words)
        self._among = among

    def lines(self, match: Match) -> Iterable[int]:
        """Return the lines that match in this way, in the table's order. Some may match in a better way too."""
        if not self._lower:
            everything = sorted(self._among) if self._among is not None else range(len(self._table.names))
            return everything if match is Match.PREFIX else ()
        lines = self._search(match)
        return lines if self._among is None else filter(self._among.__contains__, lines)

    def coverage(self, match: Match, length: int) -> float:
        """Return how much of a matching name of this length the query accounts for."""
        if match is Match.TYPO and self._starts_a_symbol:  # The query is more likely unfinished than misspelt.
            return 0.0
        if match is Match.TYPO:
            return min(1.0, (len(self._lower) - _SHORTEST_TYPO) / (_SURE_TYPO - _SHORTEST_TYPO))
        return min(1.0, len(self._lower) / max(length, 1))

    def is_other_case(self, match: Match, name: str) -> bool:
        """Short of an exact match, only a capital at the query's start says anything: people type in lower case."""
        if match is Match.EXACT:
            return name != self._query
        return self._query[:1].isupper() and not name.lstrip("_")[:1].isupper()

    def _search(self, match: Match) -> Iterable[int]:
        table, lower = self._table, self._lower
        match match:
            case Match.EXACT:
                return table.named(lower)
            case Match.RESPELLED:
                return self._respelled()
            case Match.PREFIX:
                return table.starting(lower)
            case Match.INITIALS if len(lower) > 1 and self._letters == lower:
                return self._in_narrowed(FuzzyMatcher.initials)
            case Match.WORDS if " " in lower:
                return table.matcher.having_words(self._words)
            case Match.WORD_STARTS:
                return self._in_narrowed(FuzzyMatcher.word_starts)
            case Match.TYPO if len(lower) >= _SHORTEST_TYPO:
                return self._typos()
            case Match.SUBSTRING:
                return table.matcher.containing(lower)
            case Match.SUBSEQUENCE:
                return self._in_narrowed(FuzzyMatcher.subsequence)
        return ()

    @cached_property
    def _starts_a_symbol(self) -> bool:
        return any(map(self._table.records.__getitem__, self.lines(Match.PREFIX)))

    def _respelled(self) -> list[int]:
        words = [word.lower() for word in name_words(self._query)]
        spellings = {joint.join(words) for joint in ("", "_", "-", " ")} - {self._lower, ""}
        with_suffix = self._table.starting(self._lower + ".")
        return sorted({*chain(*map(self._table.named, spellings)), *with_suffix})

    def _in_narrowed(self, search: Callable[[FuzzyMatcher, str], Iterator[int]]) -> Iterator[int]:
        matcher, few = self._narrowed
        lines = search(matcher, self._lower)
        return lines if few is None else map(few.__getitem__, lines)

    @cached_property
    def _narrowed(self) -> tuple[FuzzyMatcher, list[int] | None]:
        """Return a matcher of only the few lines that can match, with those lines. Else return the whole table's."""
        few = self._table.matcher.candidates(self._letters, self._among)
        if few is None:
            return self._table.matcher, None
        return FuzzyMatcher.of([self._table.names.string(line) for line in few]), few

    def _typos(self) -> Iterator[int]:
        from rapidfuzz.distance import OSA

        matcher = self._table.matcher
        for line in matcher.similar(self._lower):
            if OSA.distance(self._lower, matcher[line], score_cutoff=1) == 1:
                yield line
