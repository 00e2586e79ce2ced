"""Makes a small symbol table of each open buffer, so that a search sees what has not been saved."""

from collections import defaultdict
from functools import partial

from kwlsp.base import paths
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.declarations import file_name
from kwlsp.index.ranking import FILE, WORD, Quality, quality
from kwlsp.index.store import Row, file_id
from kwlsp.index.symbol_builder import source_file
from kwlsp.index.symbol_table import KINDS, SymbolTable, SymbolTableBuilder
from kwlsp.index.traits import file_traits
from kwlsp.pages.origin import Origin
from kwlsp.vfs.files import File
from kwlsp.workspace.names import unsaved_rows
from kwlsp.workspace.workspace import Workspace


def source_table(origin: Origin, root: str, indexed: SymbolTable) -> SymbolTable:
    """Return the symbols of an open source. One that the index knows keeps its quality, which counts its users."""
    return origin.file.parsed(_source_table, origin, root, indexed)


def new_words(workspace: Workspace) -> SymbolTable | None:
    """Return the words that only open keyword files list."""
    words: set[str] = set()
    for path, buffer in workspace.files.buffers.items():
        if page_kind(path) is PageKind.KEYWORDS and paths.within(path, workspace.top) and not workspace.excluded(path):
            keywords = workspace.keywords(buffer)
            names = keywords.names if keywords else []
            unknown = partial(workspace.queries.unknown, names)
            words.update(workspace.remember(("new words", buffer.fingerprint), unknown, len(names)))
    if not words:
        return None
    builder = SymbolTableBuilder()
    builder.add_words(list(words), [quality(Quality(WORD, pages=1))] * len(words))
    return builder.table()


def _source_table(buffer: File, origin: Origin, root: str, indexed: SymbolTable) -> SymbolTable:
    builder, relative_path = SymbolTableBuilder(), paths.relative(origin.path, root)
    file = builder.add_file(source_file(buffer.path, origin.path, origin.language, root))
    traits, depth = file_traits(relative_path, origin.string), relative_path.count("/") + 1
    symbols = defaultdict(list)
    for row in _one_per_symbol([row for row, _ in unsaved_rows(origin, root)]):
        known = indexed.find(row.name, row.scope, row.owner)
        if known and indexed.file(known.file).source_path != buffer.path:
            continue  # Another file has the declaration that stands for this symbol.
        points = known.quality if known else quality(Quality(row.kind, row.traits | traits, depth=depth))
        start = row.line, row.column, row.utf8, row.utf16
        symbols[row.name].append((points, KINDS.index(row.kind), file, row.scope, row.owner, *start))
    name, owner = file_name(origin.path), file_id(buffer.path)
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
