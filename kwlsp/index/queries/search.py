"""The queries behind symbol search."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.queries.declarations import StoredDeclaration, to_declarations
from kwlsp.index.stages import DECLARATIONS
from kwlsp.index.store import file_id
from kwlsp.index.symbol_table import SymbolTable, excerpt

# The rows are stored in the order of the GROUP BY, so nothing is sorted, and `min` picks each symbol's first row.
_SYMBOLS = """
SELECT t.*, m.path, m.origin FROM (
    SELECT d.*, min(preference) FROM declarations d
    WHERE name IN (SELECT value FROM json_each(?1)) AND rank = ?2
    AND (?3 IS NULL OR file NOT IN (SELECT value FROM json_each(?3)))
    AND (?4 = '' OR (
        SELECT CAST(origin AS TEXT) FROM members INDEXED BY members_declaring
        WHERE stage = 'declarations' AND id = d.file
    ) || '/' || replace(scope, char(9), '/') LIKE ?4)
    GROUP BY name, depth, scope, owner LIMIT ?5
) t CROSS JOIN members m INDEXED BY members_declaring ON m.stage = 'declarations' AND m.id = t.file"""
_MANY_FILES = 2_000


class SearchQueries(BaseQueries):
    _loaded: tuple[int, SymbolTable] | None = None  # the symbol table, and which edition of it

    def symbol_table(self) -> SymbolTable:
        self._index.need(DECLARATIONS)
        edition = self._all("SELECT edition FROM state")[0][0]
        if self._loaded is None or self._loaded[0] != edition:
            parts = [part for (part,) in self._all("SELECT part FROM symbol_table ORDER BY rowid")]
            self._loaded = edition, SymbolTable.unpacked(parts) if parts else SymbolTable.of([])
        return self._loaded[1]

    def symbol_table_of(self, declared: list[str], word: str) -> SymbolTable:
        return self._index.ask(lambda db: excerpt(db, declared, word))

    def unknown(self, names: list[str]) -> list[str]:
        """Return those of the names that are neither listed nor declared."""
        query = """
            SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM declarations WHERE name = value)
            AND NOT EXISTS (SELECT 1 FROM postings WHERE stage = 'keywords' AND key = CAST(value AS BLOB))"""
        return [name for (name,) in self._all(query, json.dumps(names))]

    def symbols(
        self, names: list[str], rank: int, like: str, without: list[str], most: int
    ) -> Iterator[list[StoredDeclaration]]:
        """Yield, for each name, one declaration for each of up to `most` symbols of this rank, outermost first.

        The files `without` are left out. `like` is empty, or a pattern of SQL's LIKE for the origin's path and the
        scope, with `/` between their parts.
        """
        self._index.need(DECLARATIONS)
        left_out = json.dumps([file_id(path) for path in without]) if without else None
        rows = self._all(_SYMBOLS, json.dumps(names), rank, left_out, like, most)
        rows_by_name = {name: list(group) for name, group in groupby(rows, itemgetter(0))}
        hit_limit = len(names) > 1 and len(rows) == most
        for name in names:
            if hit_limit and name >= rows[-1][0]:  # The names before this one used up the limit.
                yield to_declarations(self._all(_SYMBOLS, json.dumps([name]), rank, left_out, like, most))
            else:
                yield to_declarations(rows_by_name.get(name, []))

    def names_in(self, qualifiers: Sequence[str]) -> set[str] | None:
        """Return the names in the files where each qualifier starts a path or scope segment, or None if many do."""
        self._index.need(DECLARATIONS)
        condition = " AND ".join(["segments LIKE ?"] * len(qualifiers)) or "1"
        patterns = [f"%/{qualifier}%" for qualifier in qualifiers]
        rows = self._all(f"SELECT names FROM sources WHERE {condition} LIMIT {_MANY_FILES}", *patterns)
        if len(rows) == _MANY_FILES:
            return None
        return set("\n".join(names for (names,) in rows).split("\n"))
