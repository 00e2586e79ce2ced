"""Workspace symbol search: a result for each declared symbol, each source file, and each listed word that is neither.

`symbol_query` reads the query, `symbol_search` finds the best matches, and `index/ranking.py` says which are best.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from kwlsp.base.text import TOP, Location
from kwlsp.features.symbol_overlay import layers_with_buffers
from kwlsp.features.symbol_query import Reading, SymbolQuery, parse_query
from kwlsp.features.symbol_search import FEW_RESULTS, BestCandidates, SymbolCandidate, SymbolFilter, TableSearch
from kwlsp.index.declarations import file_name
from kwlsp.index.layers import Layer, Layers
from kwlsp.index.ranking import FILE, WORD, Match, QualifierMatch, Relevance, relevance
from kwlsp.index.store import file_id, has_fts5
from kwlsp.index.symbol_table import KINDS, SymbolRecord
from kwlsp.resolve.qualified import qualified
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.workspace.names import NameQuery, best_entry, entry_in, matching_segments, unsaved_rows
from kwlsp.workspace.workspace import Workspace

__all__ = ["NO_DESCRIPTIONS", "SymbolFilter", "SymbolMatch", "summary", "symbols"]

NO_DESCRIPTIONS = "Only names are searched: a search by description needs FTS5, which this Python's SQLite lacks."

_EVERYTHING = SymbolFilter()
_MOST_DESCRIBED = 100


class SymbolMatch(NamedTuple):
    name: str
    kind: str  # a declaration's `Kind`, or "file" or "word"
    container: str  # For a file, this is its folder.
    location: Location
    label: str  # The name is qualified as the query is, since VS Code drops a result that lacks the query's letters.
    score: float
    origin: str = ""  # A word has none. If the file is missing, `location` is in its embedded copy.
    scope: str = ""  # with tabs between its parts
    owner: int = 0  # as in the index


def symbols(workspace: Workspace, query: str, only: SymbolFilter = _EVERYTHING) -> list[SymbolMatch]:
    """Return the best matches, best first."""
    parsed = parse_query(query)
    limit = workspace.settings.max_symbols if only.limit is None else only.limit
    layers = layers_with_buffers(workspace)
    candidates = _candidates(workspace, layers.layers, parsed, only, limit)
    # `cart.py` is the name of a file, even where the module `cart` has a `py`.
    is_whole_name = bool(candidates) and candidates[0].name == parsed.text and candidates[0].record
    resolved = () if is_whole_name else _resolved(workspace, parsed, only)
    results = chain(resolved, _located(workspace, candidates, layers))
    return list(islice(_unique(results), limit))


def summary(workspace: Workspace, symbol: SymbolMatch) -> str:
    """Return the first sentence of a result's doc comment, as plain text."""
    source_path, language = symbol.location.path, language_of(symbol.origin)
    if not language:
        return ""
    doc = ""
    if source_path in workspace.files.buffers and (origin := workspace.source_of(source_path)):
        rows = unsaved_rows(origin, workspace.root)
        doc = next((doc for row, doc in rows if doc and (row.name, row.scope) == (symbol.name, symbol.scope)), "")
    doc = doc or workspace.queries.description(symbol.name, symbol.scope, symbol.owner)
    if doc and workspace.redacts:
        from kwlsp.pages.quoting import comment_for_answer  # It is slow to import, and the server redacts nothing.

        doc = comment_for_answer(workspace, symbol.origin, doc)
    return DocReader.of(language).first_sentence(doc) if doc else ""


def _candidates(
    workspace: Workspace, layers: list[Layer], query: SymbolQuery, only: SymbolFilter, limit: int
) -> list[SymbolCandidate]:
    best = BestCandidates(limit)
    searches = [TableSearch(table, only, best, without=hidden) for table, hidden in layers]
    for reading in query.readings:
        for search in searches:
            search.search(reading)
    if query.last_resort and not best:
        for search in searches:
            search.search(query.last_resort)
    words = query.description
    if words and not has_fts5():
        if " " in query.text or not best:
            workspace.index.warn_once(NO_DESCRIPTIONS)
    elif words and len(best) < (limit if " " in query.text else FEW_RESULTS):
        found = workspace.queries.described(words, len(words), _MOST_DESCRIBED)
        if len(found) < FEW_RESULTS and len(words) > 2:  # A description seldom has every word that somebody thinks of.
            found = workspace.queries.described(words, len(words) - 1, _MOST_DESCRIBED)
        reading = Reading(NameQuery(query.text), kinds=query.kinds)
        for described in found:
            for search in searches:
                search.add_described(reading, described, described.score / found[0].score)
    return best.in_order()


