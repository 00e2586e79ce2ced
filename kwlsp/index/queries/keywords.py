"""Asks which keyword files list a name, and which are about a source."""

import json
import sqlite3
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain

from kwlsp.index import words
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import DECLARATIONS, KEYWORDS
from kwlsp.index.store import decoded, encoded

# For each keyword file that has changed since the last merge, this tells whether it lists the name now.
_NEWER = """
SELECT j.file, instr(k.names, ?) FROM journal j LEFT JOIN keyword_files k ON k.file = j.file
WHERE j.stage = 'keywords'"""


class KeywordQueries(BaseQueries):
    def listed(self, name: str) -> int:
        """Return how many keyword files list a name."""
        self._index.need(KEYWORDS)
        return sum(map(len, self._page_ids(name)))

    def listing(self, name: str) -> Iterator[str]:
        """Yield the keyword files that list a name: first those whose origin has it, and shorter paths first."""
        self._index.need(DECLARATIONS)
        for page in chain(*self._page_ids(name)):
            for (path,) in self._all("SELECT path FROM keyword_files WHERE file = ?", page):
                yield decoded(path)

    def first_listing(self, names: list[str]) -> dict[str, str]:
        """Return the first of each name's `listing`, as it was at the last merge."""
        query = """
            SELECT j.value, k.path FROM json_each(?) j
            CROSS JOIN listed ON name = CAST(j.value AS BLOB) CROSS JOIN keyword_files k ON file = best_page"""
        return {name: decoded(path) for name, path in self._all(query, json.dumps(names))}

    def listed_for(self, name: str, most: int, folder: str) -> list[tuple[str, str | None]]:
        """Return keyword files that list a name that their origin has, each with its source path.

        They are the first `most` of `listing`, and up to as many more whose source is in `folder`.
        """
        self._index.need(DECLARATIONS)
        ids = list(self._page_ids(name)[0])
        if len(ids) > most:
            # The character after `/` is `0`, so this range is all that lies in the folder.
            query = "SELECT file FROM keyword_files WHERE source > ? AND source < ? LIMIT ?"
            in_folder = {page for (page,) in self._all(query, encoded(folder + "/"), encoded(folder + "0"), most)}
            ids[most:] = sorted(in_folder.intersection(ids[most:]))
        query = "SELECT k.path, k.source FROM json_each(?) j CROSS JOIN keyword_files k ON k.file = j.value"
        return [(decoded(path), source and decoded(source)) for path, source in self._all(query, json.dumps(ids))]

    def keyword_files(self, source_path: str) -> list[str]:
        """Return the keyword files whose chain ends in this file, the nearest first."""
        self._index.need(KEYWORDS)
        query = "SELECT path FROM keyword_files WHERE source = ? ORDER BY file"
        return [decoded(path) for (path,) in self._all(query, encoded(source_path))]

    def _page_ids(self, name: str) -> tuple[Sequence[int], Sequence[int]]:
        """Return the pages that list a name, in order, and apart from them those on which it is a template word.

        Only a merge tells template words, so a newer page counts as it did before, or else among the first.
        """

        def ask(db: sqlite3.Connection) -> tuple[Sequence[int], Sequence[int]]:
            query = "SELECT pages, template_pages FROM listed WHERE name = ?"
            merged = db.execute(query, (encoded(name),)).fetchone() or (b"", b"")
            pages, template_pages = array("q", merged[0]), array("q", merged[1])
            if not (newer := dict(db.execute(_NEWER, (words.pack([name]),)))):
                return pages, template_pages
            added = {page for page, has_name in newer.items() if has_name}.difference(pages, template_pages)
            kept = [page for page in pages if newer.get(page, True)]
            return sorted([*kept, *added]), [page for page in template_pages if newer.get(page, True)]

        return self._index.ask(ask)
