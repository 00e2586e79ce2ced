"""The tables that a search reads: the merged one, and over it a small one of the files that have changed since."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index import store, words
from kwlsp.index.declarations import file_name
from kwlsp.index.ranking import FILE, WORD, Quality, quality
from kwlsp.index.store import IN_JSON, Row
from kwlsp.index.symbol_builder import stored_source_file
from kwlsp.index.symbol_table import KINDS, SourceFile, SymbolRecord, SymbolTable, SymbolTableBuilder

_Key = tuple[str, str, int]  # a symbol's name, scope and owner


class Layer(NamedTuple):
    table: SymbolTable
    hidden: frozenset[str] = frozenset()  # A later layer has these sources as they are now.


class Layers(NamedTuple):
    serial: int  # of the merge
    layers: list[Layer]  # The first has the merged table.
    new_words: Mapping[str, str]  # The merged table lacks these names. Each has a page that lists it.


def load(db: sqlite3.Connection, known: Layers | None) -> Layers:
    """Return the merged table alone. It is taken from `known` if there has been no merge since."""
    (serial,) = db.execute("SELECT serial FROM merged").fetchone()
    if known and known.serial == serial:
        return Layers(serial, [Layer(known.layers[0].table)], {})
    parts = [part for (part,) in db.execute("SELECT part FROM symbol_table ORDER BY rowid")]
    return Layers(serial, [Layer(SymbolTable.unpacked(parts) if parts else SymbolTableBuilder().table())], {})


def with_newer(db: sqlite3.Connection, root: str, merged: Layers, files: Collection[int]) -> Layers:
    """Lay a table of these files of the journal over the merged one."""
    table, ids = merged.layers[0].table, (json.dumps(list(files)),)
    numbers = {store.file_id(table.source_path(number)): number for number in range(len(table.files))}
    outdated = {numbers[file] for file in files if file in numbers}
    hidden = frozenset(table.source_path(number) for number in outdated)
    rows = [Row._make(row) for row in db.execute(f"SELECT * FROM declarations WHERE file {IN_JSON}", ids)]
    # A symbol that has left these files may still be declared in another, or its name be listed by a page.
    lost = set(_symbols_in(table, outdated)).difference((row.name, row.scope, row.owner) for row in rows)
    for key in with_checkpoints(lost):
        query = "SELECT * FROM declarations WHERE name = ? AND scope = ? AND owner = ? LIMIT 1"
        rows += map(Row._make, db.execute(query, key))
    older = [Layer(table, hidden)]
    new_words = _new_words(db, ids[0], older, {name for name, _, _ in lost})
    query = f"SELECT file, path, origin, language, traits FROM sources WHERE file {IN_JSON}"
    stored = db.execute(query, (json.dumps([*files, *{row.file for row in rows}]),))
    sources = {file: (stored_source_file(*place, root=root), traits) for file, *place, traits in stored}
    return Layers(merged.serial, [*older, Layer(small_table(sources, rows, new_words, older))], new_words)


def small_table(
    sources: Mapping[int, tuple[SourceFile, int]], rows: Iterable[Row], new_words: Collection[str], older: list[Layer]
) -> SymbolTable:
    """Make a table of some sources, each with its traits, and of some words.

    Only a merge counts users, so a symbol keeps the quality that it has in the `older` layers.
    """
    builder = SymbolTableBuilder()
    numbers = {file: builder.add_file(source) for file, (source, _) in sources.items()}
    namesakes = cache(partial(_namesakes, older))
    symbols = defaultdict(list)
    for row in with_checkpoints(_one_per_symbol([*rows, *(_file_row(file, it) for file, (it, _) in sources.items())])):
        source, traits = sources[row.file]
        known, is_shown = namesakes(row.name).get((row.scope, row.owner), (None, False))
        if not is_shown:
            depth = source.relative_path.count("/") + 1
            points = known.quality if known else quality(Quality(row.kind, row.traits | traits, depth=depth))
            start = row.line, row.column, row.utf8, row.utf16
            symbols[row.name].append((points, KINDS.index(row.kind), numbers[row.file], row.scope, row.owner, *start))
    for name, records in symbols.items():
        builder.add_name(name, records)
    builder.add_words(list(new_words), [quality(Quality(WORD, pages=1))] * len(new_words))
    return builder.table()


def unknown_names(names: Iterable[str], layers: list[Layer]) -> list[str]:
    distinct = with_checkpoints(set(names))
    return [name for name in distinct if "\n" not in name and all(it.table.line_of(name) is None for it in layers)]


def _new_words(db: sqlite3.Connection, files: str, older: list[Layer], lost_names: set[str]) -> dict[str, str]:
    """Return the listed names that nothing declares and that are no words in the older tables, each with a page."""
    listed: dict[bytes, bytes] = {}
    for page, names in db.execute(f"SELECT path, names FROM keyword_files WHERE file {IN_JSON}", (files,)):
        listed.update(dict.fromkeys(words.unpack(names), page))
    found = {}
    for name in lost_names.union(unknown_names(map(store.decoded, listed), older)):
        if not db.execute("SELECT 1 FROM declarations WHERE name = ?", (name,)).fetchone():
            query = "SELECT path FROM listed CROSS JOIN keyword_files ON file = best_page WHERE name = ?"
            (page,) = db.execute(query, (store.encoded(name),)).fetchone() or (listed.get(store.encoded(name)),)
            if page:
                found[name] = store.decoded(page)
    return found


def _namesakes(layers: list[Layer], name: str) -> dict[tuple[str, int], tuple[SymbolRecord, bool]]:
    """Return the symbols of a name by their scope and owner, each with whether a search still finds it."""
    symbols: dict[tuple[str, int], tuple[SymbolRecord, bool]] = {}
    for table, hidden in layers:
        line = table.line_of(name)
        for record in () if line is None else table.symbols(line):
            is_shown = table.source_path(record.file) not in hidden
            key = table.scopes.string(record.scope), record.owner
            if is_shown or key not in symbols:
                symbols[key] = record, is_shown
    return symbols


def _symbols_in(table: SymbolTable, files: set[int]) -> Iterator[_Key]:
    for line in with_checkpoints(table.lines_in(files)):
        for record in table.symbols(line):
            if record.file in files and KINDS[record.kind] != FILE:
                yield table.names.string(line), table.scopes.string(record.scope), record.owner


def _file_row(file: int, source: SourceFile) -> Row:
    """A file is a symbol that belongs to itself, and stands at its own start."""
    return Row(file_name(source.origin), 0, 0, "", file, 0, file, 0, 0, 0, 0, FILE, 0, 0, 0, 0, 0, 0, "", 0)


def _one_per_symbol(rows: list[Row]) -> Iterable[Row]:
    first: dict[object, Row] = {}
    for row in sorted(rows):
        if "\n" not in row.name:
            first.setdefault((row.name, row.rank, row.scope, row.owner), row)
    return first.values()
