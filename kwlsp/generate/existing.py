"""Finds what a book's folder holds before a run, and which of it the run may remove."""

import contextlib
import os
import time
import zlib
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice, takewhile

from kwlsp.base import paths
from kwlsp.book.pages import BOOK_INDEX, KEYWORDS_SUFFIX, page_kind, page_stem
from kwlsp.generate.book import Book, book_of
from kwlsp.generate.updating import PageStatus, Update
from kwlsp.pages.reader import Reader
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.tree import walk
from kwlsp.vfs.writing import UNFINISHED, remove_unfinished, respell_folder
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
        self._scan()

    def _scan(self) -> None:
        present = walk(self.files, self._book.folder).files("")
        self._unfinished = [path for path in present if path.endswith(UNFINISHED)]
        self.fingerprints = {path: self.files.fingerprint(path) for path in present if page_kind(path.lower())}
        self._other_files = sorted(set(present).difference(self.fingerprints, self._unfinished))
        self._keyword_files = sorted(page for page in self.fingerprints if page.endswith(KEYWORDS_SUFFIX))

    def has_own(self) -> bool:
        return any(map(self._is_own, self._keyword_files or filter(page_stem, self.fingerprints)))

    def is_another_generators(self) -> bool:
        return not self.has_own() and any(map(self._is_foreign, self._keyword_files))

    def left_files(self) -> tuple[str, ...]:
        """Return the files other than pages that were in another generator's book when this one replaced it.

        They are probably that generator's reports, but may be a person's, so they are neither removed nor documented.
        The mark of the book's index remembers them.
        """
        if self.is_another_generators():
            return tuple(self._other_files)
        book = book_of(self.files, self._book.folder_page(self._book.root, BOOK_INDEX))
        return tuple(path for path in self._other_files if path in book.left) if book else ()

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

    def respell_folders(self, wanted: Iterable[str]) -> list[Update]:
        """Give the book's folders the letter case of the sources'. Return those that keep another.

        On a disk that ignores case, the pages for a renamed `lib` would otherwise go into the old `Lib`.
        """
        self.files.new_revision()
        parents = {paths.parent(page) for page in wanted}
        folders = {folder for parent in parents for folder in (parent, *paths.ancestors(parent, self._book.folder))}
        respelled, kept = False, list[Update]()
        for folder in sorted(folders - {self._book.folder}):
            if any(paths.within(_folded(folder), _folded(outer.page)) for outer in kept):
                continue
            is_misspelt = not self.files.node(folder) and os.path.isdir(folder)
            old = self.files.spelling(folder, any_case=True) if is_misspelt else None
            if old and paths.composed(old) != paths.composed(folder):
                try:
                    respell_folder(self.files, old, folder)
                    respelled = True
                except OSError as error:
                    why = f"links need it renamed to {paths.name(folder)}, which failed: {error.strerror}"
                    kept.append(Update(old, PageStatus.KEPT, why))
                self.files.new_revision()
        if respelled:
            self._scan()
        return kept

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
