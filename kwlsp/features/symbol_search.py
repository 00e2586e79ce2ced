"""Finds the best matches in symbol tables, and looks at no more names than can still be among them."""

import heapq
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.features.symbol_query import Qualifiers, Reading
from kwlsp.index.name_matches import NameMatches
from kwlsp.index.queries.search import Described
from kwlsp.index.ranking import FILE, WORD, Match, QualifierMatch, Relevance, relevance
from kwlsp.index.symbol_table import KINDS, SymbolRecord, SymbolTable

_FEW_FILES = 400  # If a qualifier leaves no more files than these, only their names are searched.
FEW_RESULTS = 10  # With fewer results than this, a search also tries looser matches.
_LOOSE_MATCHES = Match.SUBSTRING, Match.SUBSEQUENCE

_Place = tuple[QualifierMatch, bool, bool]  # the last three signals of a `Relevance`
_Placer = Callable[[SymbolRecord], _Place | None]
_BEST_PLACE: _Place = QualifierMatch.ADJACENT, False, False


@dataclass(frozen=True)
class SymbolFilter:
    """What a search is limited to, before its results are counted. An empty field limits nothing."""

    kinds: Collection[str] = ()
    languages: Collection[str] = ()  # by `Language.name`
    path: Callable[[str], bool] | None = None  # It is asked about the absolute path of a symbol's origin.
    limit: int | None = None  # in place of the setting `max_symbols`

    def has_kind(self, kind: str) -> bool:
        if kind == WORD and (self.languages or self.path):
            return False  # A word has no source file.
        return not self.kinds or kind in self.kinds

    def has_file(self, origin: str, language: str) -> bool:
        return (not self.languages or language in self.languages) and (self.path is None or self.path(origin))


class SymbolCandidate(NamedTuple):
    score: float
    name: str
    reading: Reading
    table: SymbolTable
    record: SymbolRecord | None = None  # A word has none.


class BestCandidates:
    """Keeps each symbol with its best score."""

    def __init__(self, limit: int) -> None:
        self.threshold = -float("inf")  # A candidate must score more than this to be among the first `limit`.
        self._limit = limit
        self._scores: list[float] = []  # a heap
        self._by_symbol: dict[object, SymbolCandidate] = {}

    def __len__(self) -> int:
        return len(self._by_symbol)

    def add(self, candidate: SymbolCandidate) -> None:
        key = candidate.name, id(candidate.table), candidate.record
        if known := self._by_symbol.get(key):
            if candidate.score > known.score:
                self._by_symbol[key] = candidate
            return
        self._by_symbol[key] = candidate
        if len(self._scores) < self._limit:
            heapq.heappush(self._scores, candidate.score)
        else:
            heapq.heappushpop(self._scores, candidate.score)
            self.threshold = self._scores[0]

    def in_order(self) -> list[SymbolCandidate]:
        return sorted(self._by_symbol.values(), key=lambda it: (-it.score, len(it.name), it.name))


