"""Which pages a run is asked to write."""

from collections.abc import Collection

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, page_kind, page_stem
from kwlsp.generate.book import INDEX_PARTS_FOLDER, Book


class Selection:
    """The pages of the given files, folders or pages, and the indexes that list them. No path selects every page.

    `absent` has the sources and pages that a sparse checkout lacks. No page that depends on one is selected.
    """

    def __init__(self, book: Book, only: Collection[str], absent: Collection[str] = ()) -> None:
        self._book = book
        self._is_limited = bool(only)
        self.absent = absent
        self.is_everything = not only and not absent
        sources = [path for path in absent if not paths.within(path, book.folder)]
        self._absent_stems = {book.page(path, "") for path in sources}
        self._incomplete = {folder for stem in self._absent_stems for folder in paths.ancestors(stem, book.folder)}
        self._stems: set[str] = set()  # paths in the book: a folder, or a file's pages without their suffix
        self._indexes: set[str] = set()
        for path in only:
            if not (paths.within(path, book.folder) and page_kind(path)):
                self._stems.add(paths.join(book.folder, book.name(path)))
            elif stem := page_stem(path):
                self._stems.add(stem)
            else:
                self._indexes.add(path)
        self._folders_above = {folder for stem in self._stems for folder in paths.ancestors(stem, book.folder)}

    def has_subject(self, path: str) -> bool:
        return self.has_page(self._book.page(path, DOCS_SUFFIX))

    def has_page(self, page: str) -> bool:
        if self.absent and self._depends_on_absent(page):
            return False
        if not self._is_limited or page in self._indexes:
            return True
        if not self._stems.isdisjoint(paths.ancestors(page, self._book.folder)):
            return True
        if stem := page_stem(page):
            return stem in self._stems
        if paths.parent(page) in self._folders_above:
            return True
        # Any part of a split index may list a selected file's names.
        return bool(self._stems) and paths.within(page, f"{self._book.folder}/{INDEX_PARTS_FOLDER}")

    def _depends_on_absent(self, page: str) -> bool:
        if page in self.absent:
            return True
        if stem := page_stem(page):
            return stem in self._absent_stems
        is_part = paths.within(page, f"{self._book.folder}/{INDEX_PARTS_FOLDER}")
        return (self._book.folder if is_part else paths.parent(page)) in self._incomplete
