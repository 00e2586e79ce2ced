"""Which pages a run is asked to write."""

from collections.abc import Callable, Collection

from kwlsp.base import paths
from kwlsp.book.mark import read_mark
from kwlsp.book.pages import DOCS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.generate.book import FOLDER_PAGE, INDEX_PARTS_FOLDER, Book
from kwlsp.generate.existing import ExistingPages
from kwlsp.generate.outline import Outline
from kwlsp.generate.updating import PageStatus, Update


class Selection:
    """The pages of the given files, folders or pages, and the indexes that list them. No path selects every page.

    `absent` has the book's pages that a sparse checkout lacks, and such sources in the folders that the book covers.
    No page that depends on one is selected.
    """

    def __init__(self, book: Book, only: Collection[str], existing: ExistingPages, off_disk: Collection[str]) -> None:
        def is_covered(path: str) -> bool:
            folder_page = book.folder_page(paths.parent(path), FOLDER_PAGE)
            return folder_page in existing.fingerprints or folder_page in off_disk

        absent = {path for path in off_disk if paths.within(path, book.folder) or is_covered(path)}
        self._existing = existing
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

    def is_subject_due(self, outline: Outline, docs_page: str) -> bool:
        """Without some sources, a page would lose its links to them. That is worth it only for a changed subject."""
        page = self._existing.files.read(docs_page) if self.absent else None
        mark = read_mark(page.string) if page else None
        return self.has_subject(outline.path) and not (mark and mark.subject == outline.subject_sum)

    def due_indexes(self, updates: list[Update]) -> Callable[[str], bool]:
        """Return a test of whether to update an index or a folder page, given the updates of the subjects' pages."""
        changed = (each.page for each in updates if each.status in (PageStatus.WRITTEN, PageStatus.REMOVED))
        changed_folders = {folder for page in changed for folder in paths.ancestors(page, self._book.folder)}

        def is_due(page: str) -> bool:
            if not (page in self._existing.fingerprints or page in self.absent):
                return True  # It is missing, and other pages link to it.
            # Without some sources, a folder page would lose names that they use. That is worth it only after a change.
            would_lose = self.absent and page_kind(page) is PageKind.FOLDER
            return self.has_page(page) and (not would_lose or paths.parent(page) in changed_folders)

        return is_due

    def _depends_on_absent(self, page: str) -> bool:
        if page in self.absent:
            return True
        if stem := page_stem(page):
            return stem in self._absent_stems
        is_part = paths.within(page, f"{self._book.folder}/{INDEX_PARTS_FOLDER}")
        return (self._book.folder if is_part else paths.parent(page)) in self._incomplete
