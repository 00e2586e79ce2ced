"""A generated book's folder and options, and the path of each of its pages."""

from collections.abc import Mapping
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import decode, normalize
from kwlsp.book.mark import Mark, marked, read_mark
from kwlsp.book.pages import BOOK_INDEX, page_kind
from kwlsp.diagnostics.misreading import repaired
from kwlsp.markdown.targets import quote_target
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import Files

DEFAULT_FOLDER = "docs"
FOLDER_PAGE, FOLDER_INDEX = "index.md", "sub.md"
INDEX_PARTS_FOLDER = "keyword-index"  # A large index is split by letter into pages in this folder.


class Book(NamedTuple):
    root: str  # the folder of the sources
    folder: str
    source: bool = True  # whether docs pages embed a copy
    include: tuple[str, ...] = ()  # Files that match these get pages, even if they are left out by default.
    left: tuple[str, ...] = ()  # See `ExistingPages.left_files`.
    case_variants: Mapping[str, str] | None = None  # See `ExistingPages.case_variants`.

    def page(self, subject: str, suffix: str) -> str:
        return self._actual_path(f"{self.folder}/{self.name(subject)}{suffix}")

    def folder_page(self, folder: str, name: str) -> str:
        return self._actual_path(
            paths.join(self.folder, name if folder == self.root else f"{self.name(folder)}/{name}")
        )

    def name(self, subject: str) -> str:
        return paths.relative(subject, self.root)

    def marked(self, page: str, text: str, subject_sum: str = "") -> str:
        """Return the whole of a page: its text, and the mark that ends it."""
        # Mojibake that a page quotes from its subject is no finding. All mojibake has the byte C3.
        if not text.isascii() and b"\xc3" in text.encode() and repaired(text) != text:
            text += "\n\n<!-- kwlsp: ignore-file mojibake -->"
        left = self.left if page == self.folder_page(self.root, BOOK_INDEX) else ()
        name, root = paths.relative(page, self.folder), paths.relative(self.root, self.folder)
        return marked(text, Mark(name, root, self.source, subject_sum, tuple(map(self._name_in_book, left))))

    def _name_in_book(self, path: str) -> str:
        return paths.relative(path, self.folder)

    def _actual_path(self, page: str) -> str:
        return self.case_variants.get(page, page) if self.case_variants else page


def book_of(files: Files, page: str) -> Book | None:
    """Return the book that a page's mark names. A page that has been moved since has none."""
    mark = mark_of(files, page) if page_kind(page) else None
    folder = mark.book_folder(page) if mark else None
    if not mark or not folder:
        return None
    left = tuple(paths.join(folder, name) for name in mark.left)
    return Book(paths.join(folder, mark.root), folder, mark.source, left=left)


def mark_of(files: Files, path: str) -> Mark | None:
    """Return the mark of a file as it is saved."""
    try:
        return read_mark(page_text(files.data(path)))
    except UnreadableError:
        return None


def page_text(data: bytes) -> str:
    """Return a page as it was written, whatever git or an editor has done to its line ends and encoding."""
    decoded = decode(data)
    return normalize(decoded.string) if decoded else ""


def target(page: str, path: str, fragment: str = "") -> str:
    """Return the target that a link on `page` needs to reach `path`."""
    relative = paths.relative(path, paths.parent(page))
    return quote_target(relative if relative.startswith("../") else f"./{relative}", fragment)
