"""Asks which keyword files list a name, and which are about a source."""

import json
import sqlite3
from typing import NamedTuple

from kwlsp.index import words
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import DECLARATIONS, KEYWORDS
from kwlsp.index.store import PAGES_WITH_WORDS, decoded, encoded, file_id


class ListingPage(NamedTuple):
    path: str
    source_path: str | None
    is_template_word: bool  # The page is about a page, and its origin lacks the name.


class KeywordQueries(BaseQueries):
    def listed(self, name: str) -> int:
        """Return how many keyword files list a name. The last merge has counted them, unless one has changed since."""

        def count(db: sqlite3.Connection) -> int:
            if db.execute("SELECT 1 FROM journal WHERE stage = ?", (KEYWORDS.name,)).fetchone():
                rows = db.execute("SELECT count(*) FROM keyword_files WHERE instr(names, ?)", (words.pack([name]),))
            else:
                rows = db.execute("SELECT pages FROM listed WHERE name = ?", (encoded(name),))
            return sum(pages for (pages,) in rows)

        self._index.need(KEYWORDS)
        return self._index.ask(count)

    def listing(self, name: str) -> list[ListingPage]:
        """Return the keyword files that list a name: first those whose origin has it, and shorter paths first."""
        self._index.need(DECLARATIONS)
        if not self.listed(name):  # This saves the scan, and keeps a huge text from making a huge query.
            return []
        parts = [words.hashes([part]).tobytes() for part in words.identifiers(name)]
        has_parts = ", ".join(["instr(words, ?)"] * len(parts))
        query = f"""
            SELECT path, source, (0 IN ({has_parts})) IS TRUE AS is_template_word FROM {PAGES_WITH_WORDS}
            WHERE instr(names, ?) ORDER BY is_template_word, k.file"""
        rows = self._scan(query, *parts, words.pack([name]))
        return [ListingPage(decoded(path), source and decoded(source), bool(lacks)) for path, source, lacks in rows]

    def first_listing(self, names: list[str]) -> dict[str, str]:
        """Return the first of each name's `listing`, as it was at the last merge."""
        self._index.need(DECLARATIONS)
        query = """
            SELECT j.value, k.path FROM json_each(?) j
            CROSS JOIN listed ON name = CAST(j.value AS BLOB) CROSS JOIN keyword_files k ON file = best_page"""
        return {name: decoded(path) for name, path in self._all(query, json.dumps(names))}

    def keyword_files(self, source_path: str) -> list[str]:
        """Return the keyword files whose chain ends in this file, the nearest first."""
        self._index.need(KEYWORDS)
        query = "SELECT path FROM keyword_files WHERE source_id = ? ORDER BY file"
        return [decoded(path) for (path,) in self._all(query, file_id(source_path))]
