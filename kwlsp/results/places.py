"""A place in a file, as every result writes it."""

from typing import TypedDict

from kwlsp.base import paths
from kwlsp.base.text import Location


class JsonPlace(TypedDict):
    path: str  # from the root
    line: int  # Lines and columns start at 1.
    column: int


def json_place(location: Location, root: str) -> JsonPlace:
    start = location.start
    return {"path": paths.relative(location.path, root), "line": start.line + 1, "column": start.column + 1}
