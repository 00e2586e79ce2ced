"""What the groups of queries share."""

from array import array
from collections.abc import Iterator
from typing import Any

from kwlsp.index.index import Index
from kwlsp.index.stages import Stage
from kwlsp.index.store import TEMPLATE_BIT, decoded, encoded


class BaseQueries:
    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self._root = root

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._index.ask(lambda db: db.execute(query, parameters).fetchall())

    def _postings(self, stage: Stage, key: str) -> "array[int]":
        self._index.need(stage)
        rows = self._all("SELECT ids FROM postings WHERE stage = ? AND key = ?", stage.name, encoded(key))
        return array("q", rows[0][0] if rows else b"")

    def _pages(self, stage: Stage, key: str) -> Iterator[str]:
        """Yield the pages that are posted under a key, in the order of their ids."""
        query = "SELECT path FROM members WHERE stage = ? AND id = ?"
        for posting in _ascending(self._postings(stage, key)):
            for (path,) in self._all(query, stage.name, posting & ~TEMPLATE_BIT):
                yield decoded(path)


def _ascending(ids: "array[int]") -> Iterator[int]:
    """Most callers want only the first of what may be 30,000 ids, so the rest are sorted on demand."""
    if ids:
        yield min(ids)
        yield from sorted(ids)[1:]
