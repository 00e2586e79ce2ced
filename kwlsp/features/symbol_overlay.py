"""Makes small symbol tables of the open buffers and of the files that have just changed on disk.

The index's own table takes seconds to rebuild on a large book, and never has unsaved text.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import PageKind, is_markdown, page_kind
from kwlsp.index.declarations import file_name
from kwlsp.index.ranking import FILE, WORD, Quality, quality
from kwlsp.index.sources import is_ignored_source
from kwlsp.index.store import Row, file_id
from kwlsp.index.symbol_builder import source_file
from kwlsp.index.symbol_table import KINDS, SymbolTable, SymbolTableBuilder
from kwlsp.index.traits import file_traits
from kwlsp.pages.origin import Origin
from kwlsp.source.languages import language_of
from kwlsp.workspace.names import unsaved_rows
from kwlsp.workspace.workspace import Workspace

_MOST_CHANGED = 20  # With more changed files, as after a checkout, parsing them would hold up the search.


class OverlaidTable(NamedTuple):
    indexed: SymbolTable
    replaced: set[str]  # The indexed symbols of these sources are out of date.
    overlays: list[SymbolTable]
    new_words: dict[str, str]  # each with a page that lists it


def overlaid_table(workspace: Workspace) -> OverlaidTable:
    # The changes are asked for first. Otherwise the table could be replaced between the two, and neither have them.
    changed = {path for path in workspace.index.recent_changes() if is_markdown(path) or language_of(path)}
    indexed = workspace.queries.symbol_table()
    if len(changed) > _MOST_CHANGED:
        changed = set()
    newer = sorted(changed.union(workspace.files.buffers))
    new_sources = {path for path in changed if _is_new_source(workspace, path)}
    sources = [path for path in newer if path in new_sources or workspace.queries.indexed(path)]
    overlays = []
    for origin in filter(None, map(workspace.source_of, sources)):
        key = "symbols", origin.file.path, origin.file.fingerprint
        build = partial(_source_table, origin, workspace.root, indexed)
        overlays.append(workspace.remember(key, build, lambda table: len(table.names)))
    if words := _new_words(workspace, newer, indexed):
        overlays.append(_word_table(words))
    return OverlaidTable(indexed, changed.union(sources), overlays, words)


def _is_new_source(workspace: Workspace, path: str) -> bool:
    """Return whether the index is sure to read a file, which no page may name. It may not have come to it yet."""
    if is_markdown(path) or not paths.within(path, workspace.root) or workspace.excluded(path):
        return False
    if workspace.files.is_behind_symlink(path, workspace.root) or is_ignored_source(workspace, path):
        return False
    return workspace.remember("has book", workspace.index.has_book)


def _new_words(workspace: Workspace, files: Collection[str], indexed: SymbolTable) -> dict[str, str]:
    """Return the names that the keyword files among these list, and that the table lacks."""
    words: dict[str, str] = {}
    for path in files:
        is_listed = page_kind(path) is PageKind.KEYWORDS and paths.within(path, workspace.top)
        page = workspace.files.read(path) if is_listed and not workspace.excluded(path) else None
        if page and (keywords := workspace.keywords(page)):
            unknown = partial(_unknown, keywords.names, indexed)
            names = workspace.remember(("new words", path, page.fingerprint), unknown, len(keywords.names))
            words.update(dict.fromkeys(names, path))
    return words


def _unknown(names: list[str], indexed: SymbolTable) -> list[str]:
    return [name for name in set(names) if "\n" not in name and indexed.line_of(name) is None]


def _word_table(words: Collection[str]) -> SymbolTable:
    builder = SymbolTableBuilder()
    builder.add_words(list(words), [quality(Quality(WORD, pages=1))] * len(words))
    return builder.table()


def _source_table(origin: Origin, root: str, indexed: SymbolTable) -> SymbolTable:
    """A symbol that the index knows keeps its quality, which counts its users."""
    source_path = origin.file.path
    builder, relative_path = SymbolTableBuilder(), paths.relative(origin.path, root)
    file = builder.add_file(source_file(source_path, origin.path, origin.language, root))
    traits, depth = file_traits(relative_path, origin.string), relative_path.count("/") + 1
    symbols = defaultdict(list)
    for row in _one_per_symbol([row for row, _ in unsaved_rows(origin, root)]):
        known = indexed.find(row.name, row.scope, row.owner)
        if known and indexed.file(known.file).source_path != source_path:
            continue  # Another file has the declaration that stands for this symbol.
        points = known.quality if known else quality(Quality(row.kind, row.traits | traits, depth=depth))
        start = row.line, row.column, row.utf8, row.utf16
        symbols[row.name].append((points, KINDS.index(row.kind), file, row.scope, row.owner, *start))
    name, owner = file_name(origin.path), file_id(source_path)
    if known := indexed.find(name, "", owner):
        symbols[name].append((known.quality, KINDS.index(FILE), file, "", owner, 0, 0, 0, 0))
    for name, namesakes in symbols.items():
        builder.add_name(name, namesakes)
    return builder.table()


def _one_per_symbol(rows: list[Row]) -> list[Row]:
    first: dict[object, Row] = {}
    for row in sorted(rows):
        if "\n" not in row.name:
            first.setdefault((row.name, row.rank, row.scope, row.owner), row)
    return list(first.values())
