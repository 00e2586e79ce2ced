"""What features may ask the index. Each answer is for the disk as far as it has been indexed, without buffers."""

import json
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Point
from kwlsp.index.index import Index
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, LINKS, Stage
from kwlsp.index.store import TEMPLATE_BIT, Row, decoded, encoded, file_id, stored_dependencies
from kwlsp.index.symbol_table import SymbolTable, excerpt
from kwlsp.pages.reader import Reader
from kwlsp.source.model import Form, Kind
from kwlsp.vfs.dependencies import Dependencies, moved

_PLACED = """
SELECT d.*, m.path, m.origin FROM declarations d
CROSS JOIN members m INDEXED BY members_declaring ON m.stage = 'declarations' AND m.id = d.file"""
# The rows are stored in this order, so nothing is sorted, and `min` picks the first row of each thing.
_THINGS = """
SELECT t.*, m.path, m.origin FROM (
    SELECT d.*, min(preference) FROM declarations d
    WHERE name IN (SELECT value FROM json_each(?1)) AND grade = ?2
    AND (?3 IS NULL OR file NOT IN (SELECT value FROM json_each(?3)))
    AND (?4 = '' OR (
        SELECT CAST(origin AS TEXT) FROM members INDEXED BY members_declaring
        WHERE stage = 'declarations' AND id = d.file
    ) || '/' || replace(scope, char(9), '/') LIKE ?4)
    GROUP BY name, depth, scope, owner LIMIT ?5
) t CROSS JOIN members m INDEXED BY members_declaring ON m.stage = 'declarations' AND m.id = t.file"""
_MANY_FILES = 2_000


class Placed(NamedTuple):
    row: Row
    source_path: str
    origin: str

    @property
    def scope(self) -> tuple[str, ...]:
        return _scope(self.row.scope)

    @property
    def location(self) -> Location:
        """Of its name."""
        row = self.row
        start = Point(row.line, row.column, row.utf8, row.utf16)
        return Location(self.source_path, start, start.after(row.name))


class Declarers(NamedTuple):
    scope: tuple[str, ...]
    kind: Kind
    form: Form
    source_paths: list[str]


class Book(NamedTuple):
    root: str
    keyword_files: int
    entries: int