def _resolved(workspace: Workspace, query: SymbolQuery, only: SymbolFilter) -> Iterator[SymbolMatch]:
    """Yield what a qualified name refers to by the rules of its language."""
    referent = qualified(workspace, query.text)
    score = relevance(Relevance(Match.EXACT, qualifiers=QualifierMatch.RESOLVED))
    results = []
    for found in referent.declarations[:1]:
        stored = workspace.queries.declared(found.name, found.location.path)
        owner = next((it.row.owner for it in stored if it.scope == found.scope), 0)
        around, identity = found.container(workspace.root), (found.origin, "\t".join(found.scope), owner)
        results.append(SymbolMatch(found.name, found.kind, around, found.location, query.text, score, *identity))
    for path in referent.module[:1]:
        folder, location = workspace.relative(path).rpartition("/")[0], Location(path, TOP, TOP)
        results.append(SymbolMatch(file_name(path), FILE, folder, location, query.text, score, path, "", file_id(path)))
    for symbol in results:
        language = language_of(symbol.origin)
        has_kind = only.has_kind(symbol.kind) and (not query.kinds or symbol.kind in query.kinds)
        has_file = only.has_file(symbol.origin, language.name if language else "")
        if has_kind and has_file and not workspace.excluded(symbol.location.path):
            yield symbol


def _located(workspace: Workspace, candidates: list[SymbolCandidate], layers: Layers) -> Iterator[SymbolMatch]:
    words = [candidate.name for candidate in candidates if not candidate.record]
    pages = {**layers.new_words, **workspace.queries.first_listing(words)}
    for candidate in candidates:
        if candidate.record:
            yield _in_source(candidate, candidate.record)
        elif not any(table.declares(candidate.name) for table, _ in layers.layers[1:]):  # It may be new there.
            yield from filter(None, [_word(workspace, candidate, pages.get(candidate.name, ""))])


def _in_source(candidate: SymbolCandidate, record: SymbolRecord) -> SymbolMatch:
    score, name, reading, table, _ = candidate
    kind, file, scope = KINDS[record.kind], table.file(record.file), table.scopes.string(record.scope)
    if kind == FILE:
        around, location = file.relative_path.rpartition("/")[0], Location(file.source_path, TOP, TOP)
    else:
        around, start = f"{file.module}\t{scope}".strip("\t").replace("\t", file.separator), record.start
        location = Location(file.source_path, start, start.after(name))
    label = name
    if reading.query.separators:
        in_name = around.split("/" if kind == FILE else file.separator)
        label = _label(reading.query, in_name, name, whole=True)
        label = label or _label(reading.query, [*file.relative_path.split("/"), *scope.split("\t")], name) or name
    return SymbolMatch(name, kind, around, location, label, score, file.origin, scope, record.owner)


def _word(workspace: Workspace, candidate: SymbolCandidate, page: str) -> SymbolMatch | None:
    name, query = candidate.name, candidate.reading.query
    label = _label(query, workspace.relative(page).split("/") if page else [], name) if query.qualifiers else name
    entry = label and (entry_in(workspace, page, name) or best_entry(workspace, name))
    return SymbolMatch(name, WORD, "", entry, label, candidate.score) if entry else None


def _label(query: NameQuery, segments: list[str], name: str, whole: bool = False) -> str:
    """Qualify a name with the segments that the query's qualifiers match. It is empty unless they all do."""
    matched = matching_segments(query, segments, whole)
    qualifier = "".join(segment + separator for segment, separator in zip(matched, query.separators, strict=False))
    return qualifier + name if matched else ""


def _unique(results: Iterable[SymbolMatch]) -> Iterator[SymbolMatch]:
    seen: set[tuple[str, Location]] = set()
    for symbol in results:
        if (key := (symbol.name, symbol.location)) not in seen:
            seen.add(key)
            yield symbol
