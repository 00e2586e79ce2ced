"""Decides which files get pages, as far as their paths tell."""

from collections.abc import Callable
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import KEYWORDS_SUFFIX, page_kind
from kwlsp.generate.book import Book, book_of, mark_of
from kwlsp.pages.omissions import UNREAD, Omissions
from kwlsp.source.derived import Derived
from kwlsp.vfs.disk import Node
from kwlsp.vfs.writing import UNFINISHED
from kwlsp.workspace.workspace import Workspace

LEFT = "the book that was replaced left it"
RENAMED = "it is a generated page under another name"
INCLUDABLE = (*Derived, LEFT, UNREAD)  # The `include` setting overrules these reasons.


class Subjects(NamedTuple):
    files: list[str]
    skipped: dict[str, str]  # with the reason; ignored files and the pages of books are not listed


def find_subjects(workspace: Workspace, book: Book, ignored: Callable[[str], bool]) -> Subjects:
    omissions, walked = Omissions(workspace, book.include), workspace.index.tree.folders
    files: list[str] = []
    skipped: dict[str, str] = {}
    other_books: list[str] = []
    waiting = [book.root]
    while waiting:
        folder = waiting.pop()
        names = set(walked[folder])
        if not any(paths.within(folder, other) for other in other_books):
            other_books += _other_book(workspace, book, folder, names)
        for name, node in workspace.files.listing(folder).items():
            path = paths.join(folder, name)
            if node is Node.FOLDER:
                wanted = path in walked and not ignored(path + "/")
            else:
                in_tree = name in names if node is Node.FILE else not workspace.excluded(path)
                wanted = in_tree and not _is_bookkeeping(workspace, book, path) and not ignored(path)
            if not wanted:
                continue
            if why := _reason_to_skip(workspace, book, omissions, path, node):
                folder_to_name = omissions.vendor_folder(path) if why == Derived.VENDORED else None
                skipped[folder_to_name or path] = why
            elif node is Node.FOLDER:
                waiting.append(path)
            else:
                files.append(path)
    inside = tuple(f"{other}/" for other in other_books)
    skipped.update((other, "it holds another generator's book") for other in other_books)
    return Subjects(sorted(path for path in files if not path.startswith(inside)), skipped)


def _other_book(workspace: Workspace, book: Book, folder: str, names: set[str]) -> list[str]:
    """Return the root of another generator's book, if the folder is in one.

    The whole of that book is skipped, because its summaries and reports may have any name.
    """
    name = min((name for name in names if name.endswith(KEYWORDS_SUFFIX)), default=None)
    page = paths.join(folder, name) if name and not paths.within(folder, book.folder) else None
    chain = workspace.chain(page) if page and not book_of(workspace.files, page) else None
    if not chain or not chain.origin or not workspace.files.is_file(chain.origin):
        return []
    beside_sources = paths.within(chain.origin, chain.book) or paths.within(book.root, chain.book)
    return [] if beside_sources else [chain.book]


def _is_bookkeeping(workspace: Workspace, book: Book, path: str) -> bool:
    """Whether the file is a page of any book, or one that git or kwlsp keeps for itself."""
    if not page_kind(path.lower()):
        return path.endswith(("/.git", UNFINISHED))
    return paths.within(path, book.folder) or bool(workspace.kind(path) or book_of(workspace.files, path))


def _reason_to_skip(workspace: Workspace, book: Book, omissions: Omissions, path: str, node: Node) -> str | None:
    if why := omissions.by_path(path, node):
        return why
    if node is Node.FILE:
        if paths.within(path, book.folder) and mark_of(workspace.files, path):
            return RENAMED
        return LEFT if path in book.left and not omissions.is_included(path) else None
    if page_kind(paths.name(path).lower()):
        return "it is a folder with the name of a page"
    return "it is another git repository" if ".git" in workspace.files.listing(path) else None
