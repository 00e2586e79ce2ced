"""Which files a workspace has."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property

from kwlsp.base import paths
from kwlsp.vfs.files import FILE, Files, Node

_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj", ".bzr")
_SKIPPED = {*_VERSION_CONTROL, "node_modules", "bower_components", "site-packages", "__pycache__", ".tox", ".nox"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Tree:
    """One walk of a root. It holds names, not paths, as a book has 80,000 files in 2,000 folders."""

    def __init__(self, folders: dict[str, list[str]]) -> None:
        self.folders = folders
        self.size = sum(map(len, folders.values()))

    def files(self, *suffixes: str, whole: Container[str] = ()) -> list[str]:
        """The files whose names end in one of `suffixes` or are in `whole`, in a stable order."""
        folders = ((folder.rstrip("/") + "/", names) for folder, names in self.folders.items())
        return [top + name for top, names in folders for name in names if name.endswith(suffixes) or name in whole]

    def ending(self, tail: str) -> list[str]:
        """The files whose path ends with the whole parts of `tail`."""
        name = paths.name(tail)
        folders = (self._markdown if name.endswith(".md") else self._others).get(name, ())
        return [path for folder in folders if (path := paths.join(folder, name)).endswith("/" + tail)]

    @cached_property
    def _markdown(self) -> dict[str, list[str]]:
        return self._by_name(markdown=True)

    @cached_property
    def _others(self) -> dict[str, list[str]]:
        return self._by_name(markdown=False)

    def _by_name(self, markdown: bool) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder, names in self.folders.items():
            for name in names:
                if name.endswith(".md") is markdown:
                    found[name].append(folder)
        return found


def walk(files: Files, root: str, exclude: Iterable[str] = ()) -> Tree:
    return Tree(dict(walking(files, root, exclude)))


def walking(files: Files, root: str, exclude: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Each folder with its files' names, in order. Hidden and git-ignored folders too, as books live there."""
    excluded = exclusion(root, exclude)
    reached = [paths.real(root)]
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        listing = files.listing(folder)
        if folder != root and is_skipped(folder, listing):
            continue
        names = list(files.names(folder))
        for name in sorted((name for name, node in listing.items() if node is not FILE), reverse=True):
            path = paths.join(folder, name)
            is_new = listing[name] is not Node.SYMLINK or _is_new(files, path, reached)
            is_folder = files.node(path) is Node.FOLDER
            if is_folder or not is_new:
                del names[bisect_left(names, name)]
            if is_folder and is_new and name not in _SKIPPED and not (excluded and excluded(path + "/")):
                waiting.append(path)
        yield folder, [name for name in names if not excluded(f"{folder}/{name}")] if excluded else names


def is_skipped(folder: str, listing: Mapping[str, Node]) -> bool:
    """Whether a folder is version control, dependencies or a virtual environment."""
    return paths.name(folder) in _SKIPPED or any(mark in listing for mark in _ENVIRONMENT_MARKS)


def in_skipped(path: str, root: str) -> bool:
    return not _SKIPPED.isdisjoint(paths.relative(path, root).split("/"))


def exclusion(root: str, patterns: Iterable[str]) -> Callable[[str], bool] | None:
    """The test for the `exclude` setting, if it has a pattern. A folder's path is given with a final `/`."""
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    return lambda path: paths.within(path, root) and spec.match_file(paths.relative(path, root))


def repository(folder: str) -> str | None:
    """The git repository around a folder."""
    while not os.path.lexists(paths.join(folder, ".git")):
        above = paths.absolute(os.path.dirname(folder))
        if above == folder:
            return None
        folder = above
    return folder


def _is_new(files: Files, symlink: str, reached: list[str]) -> bool:
    """Whether a symlink leads to something that the walk does not reach under another name."""
    real = paths.real(symlink)
    node = files.node(symlink)
    if node is not Node.FOLDER:
        return node is Node.SPECIAL or not (paths.within(real, reached[0]) and real.endswith(symlink[-6:]))
    if any(paths.within(real, folder) or paths.within(folder, real) for folder in reached):
        return False
    reached.append(real)
    return True
