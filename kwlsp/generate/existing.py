"""What a book's folder holds before a run, and which of it the run may take away."""

import contextlib
import time
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice, takewhile

from kwlsp.base import paths
from kwlsp.book.pages import KEYWORDS_SUFFIX, page_kind, page_stem
from kwlsp.generate.book import Book, book_of
from kwlsp.generate.updating import Outcome, Update
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import UnreadableError, digest
from kwlsp.vfs.tree import walk
from kwlsp.vfs.writing import UNFINISHED, remove_unfinished
from kwlsp.workspace.workspace import Workspace

_SETTLING = 0.02  # seconds until a new file's fingerprint can be trusted


class Existing:
    def __init__(self, workspace: Workspace, book: Book) -> None:
        bounds = workspace.bounds
        outside = not workspace.files.inside(book.folder)
        self._reader = Reader(bounds._replace(boundary=(*bounds.boundary, book.folder)) if outside else bounds)
        self.files = self._reader.files
        self._book = book
        found = walk(self.files, book.folder).files("")
        self._unfinished = [path for path in found if path.endswith(UNFINISHED)]
        self.fingerprints = {path: self.files.fingerprint(path) for path in found if page_kind(path.lower())}
        self._keyword_files = sorted(page for page in self.fingerprints if page.endswith(KEYWORDS_SUFFIX))

    def is_another_generators(self) -> bool:
        return not any(map(self._is_own, self._keyword_files)) and any(map(self._is_foreign, self._keyword_files))

    def obsolete(self, wanted: Collection[str]) -> list[str]:
        """The unwanted pages of this book, whoever wrote them. A guide's `index.md` is none, nor is an inner book."""
        is_foreign = cache(self._is_foreign)

        def goes_with_foreign(page: str) -> bool:
            if stem := page_stem(page):
                return stem + KEYWORDS_SUFFIX in self.fingerprints and is_foreign(stem + KEYWORDS_SUFFIX)
            folder = paths.parent(page) + "/"
            after = islice(self._keyword_files, bisect_left(self._keyword_files, folder), None)
            return any(map(is_foreign, takewhile(lambda path: path.startswith(folder), after)))

        unwanted = (page for page in self.fingerprints if page not in wanted and page_kind(page))
        return [page for page in unwanted if self._is_own(page) or goes_with_foreign(page)]

    def twins(self, wanted: Iterable[str], going: Collection[str]) -> dict[str, str]:
        """For a page, the file that is in its way on a disk that ignores letter case."""
        absent = {_folded(page): page for page in wanted if page not in self.fingerprints}
        others = self.fingerprints.keys() - set(wanted) - set(going) if absent else ()
        return {absent[_folded(path)]: path for path in sorted(others) if _folded(path) in absent}

    def take_in(self, updates: Iterable[Update]) -> None:
        """A written page gets a fingerprint only if it still holds what was written."""
        time.sleep(_SETTLING)
        self.files.new_revision()
        for page, outcome, _, checksum in updates:
            if outcome is Outcome.REMOVED:
                self.fingerprints.pop(page, None)
            elif outcome is Outcome.WRITTEN:
                self.fingerprints[page] = -1
                with contextlib.suppress(UnreadableError):
                    if zlib.crc32(self.files.data(page)) == checksum:
                        self.fingerprints[page] = self.files.fingerprint(page)

    def clean_up(self) -> None:
        """Remove what a killed run left."""
        remove_unfinished(self._unfinished)

    def _is_own(self, page: str) -> bool:
        """Edited or not."""
        book = book_of(self.files, page)
        return book is not None and book.folder == self._book.folder

    def _is_foreign(self, keyword_file: str) -> bool:
        chain = None if book_of(self.files, keyword_file) else self._reader.chain(keyword_file)
        return chain is not None and not chain.book.startswith(f"{self._book.folder}/")


class Memo:
    """Digests of inputs and page fingerprints that an earlier run found to agree. Losing them only costs time."""

    def __init__(self, workspace: Workspace, book: Book) -> None:
        index = workspace.index.cache.path  # a file named after the index is pruned with it
        self._path = index.with_name(f"{index.name}-book-{digest(book.folder):016x}") if index else None
        self._known: set[int] = set()
        with contextlib.suppress(OSError, ValueError):
            self._known.update(array("q", self._path.read_bytes() if self._path else b""))

    def __contains__(self, key: int) -> bool:
        return key in self._known

    def replace(self, keys: Iterable[int]) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                self._path.write_bytes(array("q", keys).tobytes())  # This file is in the cache.


def _folded(path: str) -> str:
    return paths.composed(path).casefold()
