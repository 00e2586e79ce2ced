"""Finds what a book's folder holds before a run, and which of it the run may remove."""

import contextlib
import time
import zlib
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice, takewhile

from kwlsp.base import paths
from kwlsp.book.pages import KEYWORDS_SUFFIX, page_kind, page_stem
from kwlsp.generate.book import Book, book_of
from kwlsp.generate.updating import PageStatus, Update
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import UnreadableError
from kwlsp.vfs.tree import walk
from kwlsp.vfs.writing import UNFINISHED, remove_unfinished
from kwlsp.workspace.workspace import Workspace

_SETTLING_TIME = 0.02  # seconds until a new file's fingerprint can be trusted


class ExistingPages:
    """A page is "own" if its mark names this book, and "foreign" if another generator wrote it."""

    def __init__(self, workspace: Workspace, book: Book) -> None:
        bounds = workspace.bounds
        outside = not workspace.files.inside(book.folder)
        self._reader = Reader(bounds._replace(boundary=(*bounds.boundary, book.folder)) if outside else bounds)
        self.files = self._reader.files
        self._book = book
        present = walk(self.files, book.folder).files("")
        self._unfinished = [path for path in present if path.endswith(UNFINISHED)]
        self.fingerprints = {path: self.files.fingerprint(path) for path in present if page_kind(path.lower())}
        self._keyword_files = sorted(page for page in self.fingerprints if page.endswith(KEYWORDS_SUFFIX))

    def is_another_generators(self) -> bool:
        return not any(map(self._is_own, self._keyword_files)) and any(map(self._is_foreign, self._keyword_files))

    def obsolete(self, wanted: Collection[str]) -> list[str]:
        """Return this book's unwanted pages, whoever wrote them. A person's `index.md` and an inner book stay."""
        is_foreign = cache(self._is_foreign)

        def goes_with_foreign(page: str) -> bool:
            if stem := page_stem(page):
                return stem + KEYWORDS_SUFFIX in self.fingerprints and is_foreign(stem + KEYWORDS_SUFFIX)
            # A folder page goes with the keyword files below it, which are adjacent in the sorted list.
            folder = paths.parent(page) + "/"
            after = islice(self._keyword_files, bisect_left(self._keyword_files, folder), None)
            return any(map(is_foreign, takewhile(lambda path: path.startswith(folder), after)))

        unwanted = (page for page in self.fingerprints if page not in wanted and page_kind(page))
        return [page for page in unwanted if self._is_own(page) or goes_with_foreign(page)]

    def case_variants(self, wanted: Iterable[str], removed: Collection[str]) -> dict[str, str]:
        """Map each wanted page to an existing file whose name differs only in letter case.

        On a disk that ignores case the two are one file, so the book uses the existing name.
        """
        absent = {_folded(page): page for page in wanted if page not in self.fingerprints}
        others = self.fingerprints.keys() - set(wanted) - set(removed) if absent else ()
        return {absent[_folded(path)]: path for path in sorted(others) if _folded(path) in absent}

    def record(self, updates: Iterable[Update]) -> None:
        """Update the fingerprints. A written page gets one only if it still holds what was written."""
        time.sleep(_SETTLING_TIME)
        self.files.new_revision()
        for update in updates:
            if update.status is PageStatus.REMOVED:
                self.fingerprints.pop(update.page, None)
            elif update.status is PageStatus.WRITTEN:
                self.fingerprints[update.page] = -1  # No file has this fingerprint.
                with contextlib.suppress(UnreadableError):
                    if zlib.crc32(self.files.data(update.page)) == update.checksum:
                        self.fingerprints[update.page] = self.files.fingerprint(update.page)

    def clean_up(self) -> None:
        """Remove what a killed run left."""
        remove_unfinished(self._unfinished)

    def _is_own(self, page: str) -> bool:
        book = book_of(self.files, page)
        return book is not None and book.folder == self._book.folder

    def _is_foreign(self, keyword_file: str) -> bool:
        chain = None if book_of(self.files, keyword_file) else self._reader.chain(keyword_file)
        return chain is not None and not chain.book.startswith(f"{self._book.folder}/")


def _folded(path: str) -> str:
    return paths.composed(path).casefold()
