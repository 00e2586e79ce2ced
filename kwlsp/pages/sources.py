"""The files that a reader of the repository sees: those that neither git nor the settings leave out."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from kwlsp.base import paths
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import Files
from kwlsp.vfs.tree import is_skipped


class Sources:
    """It remembers what it has seen, and so serves for one revision."""

    def __init__(self, files: Files, top: str, is_excluded: Callable[[str], bool]) -> None:
        self._files = files
        self._top = top
        self._is_excluded = is_excluded
        self._listings: dict[str, dict[str, Mapping[str, Node]]] = {}  # by book, and then by folder

    def is_published(self, path: str) -> bool:
        folders = paths.ancestors(path, self._top)
        return bool(folders) and all(map(self._has_folder, folders[:-1])) and not self._is_left_out(path)

    def ending(self, tail: str, book: str) -> list[str]:
        """Return the files outside a book whose path ends with the whole parts of `tail`."""
        if book not in self._listings:
            self._listings[book] = self._walk_around(book)
        name = paths.name(tail)
        folders = (folder for folder, listing in self._listings[book].items() if listing.get(name) is Node.FILE)
        files = (paths.join(folder, name) for folder in folders)
        return [path for path in files if path.endswith(f"/{tail}") and not self._is_left_out(path)]

    def _walk_around(self, book: str) -> dict[str, Mapping[str, Node]]:
        listings, waiting = {}, [self._top]
        while waiting:
            folder = waiting.pop()
            listing = self._files.listing(folder)
            if folder == self._top or not is_skipped(folder, listing):
                listings[folder] = listing
                # This runs at each keystroke in a broken link, so it must not go through a folder's files.
                inner = self._files.derived(folder, "subfolders", partial(_subfolders, folder, listing))
                waiting += [path for path in inner if path != book and not self._is_left_out(f"{path}/")]
        return listings

    def _has_folder(self, folder: str) -> bool:
        is_left_out = is_skipped(folder, {}) or self._is_left_out(f"{folder}/")  # These need no listing.
        return not is_left_out and not is_skipped(folder, self._files.listing(folder))

    def _is_left_out(self, path: str) -> bool:
        return self._is_ignored(path) or self._is_excluded(path)

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        from kwlsp.vfs.git_files import ignored_by_files  # It is slow to import, and few checks need it.

        return ignored_by_files(self._files, self._top)


def _subfolders(folder: str, listing: Mapping[str, Node]) -> list[str]:
    """Return those that are not skipped for their names."""
    inner = (paths.join(folder, name) for name, node in listing.items() if node is Node.FOLDER)
    return [path for path in inner if not is_skipped(path, {})]
