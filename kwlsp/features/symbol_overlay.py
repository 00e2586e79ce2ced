"""Lays a small symbol table of each open buffer over the index's tables, which never have unsaved text."""

from functools import partial

from kwlsp.base import paths
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.layers import Layer, Layers, small_table, unknown_names
from kwlsp.index.store import file_id
from kwlsp.index.symbol_builder import source_file
from kwlsp.index.symbol_table import SymbolTable
from kwlsp.index.traits import file_traits
from kwlsp.pages.origin import Origin
from kwlsp.workspace.names import open_sources, unsaved_rows
from kwlsp.workspace.workspace import Workspace


def layers_with_buffers(workspace: Workspace) -> Layers:
    indexed, origins = workspace.index.layers(), open_sources(workspace)
    tables = []
    for origin in origins:
        key = "symbols", origin.file.path, origin.file.fingerprint
        build = partial(_source_table, origin, workspace.root, indexed.layers)
        tables.append(workspace.remember(key, build, lambda table: len(table.names)))
    older = _without(origins, indexed.layers)
    if words := _new_words(workspace, older):
        tables.append(small_table({}, [], words, []))
    return Layers(indexed.serial, [*older, *map(Layer, tables)], {**indexed.new_words, **words})


def _source_table(origin: Origin, root: str, older: list[Layer]) -> SymbolTable:
    source = source_file(origin.file.path, origin.path, origin.language, root)
    traits = file_traits(source.relative_path, origin.string)
    rows = [row for row, _ in unsaved_rows(origin, root)]
    return small_table({file_id(origin.file.path): (source, traits)}, rows, [], _without([origin], older))


def _without(origins: list[Origin], layers: list[Layer]) -> list[Layer]:
    return [Layer(table, hidden.union(origin.file.path for origin in origins)) for table, hidden in layers]


def _new_words(workspace: Workspace, older: list[Layer]) -> dict[str, str]:
    """Return the names that the open keyword files list and the tables lack, each with such a file."""
    words: dict[str, str] = {}
    for path, page in sorted(workspace.files.buffers.items()):
        is_listed = page_kind(path) is PageKind.KEYWORDS and paths.within(path, workspace.top)
        if is_listed and not workspace.excluded(path) and (keywords := workspace.keywords(page)):
            unknown = partial(unknown_names, keywords.names, older)
            names = workspace.remember(("new words", path, page.fingerprint), unknown, len(keywords.names))
            words.update(dict.fromkeys(names, path))
    return words
