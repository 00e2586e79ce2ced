"""Counts what the index holds, for `kwlsp index`."""

import json
from array import array
from collections import Counter, defaultdict
from typing import NamedTuple

from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import DECLARATIONS, KEYWORDS
from kwlsp.index.store import decoded, encoded, file_id


class BookSize(NamedTuple):
    root: str
    keyword_files: int
    entries: int


class StatisticsQueries(BaseQueries):
    def books(self) -> list[BookSize]:
        self._index.need(KEYWORDS)
        page_counts, entry_counts = Counter[str](), Counter[str]()
        for (data,) in self._all("SELECT data FROM batches WHERE stage = 'keywords'"):
            for book, (pages, entries) in json.loads(data).items():
                page_counts[book] += pages
                entry_counts[book] += entries
        return [BookSize(book, page_counts[book], entry_counts[book]) for book in sorted(page_counts)]

    def totals(self) -> tuple[int, int, int]:
        """Return how many sources and declarations there are, and how many entries their own origin declares."""
        self._index.need(DECLARATIONS)
        pages_by_source = defaultdict(list)
        for page, origin in self._all("SELECT id, origin FROM members WHERE origin IS NOT NULL AND stage = 'keywords'"):
            pages_by_source[file_id(decoded(origin))].append(page)
        declarations = self._all("SELECT name, file FROM declarations")
        pages_by_declared_name = defaultdict(set)
        for name, source in declarations:
            pages_by_declared_name[encoded(name)].update(pages_by_source[source])
        declared_entries = 0
        for name, ids in self._all("SELECT key, ids FROM postings WHERE stage = 'keywords'"):
            if name in pages_by_declared_name:
                declared_entries += len(pages_by_declared_name[name].intersection(array("q", ids)))
        sources = self._all("SELECT count(*) FROM sources WHERE language != ''")[0][0]
        return sources, len(declarations), declared_entries
