"""Which files get pages, as far as their names and places tell."""

from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, page_kind
from kwlsp.generate.book import Book, book_of
from kwlsp.generate.ignoring import ignoring
from kwlsp.generate.secrets import has_secret_name
from kwlsp.vfs.files import Node
from kwlsp.vfs.writing import UNFINISHED
from kwlsp.workspace.workspace import Workspace

SECRET = "it looks like a secret"

_LONGEST_NAME = 255 - len(DOCS_SUFFIX)  # bytes


class Subjects(NamedTuple):
    files: list[str]
    skipped: dict[str, str]  # why; what is ignored or excluded, and the pages of books, go unmentioned


def find_subjects(workspace: Workspace, book: Book) -> Subjects:
    ignored, walked = ignoring(workspace), workspace.index.tree.folders
    found, waiting, others = Subjects([], {}), [book.root], list[str]()
    while waiting:
        folder = waiting.pop()
        names = set(walked[folder])
        if not any(paths.within(folder, other) for other in others):
            others += _other_book(workspace, book, folder, names)
        for name, node in workspace.files.listing(folder).items():
            path = paths.join(folder, name)
            if node is Node.FOLDER:
                wanted = path in walked and not ignored(path + "/")
            else:
                in_tree = name in names if node is Node.FILE else not workspace.excluded(path)
                wanted = in_tree and not _is_bookkeeping(workspace, book, path) and not ignored(path)
            if wanted and (why := _objection(workspace, path, node)):
                found.skipped[path] = why
            elif wanted:
                (waiting if node is Node.FOLDER else found.files).append(path)
    inside = tuple(f"{other}/" for other in others)
    found.skipped.update((other, "it holds another generator's book") for other in others)
    return found._replace(files=sorted(path for path in found.files if not path.startswith(inside)))


def _other_book(workspace: Workspace, book: Book, folder: str, names: set[str]) -> list[str]:
    """The root of another generator's book that a folder is in. Its summaries and reports may have any name."""
    name = min((name for name in names if name.endswith(KEYWORDS_SUFFIX)), default=None)
    page = paths.join(folder, name) if name and not paths.within(folder, book.folder) else None
    chain = workspace.chain(page) if page and not book_of(workspace.files, page) else None
    if not chain or not chain.origin or not workspace.files.is_file(chain.origin):
        return []
    beside_sources = paths.within(chain.origin, chain.book) or paths.within(book.root, chain.book)
    return [] if beside_sources else [chain.book]


def _is_bookkeeping(workspace: Workspace, book: Book, path: str) -> bool:
    """A page of any book, or a file of git's or kwlsp's own."""
    if not page_kind(path.lower()):
        return path.endswith(("/.git", UNFINISHED))
    return paths.within(path, book.folder) or bool(workspace.kind(path) or book_of(workspace.files, path))


def _objection(workspace: Workspace, path: str, node: Node) -> str | None:
    name = paths.name(path)
    if node is Node.SYMLINK:  # it may lead outside the root, or to what is ignored or secret
        return "it is a symbolic link"
    if node is Node.SPECIAL:
        return "it is not a regular file"
    if "\\" in name or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        return "no link can hold its name"
    if node is Node.FILE:
        too_long = len(name.encode()) > _LONGEST_NAME
        return "its name is too long" if too_long else SECRET if has_secret_name(workspace.relative(path)) else None
    if page_kind(name.lower()):
        return "it is a folder with the name of a page"
    return "it is another git repository" if ".git" in workspace.files.listing(path) else None
