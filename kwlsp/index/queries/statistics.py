"""Counts what the index holds, for `kwlsp index`."""

import sqlite3
from typing import NamedTuple

from kwlsp.index import words
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import DECLARATIONS, KEYWORDS
from kwlsp.index.store import decoded


class BookSize(NamedTuple):
    root: str
    keyword_files: int
    entries: int


class StatisticsQueries(BaseQueries):
    def books(self) -> list[BookSize]:
        self._index.need(KEYWORDS)
        rows = self._all("SELECT book, count(*), sum(entries) FROM keyword_files GROUP BY book")
        return [BookSize(decoded(book), pages, entries) for book, pages, entries in rows]

    def totals(self) -> tuple[int, int, int]:
        """Return how many sources and declarations there are, and how many entries their own origin declares."""
        self._index.need(DECLARATIONS)
        query = "SELECT (SELECT count(*) FROM sources WHERE language != ''), (SELECT count(*) FROM declarations)"
        sources, declarations = self._all(query)[0]
        return sources, declarations, self._index.ask(_declared_entries)


def _declared_entries(db: sqlite3.Connection) -> int:
    count = 0
    for source, names in db.execute("SELECT source_id, names FROM keyword_files WHERE source IS NOT NULL"):
        declared = db.execute("SELECT CAST(name AS BLOB) FROM declarations WHERE file = ?", (source,))
        count += len({name for (name,) in declared}.intersection(words.unpack(names)))
    return count