class Queries:
    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self._root = root
        self._symbol_table: tuple[int | None, SymbolTable] = None, SymbolTable.of([])

    def symbol_table(self) -> SymbolTable:
        self._index.need(DECLARATIONS)
        edition = self._all("SELECT edition FROM state")[0][0]
        if edition != self._symbol_table[0]:
            parts = [part for (part,) in self._all("SELECT part FROM symbol_table ORDER BY rowid")]
            self._symbol_table = edition, SymbolTable.unpacked(parts) if parts else SymbolTable.of([])
        return self._symbol_table[1]

    def symbol_table_of(self, declared: list[str], word: str) -> SymbolTable:
        return self._index.ask(lambda db: excerpt(db, declared, word))

    def listed(self, name: str) -> int:
        """How many keyword files list a name."""
        self._index.need(KEYWORDS)
        rows = self._all("SELECT length(ids) / 8 FROM postings WHERE stage = 'keywords' AND key = ?", encoded(name))
        return int(rows[0][0]) if rows else 0

    def unknown(self, names: list[str]) -> list[str]:
        """Those that are neither listed nor declared."""
        query = """
            SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM declarations WHERE name = value)
            AND NOT EXISTS (SELECT 1 FROM postings WHERE stage = 'keywords' AND key = CAST(value AS BLOB))"""
        return [name for (name,) in self._all(query, json.dumps(names))]

    def listing(self, name: str) -> Iterator[str]:
        """The keyword files that list a name: first those whose origin has it, and shorter paths first."""
        return self._posted(KEYWORDS, name)

    def first_listing(self, names: list[str]) -> dict[str, str]:
        """The first of each name's `listing`, without unpacking what may be 30,000 ids."""
        self._index.need(KEYWORDS)
        query = f"""
            SELECT j.value, m.path FROM json_each(?) j
            CROSS JOIN postings p ON p.stage = 'keywords' AND p.key = CAST(j.value AS BLOB)
            CROSS JOIN members m ON m.stage = 'keywords' AND m.id = p.least & ~{TEMPLATE_BIT}"""
        return {name: decoded(path) for name, path in self._all(query, json.dumps(names))}

    def linking(self, path: str) -> Iterator[str]:
        """The other Markdown files that may link to exactly this path. Read them to be sure."""
        return self._posted(LINKS, paths.composed(paths.relative(path, self._root)))

    def listed_for(self, name: str, most: int, folder: str) -> list[tuple[str, str | None]]:
        """Keyword files with their source_paths: the first `most` of `listing`, and more for sources in `folder`."""
        self._index.need(KEYWORDS)
        rows = self._all("SELECT ids FROM postings WHERE stage = 'keywords' AND key = ?", encoded(name))
        ids = sorted(filter(TEMPLATE_BIT.__gt__, array("q", rows[0][0]))) if rows else []
        if len(ids) > most:
            query = """
                SELECT id FROM members INDEXED BY members_by_origin
                WHERE origin > ? AND origin < ? AND stage = 'keywords' LIMIT ?"""
            near = {each for (each,) in self._all(query, encoded(folder + "/"), encoded(folder + "0"), most)}
            ids[most:] = sorted(near.intersection(ids[most:]))
        query = """
            SELECT m.path, m.origin FROM json_each(?) j
            CROSS JOIN members m ON m.stage = 'keywords' AND m.id = j.value"""
        return [(decoded(path), origin and decoded(origin)) for path, origin in self._all(query, json.dumps(ids))]

    def has_links(self) -> bool:
        """False where there is no book, as links are indexed only beside one."""
        self._index.need(LINKS)
        return not self._index.is_full(LINKS) or bool(self._all("SELECT 1 FROM members WHERE stage = 'links' LIMIT 1"))

    def linking_into(self, targets: Collection[str]) -> set[str]:
        """The pages that may link to or into `targets`."""
        query = "SELECT path FROM members WHERE stage = 'links' AND id IN (SELECT value FROM json_each(?))"
        ids = self._index.ask(lambda db: self._into(db, targets))
        return {decoded(path) for (path,) in self._all(query, json.dumps([*ids]))}

    def linking_for_sure(self, targets: Collection[str], disk: Reader) -> tuple[set[str], set[str]]:
        """The pages that are on the disk as they were indexed, and the pages that may link to or into `targets`."""

        def ask(db: sqlite3.Connection) -> tuple[dict[int, Dependencies], list[Any], set[int]]:
            db.execute("BEGIN")  # one state of the store, while another thread writes
            with db:
                members = db.execute("SELECT id, batch, path FROM members WHERE stage = 'links'").fetchall()
                return stored_dependencies(db, LINKS.name), members, self._into(db, targets)

        stored, members, linking = self._index.ask(ask)
        outdated = moved(disk.files, stored)
        return (
            {decoded(path) for _, batch, path in members if batch not in outdated},
            {decoded(path) for member, _, path in members if member in linking},
        )

    def declaring(self, name: str, but: tuple[str, ...]) -> set[str]:
        """The files that declare a name in earnest, in another scope than `but`."""
        self._index.need(DECLARATIONS)
        query = f"""
            SELECT DISTINCT m.path FROM declarations d
            CROSS JOIN members m ON m.stage = 'declarations' AND m.id = d.file
            WHERE d.name = ? AND d.scope != ? AND d.form != {Form.FORWARD}"""
        return {decoded(path) for (path,) in self._all(query, name, "\t".join(but))}

    def keyword_files(self, source_path: str) -> list[str]:
        """The keyword files whose chain ends in this file, the nearest first."""
        self._index.need(KEYWORDS)
        query = (
            "SELECT path FROM members INDEXED BY members_by_origin WHERE origin = ? AND stage = 'keywords' ORDER BY id"
        )
        return [decoded(path) for (path,) in self._all(query, encoded(source_path))]

    def declared(self, name: str, source_path: str) -> list[Placed]:
        """The declarations of a name in one file."""
        query = f"{_PLACED} WHERE d.file = ? AND d.name IN (?, ?) ORDER BY d.line, d.column"
        return _placed(self._all(query, file_id(source_path), name, name.replace(" ", "")))

    def declarers(self, name: str, wanted: Callable[[str], bool]) -> list[Declarers]:
        """The `wanted` origins that declare a name, by what they declare it as. A namespace may have thousands."""
        self._index.need(DECLARATIONS)
        query = """
            SELECT d.scope, d.kind, d.form, m.path, m.origin FROM declarations d
            CROSS JOIN members m INDEXED BY members_declaring ON m.stage = 'declarations' AND m.id = d.file
            WHERE d.name = ?"""
        source_paths = defaultdict(list)
        for scope, kind, form, path, origin in self._all(query, name):
            if wanted(decoded(origin)):
                source_paths[scope, kind, form].append(decoded(path))
        return [
            Declarers(_scope(scope), Kind(kind), Form(form), found)
            for (scope, kind, form), found in source_paths.items()
        ]

    def bodies(self, name: str, scopes: Collection[tuple[str, ...]]) -> list[Placed]:
        self._index.need(DECLARATIONS)
        query = f"{_PLACED} WHERE d.name = ? AND d.form = {Form.BODY} AND d.scope = ?"
        return [each for scope in scopes for each in _placed(self._all(query, name, "\t".join(scope)))]

    def things(self, names: list[str], grade: int, like: str, without: list[str], most: int) -> Iterator[list[Placed]]:
        """For each name, a declaration for each thing of this grade, outermost first, that is not in a file `without`.

        `like` is a pattern of SQL's LIKE for the origin's path and the scope, with `/` between their parts; or empty.
        """
        self._index.need(DECLARATIONS)
        terms = grade, json.dumps([*map(file_id, without)]) if without else None, like, most
        rows = self._all(_THINGS, json.dumps(names), *terms)
        found = {name: [*group] for name, group in groupby(rows, itemgetter(0))}
        for name in names:
            is_cut = len(names) > 1 and len(rows) == most and name >= rows[-1][0]
            yield _placed(self._all(_THINGS, json.dumps([name]), *terms) if is_cut else found.get(name, []))

    def names_in(self, qualifiers: Sequence[str]) -> set[str] | None:
        """The names in the files that have each qualifier at the start of a path or scope segment; None if many do."""
        self._index.need(DECLARATIONS)
        wanted = " AND ".join(["segments LIKE ?"] * len(qualifiers)) or "1"
        rows = self._all(
            f"SELECT names FROM sources WHERE {wanted} LIMIT {_MANY_FILES}", *(f"%/{it}%" for it in qualifiers)
        )
        return set("\n".join(names for (names,) in rows).split("\n")) if len(rows) < _MANY_FILES else None

    def indexed(self, source_path: str) -> tuple[int, str, str] | None:
        """A source's fingerprint when it was indexed, the origin that it holds, and its imports as JSON."""
        query = "SELECT fingerprint, origin, data FROM members WHERE stage = 'declarations' AND id = ?"
        return next(((row[0], decoded(row[1]), row[2]) for row in self._all(query, file_id(source_path))), None)

    def books(self) -> list[Book]:
        self._index.need(KEYWORDS)
        files, entries = Counter[str](), Counter[str]()
        for (data,) in self._all("SELECT data FROM batches WHERE stage = 'keywords'"):
            for book, counts in json.loads(data).items():
                files[book] += counts[0]
                entries[book] += counts[1]
        return [Book(book, files[book], entries[book]) for book in sorted(files)]

    def totals(self) -> tuple[int, int, int]:
        """How many sources and declarations there are, and how many entries their own origin declares."""
        self._index.need(DECLARATIONS)
        pages = defaultdict(list)
        for page, origin in self._all("SELECT id, origin FROM members WHERE origin IS NOT NULL AND stage = 'keywords'"):
            pages[file_id(decoded(origin))].append(page)
        declaring = defaultdict(set)
        declarations = self._all("SELECT name, file FROM declarations")
        for name, file in declarations:
            declaring[encoded(name)].update(pages[file])
        postings = self._all("SELECT key, ids FROM postings WHERE stage = 'keywords'")
        real = sum(len(declaring[key].intersection(array("q", ids))) for key, ids in postings if key in declaring)
        return self._all("SELECT count(*) FROM members WHERE stage = 'declarations'")[0][0], len(declarations), real

    def _into(self, db: sqlite3.Connection, targets: Collection[str]) -> set[int]:
        keys = [encoded(paths.composed(paths.relative(target, self._root))) for target in targets]
        query = "SELECT ids FROM postings WHERE stage = 'links' AND key >= ?1 AND key < ?2 AND (key = ?1 OR key >= ?3)"
        rows = (row for key in keys for row in db.execute(query, (key, key + b"0", key + b"/")))
        return {each for (ids,) in rows for each in array("q", ids)}

    def _posted(self, stage: Stage, key: str) -> Iterator[str]:
        self._index.need(stage)
        for (packed,) in self._all("SELECT ids FROM postings WHERE stage = ? AND key = ?", stage.name, encoded(key)):
            for member in _ascending(array("q", packed)):
                query = "SELECT path FROM members WHERE stage = ? AND id = ?"
                yield from (decoded(path) for (path,) in self._all(query, stage.name, member & ~TEMPLATE_BIT))

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._index.ask(lambda db: db.execute(query, parameters).fetchall())


def _ascending(ids: "array[int]") -> Iterator[int]:
    """Most callers want only the first."""
    yield min(ids)
    yield from sorted(ids)[1:]


def _scope(stored: str) -> tuple[str, ...]:
    return tuple(stored.split("\t")) if stored else ()


def _placed(rows: list[Any]) -> list[Placed]:
    size = len(Row._fields)
    return [Placed(Row._make(row[:size]), decoded(row[-2]), decoded(row[-1])) for row in rows]
