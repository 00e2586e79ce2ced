"""What the groups of queries share."""

from typing import Any

from kwlsp.index.index import Index


class BaseQueries:
    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self._root = root

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._index.ask(lambda db: db.execute(query, parameters).fetchall())
