"""What the groups of queries share."""

from collections.abc import Iterator
from typing import Any

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index.index import Index


class BaseQueries:
    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self._root = root

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._index.ask(lambda db: db.execute(query, parameters).fetchall())

    def _scan(self, query: str, *parameters: object) -> Iterator[Any]:
        """This is `_all` for a query that goes through a whole table."""
        return with_checkpoints(self._index.ask(lambda db: db.execute(query, parameters).fetchall(), scans=True))
