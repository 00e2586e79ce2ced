"""Remembers which pages were current, so that the next run need not make them again to compare."""

import contextlib
from array import array
from collections.abc import Iterable

from kwlsp.generate.book import Book
from kwlsp.vfs.disk import digest
from kwlsp.workspace.workspace import Workspace


class CurrentPages:
    """A set of keys, each a hash of some inputs and of the pages made from them. Losing it only costs time."""

    def __init__(self, workspace: Workspace, book: Book) -> None:
        index = workspace.index.cache.path  # A file that is named after the index is pruned with it.
        self._path = index.with_name(f"{index.name}-book-{digest(book.folder):016x}") if index else None
        self._keys: set[int] = set()
        if self._path:
            with contextlib.suppress(OSError, ValueError):
                self._keys.update(array("q", self._path.read_bytes()))

    def __contains__(self, key: int) -> bool:
        return key in self._keys

    def replace(self, keys: Iterable[int]) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                self._path.write_bytes(array("q", keys).tobytes())  # This file is in the cache.
