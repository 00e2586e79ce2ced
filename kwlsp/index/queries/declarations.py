"""Asks where a name is declared."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from kwlsp.base.text import Location, Point
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import DECLARATIONS
from kwlsp.index.store import Row, decoded, file_id
from kwlsp.index.words import hashes
from kwlsp.source.model import Form, Kind

_WITH_PATHS = "SELECT d.*, m.path, m.origin FROM declarations d CROSS JOIN sources m USING (file)"

# The rows are stored in the order of the GROUP BY, so nothing is sorted, and `min` picks each symbol's first row.
_SYMBOLS = """
SELECT t.*, m.path, m.origin FROM (
    SELECT d.*, min(preference) FROM declarations d
    WHERE name = ?1 AND rank = ?2 AND file NOT IN (SELECT value FROM json_each(?3))
    AND (?4 = '' OR (
        SELECT CAST(origin AS TEXT) FROM sources WHERE file = d.file
    ) || '/' || replace(scope, char(9), '/') LIKE ?4)
    GROUP BY depth, scope, owner LIMIT ?5
) t CROSS JOIN sources m USING (file)"""


class StoredDeclaration(NamedTuple):
    """A stored declaration, with the paths that its file's id stands for."""

    row: Row
    source_path: str
    origin: str

    @property
    def scope(self) -> tuple[str, ...]:
        return _split_scope(self.row.scope)

    @property
    def location(self) -> Location:
        """Where the declared name is."""
        row = self.row
        start = Point(row.line, row.column, row.utf8, row.utf16)
        return Location(self.source_path, start, start.after(row.name))


class Declarers(NamedTuple):
    """The files that declare a name in the same way."""

    scope: tuple[str, ...]
    kind: Kind
    form: Form
    source_paths: list[str]


class DeclarationQueries(BaseQueries):
    def indexed(self, source_path: str) -> tuple[int, str, str] | None:
        """Return a source's fingerprint when it was indexed, its origin's path, and its imports as JSON."""
        query = "SELECT fingerprint, origin, imports FROM sources JOIN imports USING (file) WHERE file = ?"
        for fingerprint, origin, imports in self._all(query, file_id(source_path)):
            return fingerprint, decoded(origin), imports
        return None

    def declared(self, name: str, source_path: str) -> list[StoredDeclaration]:
        """Return the declarations of a name in one file. An operator's name may be written with spaces."""
        query = f"{_WITH_PATHS} WHERE d.file = ? AND d.name IN (?, ?) ORDER BY d.line, d.column"
        return to_declarations(self._all(query, file_id(source_path), name, name.replace(" ", "")))

    def declared_in(self, source_path: str, scope: tuple[str, ...] | None) -> list[StoredDeclaration]:
        """Return what one file declares directly in a scope, such as the members of a class. None means any scope."""
        query = f"{_WITH_PATHS} WHERE d.file = ? AND d.scope = coalesce(?, d.scope) ORDER BY d.line, d.column"
        return to_declarations(self._all(query, file_id(source_path), None if scope is None else "\t".join(scope)))

    def declaring(self, name: str, but: tuple[str, ...]) -> set[str]:
        """Return the files that declare a name in another scope than `but`. Forward declarations do not count."""
        self._index.need(DECLARATIONS)
        query = f"""
            SELECT DISTINCT m.path FROM declarations d CROSS JOIN sources m USING (file)
            WHERE d.name = ? AND d.scope != ? AND d.form != {Form.FORWARD}"""
        return {decoded(path) for (path,) in self._all(query, name, "\t".join(but))}

    def declarers(self, name: str, wanted: Callable[[str], bool]) -> list[Declarers]:
        """Return the `wanted` origins that declare a name, in groups, since a namespace may have thousands."""
        self._index.need(DECLARATIONS)
        query = """
            SELECT d.scope, d.kind, d.form, m.path, m.origin FROM declarations d CROSS JOIN sources m USING (file)
            WHERE d.name = ?"""
        groups = defaultdict(list)
        for scope, kind, form, path, origin in self._all(query, name):
            if wanted(decoded(origin)):
                groups[scope, kind, form].append(decoded(path))
        return [
            Declarers(_split_scope(scope), Kind(kind), Form(form), source_paths)
            for (scope, kind, form), source_paths in groups.items()
        ]

    def symbols(self, name: str, rank: int, like: str, without: list[str], most: int) -> list[StoredDeclaration]:
        """Return one declaration for each of up to `most` symbols of this name and rank, outermost first.

        The files `without` are left out. `like` is empty, or a pattern of SQL's LIKE for the origin's path and the
        scope, with `/` between their parts.
        """
        self._index.need(DECLARATIONS)
        left_out = json.dumps([file_id(path) for path in without])
        return to_declarations(self._all(_SYMBOLS, name, rank, left_out, like, most))

    def with_identifier(self, identifier: str) -> list[str]:
        """Return the sources that have an identifier, and rarely one more. An empty identifier gives them all."""
        self._index.need(DECLARATIONS)
        query = "SELECT path FROM words CROSS JOIN sources USING (file) WHERE instr(words, ?)"
        needle = hashes([identifier] if identifier else []).tobytes()
        return sorted(decoded(path) for (path,) in self._scan(query, needle))

    def bodies(self, name: str, scopes: Collection[tuple[str, ...]]) -> list[StoredDeclaration]:
        """Return the definitions of a name in these scopes."""
        self._index.need(DECLARATIONS)
        query = f"{_WITH_PATHS} WHERE d.name = ? AND d.form = {Form.BODY} AND d.scope = ?"
        return to_declarations([row for scope in scopes for row in self._all(query, name, "\t".join(scope))])


def to_declarations(rows: list[Any]) -> list[StoredDeclaration]:
    """Each row starts with the columns of `declarations`, and ends with its file's path and origin."""
    size = len(Row._fields)
    return [StoredDeclaration(Row._make(row[:size]), decoded(row[-2]), decoded(row[-1])) for row in rows]


def _split_scope(stored: str) -> tuple[str, ...]:
    return tuple(stored.split("\t")) if stored else ()
