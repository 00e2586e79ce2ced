"""Finds the names of a symbol table that match a query, in each of the ways that a name can match."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from kwlsp.index.declarations import name_words
from kwlsp.index.fuzzy_matcher import FuzzyMatcher, words_of
from kwlsp.index.ranking import Match
from kwlsp.index.symbol_table import SymbolTable

LITERAL_MATCHES = Match.EXACT, Match.PREFIX, Match.SUBSTRING

_SHORTEST_TYPO = 3  # letters
_SURE_TYPO = 6  # A name of this length is seldom one typo away by chance.


class NameMatches:
    """Nothing is searched until it is asked for, since the first kinds of match often fill the answer."""

    def __init__(self, table: SymbolTable, query: str, among: set[int] | None = None, is_known: bool = False) -> None:
        """`query` is one line. If `among` is given, only those lines count.

        `is_known` says that the query is likely to be a whole name. It changes the time taken, and not the matches.
        """
        self._table = table
        self._query = query
        self._lower = "".join(map(str.lower, query))
        self._words = words_of(self._lower)
        self._letters = "".join(self._words)
        self._among = among
        # Narrowing the table pays only if the looser matches are asked for too.
        self._is_narrowing_deferred = is_known and len(query) >= _SHORTEST_TYPO

    def lines(self, match: Match) -> Iterator[int]:
        """Yield the lines that match in this way, in the table's order. Some may match in a better way too."""
        if not self._lower:
            everything = sorted(self._among) if self._among is not None else range(len(self._table.names))
            return iter(everything if match is Match.PREFIX else ())
        if match is Match.TYPO:
            lines = self._typos()
        elif match is Match.WORDS:
            lines = self._table.matcher.having_words(self._words) if " " in self._lower else iter(())
        elif match is Match.INITIALS and (len(self._lower) < 2 or self._letters != self._lower):
            return iter(())
        elif self._is_narrowing_deferred and match in LITERAL_MATCHES:
            lines = self._search(self._table.matcher, match)
        else:
            matcher, few = self._narrowed
            lines = self._search(matcher, match)
            if few is not None:
                return map(few.__getitem__, lines)
        return lines if self._among is None else filter(self._among.__contains__, lines)

    def coverage(self, match: Match, length: int) -> float:
        """Return how much of a matching name of this length the query accounts for."""
        if match is Match.TYPO:
            return min(1.0, (len(self._lower) - _SHORTEST_TYPO) / (_SURE_TYPO - _SHORTEST_TYPO))
        return min(1.0, len(self._lower) / max(length, 1))

    def is_other_case(self, match: Match, name: str) -> bool:
        """Short of an exact match, only a capital at the query's start says anything: people type in lower case."""
        if match is Match.EXACT:
            return name != self._query
        return self._query[:1].isupper() and not name.lstrip("_")[:1].isupper()

    @cached_property
    def _narrowed(self) -> tuple[FuzzyMatcher, list[int] | None]:
        """Return a matcher of only the few lines that can match, with those lines. Else return the whole table's."""
        few = self._table.matcher.candidates(self._letters, self._among)
        if few is None:
            return self._table.matcher, None
        return FuzzyMatcher.of([self._table.names.string(line) for line in few]), few

    def _search(self, matcher: FuzzyMatcher, match: Match) -> Iterator[int]:
        if match is Match.RESPELLED:
            words = [word.lower() for word in name_words(self._query)]
            spellings = {joint.join(words) for joint in ("", "_", "-", " ")} - {self._lower, ""}
            return iter(sorted({*chain(*map(matcher.equal, spellings)), *matcher.with_suffix(self._lower)}))
        searches = {
            Match.EXACT: matcher.equal,
            Match.PREFIX: matcher.starting,
            Match.INITIALS: matcher.initials,
            Match.WORD_STARTS: matcher.word_starts,
            Match.SUBSTRING: matcher.containing,
            Match.SUBSEQUENCE: matcher.subsequence,
        }
        return searches[match](self._lower)

    def _typos(self) -> Iterator[int]:
        from rapidfuzz.distance import OSA

        matcher = self._table.matcher
        if len(self._lower) >= _SHORTEST_TYPO:
            for line in matcher.similar(self._lower):
                if OSA.distance(self._lower, matcher[line], score_cutoff=1) == 1:
                    yield line
