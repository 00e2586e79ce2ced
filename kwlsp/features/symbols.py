"""Workspace symbol search: one result for each declared symbol, and one for each listed word that nothing declares."""

import heapq
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from kwlsp.base.text import Location, normalize
from kwlsp.index.stages import DECLARATIONS, WORD
from kwlsp.index.symbol_table import SymbolTable, Tier
from kwlsp.workspace.names import (
    NameLookup,
    NameQuery,
    best_entry,
    entry_in,
    matching_segments,
    parse_query,
)
from kwlsp.workspace.outlines import container
from kwlsp.workspace.workspace import Workspace

_MOST_QUALIFIERS = 20
_FEW_NAMES = 1_500
_NAMES_PER_QUERY = 32


class Symbol(NamedTuple):
    name: str
    kind: str  # a declaration's `Kind`, or "word"
    container: str
    location: Location
    label: str  # The name is qualified as the query is, since VS Code drops a result that lacks the query's letters.
    rank: tuple[int, int]


def symbols(workspace: Workspace, query: str) -> list[Symbol]:
    """Return the best matches. Names that are a typo away count only if nothing else matches."""
    queries = parse_query(" ".join(normalize(query).split()))
    with workspace.index.snapshot(DECLARATIONS):
        search = _SymbolSearch(workspace)
        for typo in (False, True):
            merged = heapq.merge(*(search.results(query, typo) for query in queries), key=lambda symbol: symbol.rank)
            if results := list(islice(_unique(merged), workspace.settings.max_symbols)):
                return results
    return []


class _SymbolSearch:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lookup = NameLookup(workspace)

    def results(self, query: NameQuery, typo: bool) -> Iterator[Symbol]:
        """Yield the matches lazily, best first."""
        unsaved = self._lookup.unsaved
        qualifiers = [part for part in query.qualifiers if part.isascii()][:_MOST_QUALIFIERS]
        allowed = self._workspace.queries.names_in(qualifiers) if qualifiers else None
        tables = [self._symbol_table(query.name, None if typo else allowed)]
        if unsaved:
            tables.append(SymbolTable.of(sorted(unsaved, key=itemgetter(1, 0))))
        matches = [table.typos(query.name) if typo else table.matches(query.name) for table in tables]
        seen: set[tuple[str, int]] = set()

        def wanted(tier: Tier, rank: int, name: str) -> bool:
            if (name, rank) in seen:
                return False
            seen.add((name, rank))
            if rank >= WORD:
                # A word has no scope. Its page's path is worth a look only if the word is the one asked for.
                return tier is Tier.EXACT or not query.qualifiers
            return allowed is None or name in allowed or (name, rank) in unsaved

        for (tier, rank), group in groupby(heapq.merge(*matches, key=itemgetter(0, 1)), itemgetter(0, 1)):
            names = (match[2] for match in group if wanted(*match))
            # Exact matches have an order of their own, which a merge must keep.
            order = tier, rank >= WORD if tier is Tier.EXACT else rank
            while chunk := list(islice(names, _NAMES_PER_QUERY)):
                if rank >= WORD:
                    yield from self._words(query, chunk, order)
                else:
                    yield from self._declarations(query, chunk, rank, order)

    def _symbol_table(self, name: str, allowed: set[str] | None) -> SymbolTable:
        """Where a qualifier leaves few names that can match, a table of only those is quicker to search."""
        queries = self._workspace.queries
        if allowed is None:
            return queries.symbol_table()
        for letter in {letter for letter in name.lower() if letter.isalnum()}:
            allowed = {candidate for candidate in allowed if letter in candidate.lower()}
        return queries.symbol_table() if len(allowed) > _FEW_NAMES else queries.symbol_table_of(list(allowed), name)

    def _declarations(self, query: NameQuery, names: list[str], rank: int, order: tuple[int, int]) -> Iterator[Symbol]:
        root, most = self._workspace.root, self._workspace.settings.max_symbols
        for declaration, matched in self._lookup.declarations(query, names, rank, most):
            name, kind = declaration.row.name, declaration.row.kind
            around = container(declaration.origin, declaration.scope, root)
            yield Symbol(name, kind, around, declaration.location, _label(query, matched, name), order)

    def _words(self, query: NameQuery, names: list[str], order: tuple[int, int]) -> Iterator[Symbol]:
        workspace = self._workspace
        pages = workspace.queries.first_listing(names)
        for name in names:
            page = pages.get(name, "")
            segments = workspace.relative(page).split("/") if page and query.qualifiers else []
            matched = matching_segments(query, segments, whole=False)
            if query.qualifiers and not matched:
                continue
            if entry := entry_in(workspace, page, name) or best_entry(workspace, name):
                yield Symbol(name, "word", "", entry, _label(query, matched, name), order)


def _label(query: NameQuery, matched: list[str], name: str) -> str:
    if not matched:
        return name
    return "".join(segment + separator for segment, separator in zip(matched, query.separators, strict=False)) + name


def _unique(results: Iterator[Symbol]) -> Iterator[Symbol]:
    seen: set[tuple[str, Location]] = set()
    for symbol in results:
        if (key := (symbol.name, symbol.location)) not in seen:
            seen.add(key)
            yield symbol