class TableSearch:
    """One search in one table."""

    def __init__(self, table: SymbolTable, only: SymbolFilter, best: BestCandidates, without: Collection[str] = ()):
        """The symbols of the sources `without` are left out."""
        self._table = table
        self._only = only
        self._best = best
        self._without = without
        self._file = cache(table.file)
        self._filters_files = bool(without or only.languages or only.path)

    def search(self, reading: Reading) -> None:
        table, query = self._table, reading.query
        if not table.qualities:
            return
        files = self._files_with(query.qualifiers)
        among = None if files is None else table.lines_in(files)
        matches = NameMatches(table, query.name, among)
        placed = self._placer(reading, files)
        has_exact = False
        for match in reading.matches:
            if match is Match.TYPO and has_exact:
                continue
            # Whoever qualifies a name knows it, and is not helped by hundreds of others that look a little like it.
            if query.qualifiers and match not in (Match.EXACT, Match.PREFIX):
                is_loose = match in _LOOSE_MATCHES
                if has_exact or (is_loose and len(self._best) >= FEW_RESULTS):
                    continue
            check_cancelled()
            has_exact |= self._add_matches(reading, matches, match, placed) and match is Match.EXACT

    def add_described(self, reading: Reading, described: Described, coverage: float) -> None:
        record = self._table.find(described.name, described.scope, described.owner)
        if record and self._has_kind(reading, KINDS[record.kind]) and self._has_file(record.file):
            score = record.quality + relevance(Relevance(Match.DESCRIPTION, coverage))
            self._best.add(SymbolCandidate(score, described.name, reading, self._table, record))

    def _add_matches(self, reading: Reading, matches: NameMatches, match: Match, placed: _Placer) -> bool:
        """Add the symbols whose names match in one way, and return whether there were any."""
        table, best, qualities, starts = self._table, self._best, self._table.qualities, self._table.names.starts

        @cache
        def points(length: int, is_other_case: bool = False, place: _Place = _BEST_PLACE) -> float:
            return relevance(Relevance(match, matches.coverage(match, length), is_other_case, reading.is_guess, *place))

        most = points(0)
        if most + qualities[0] <= best.threshold:
            return False
        has_symbols = False
        for line in matches.lines(match):
            if most + qualities[line] <= best.threshold:
                break
            length = starts[line + 1] - starts[line]
            most_for_name = points(length)
            if most_for_name + qualities[line] <= best.threshold:
                continue
            name = table.names.string(line)
            is_other_case = matches.is_other_case(match, name)
            record = None
            for record in table.symbols(line):
                if most_for_name + record.quality <= best.threshold:
                    break
                if place := placed(record):
                    has_symbols = True
                    if (score := points(length, is_other_case, place) + record.quality) > best.threshold:
                        best.add(SymbolCandidate(score, name, reading, table, record))
            if record is None and (place := self._place_of_word(reading, match)):
                best.add(SymbolCandidate(points(length, is_other_case, place) + qualities[line], name, reading, table))
        return has_symbols

    def _placer(self, reading: Reading, files: set[int] | None) -> _Placer:
        """Return a function that tells how a symbol's place and kind suit a reading, or gives None to leave it out."""
        query, kinds = reading.query, reading.kinds
        if not (query.qualifiers or kinds or self._only.kinds or self._filters_files):
            return lambda _: _BEST_PLACE
        qualifiers = Qualifiers(query.qualifiers)
        typed_separator = query.separators[-1].replace("#", ".") if query.separators else ""
        scope_of = cache(lambda index: _as_place(self._table.scopes.string(index)))

        def placed(record: SymbolRecord) -> _Place | None:
            kind = KINDS[record.kind]
            if files is not None and record.file not in files:
                return None
            if not self._has_kind(reading, kind) or not self._has_file(record.file):
                return None
            is_other_kind = bool(kinds) and kind != kinds[0]
            if not query.qualifiers:
                return QualifierMatch.ADJACENT, False, is_other_kind
            file = self._file(record.file)
            path = "/" + file.relative_path.lower()
            if kind == FILE:
                separator, fit = "/", qualifiers.fit(paths.parent(path), paths.parent(path))
            else:
                scope = scope_of(record.scope)
                separator, fit = file.separator, qualifiers.fit(_as_place(file.module) + scope, path + scope)
            return (fit, typed_separator not in ("", separator), is_other_kind) if fit else None

        return placed

    def _place_of_word(self, reading: Reading, match: Match) -> _Place | None:
        """A word has no scope. Its page's path is worth a look only if the word is the one asked for."""
        if not self._has_kind(reading, WORD):
            return None
        if not reading.query.qualifiers:
            return _BEST_PLACE
        return (QualifierMatch.IN_PATH, False, False) if match is Match.EXACT else None

    def _has_kind(self, reading: Reading, kind: str) -> bool:
        return (not reading.kinds or kind in reading.kinds) and self._only.has_kind(kind)

    def _has_file(self, index: int) -> bool:
        if not self._filters_files:
            return True
        file = self._file(index)
        return file.source_path not in self._without and self._only.has_file(file.origin, file.language)

    def _files_with(self, qualifiers: tuple[str, ...]) -> set[int] | None:
        """Return the files that the qualifiers leave, or None if they may be many."""
        for qualifier in reversed(qualifiers):  # The innermost is likely to be the rarest.
            if (files := self._table.files_with(qualifier, _FEW_FILES)) is not None:
                return files
        return None


def _as_place(parts: str) -> str:
    return "/" + parts.lower().replace("\t", "/") if parts else ""
