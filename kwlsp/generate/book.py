"""A book's place and options, and where each of its pages lies."""

from collections.abc import Mapping
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import page_kind
from kwlsp.diagnostics.rules.mojibake import repaired
from kwlsp.generate.mark import marked, read_mark
from kwlsp.markdown.targets import quote_target
from kwlsp.vfs.files import Files, UnreadableError

DEFAULT_FOLDER = "docs"
FOLDER_PAGE, FOLDER_INDEX, BOOK_INDEX = "index.md", "sub.md", "keywords.md"
LETTERS = "keyword-index"  # the folder of a large index's parts


class Book(NamedTuple):
    root: str  # the sources
    folder: str
    source: bool = True
    twins: Mapping[str, str] | None = None  # for a page, the file that has its name in another letter case

    def page(self, subject: str, suffix: str) -> str:
        return self._placed(f"{self.folder}/{self.name(subject)}{suffix}")

    def folder_page(self, folder: str, name: str) -> str:
        return self._placed(paths.join(self.folder, name if folder == self.root else f"{self.name(folder)}/{name}"))

    def name(self, subject: str) -> str:
        return paths.relative(subject, self.root)

    def marked(self, page: str, text: str) -> bytes:
        # A page quotes its subject, whose faults are not the page's to fix. All mojibake has this byte.
        if not text.isascii() and b"\xc3" in text.encode() and repaired(text) != text:
            text += "\n\n<!-- kwlsp: ignore-file mojibake -->"
        return marked(text, paths.relative(page, self.folder), paths.relative(self.root, self.folder), self.source)

    def _placed(self, page: str) -> str:
        return self.twins.get(page, page) if self.twins else page


def book_of(files: Files, page: str) -> Book | None:
    """The book that a page says it was generated for, unless it has been moved since."""
    try:
        mark = read_mark(files.data(page)) if page_kind(page) else None
    except UnreadableError:
        return None
    if not mark or not paths.composed(page).endswith(paths.composed(f"/{mark.page}")):
        return None
    folder = page.rsplit("/", mark.page.count("/") + 1)[0]
    return Book(paths.join(folder, mark.root), folder, mark.source)


def target(page: str, path: str, fragment: str = "") -> str:
    """What a link on `page` writes to reach `path`."""
    relative = paths.relative(path, paths.parent(page))
    return quote_target(relative if relative.startswith("../") else f"./{relative}", fragment)
