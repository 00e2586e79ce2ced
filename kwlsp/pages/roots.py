"""Finds the book that a folder belongs to."""

from collections import deque
from collections.abc import Callable

from kwlsp.base import paths
from kwlsp.book.mark import read_mark
from kwlsp.book.pages import BOOK_INDEX, KEYWORDS_SUFFIX
from kwlsp.pages.chain import Chain
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import Files
from kwlsp.vfs.tree import is_skipped

_MAX_DEPTH = 200  # This keeps the recursion shallow.
_MAX_FOLDERS_SEARCHED = 200


class BookRoots:
    """A keyword file says where its book starts, so the nearest one answers for a folder."""

    def __init__(self, files: Files, top: str, chain: Callable[[str], Chain | None]) -> None:
        """No book is looked for above the folder `top`."""
        self._files = files
        self._top = top
        self._chain = chain
        self._roots: dict[str, str | None] = {}

    def root_of(self, folder: str) -> str | None:
        if folder not in self._roots:
            root = self._nearest_root(folder)
            self._roots[folder] = root if root and paths.within(folder, root) else None
        return self._roots[folder]

    def _nearest_root(self, folder: str) -> str | None:
        page = self._keyword_file_below(folder)
        if page and (chain := self._chain(page)):
            return chain.book
        if root := marked_root(self._files, folder):
            return root
        if folder != self._top and paths.within(folder, self._top) and folder.count("/") < _MAX_DEPTH:
            return self.root_of(paths.parent(folder))
        return None

    def _keyword_file_below(self, start: str) -> str | None:
        """Search breadth first, so that the shallowest keyword file is found."""
        queue = deque([start])
        for _ in range(_MAX_FOLDERS_SEARCHED):
            if not queue:
                break
            folder = queue.popleft()
            listing = self._files.listing(folder)
            if folder != start and is_skipped(folder, listing):
                continue
            if name := self._files.first(folder, KEYWORDS_SUFFIX):
                return paths.join(folder, name)
            queue += sorted(paths.join(folder, name) for name, node in listing.items() if node is Node.FOLDER)
        return None


def marked_root(files: Files, folder: str) -> str | None:
    """Return the generated book whose index is in this folder. If no source has a name, it has no keyword file."""
    path = paths.join(folder, BOOK_INDEX)
    index = files.read(path) if files.is_file(path) else None
    mark = read_mark(index.string) if index else None
    return mark.book_folder(path) if mark else None
