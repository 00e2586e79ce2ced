"""Walks a workspace to find which files it has."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property

from kwlsp.base import paths
from kwlsp.base.settings import Exclude
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import Files

_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj", ".bzr")
_SKIPPED = {*_VERSION_CONTROL, "node_modules", "bower_components", "site-packages", "__pycache__", ".tox", ".nox"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_SUFFIX_LENGTH = len("_kw.md")  # This much of a file's name tells what kind of page it is.


class FileTree:
    """The result of one walk. It holds names and not paths, since a book has 80,000 files in 2,000 folders."""

    def __init__(self, folders: dict[str, list[str]]) -> None:
        self.folders = folders
        self.size = sum(map(len, folders.values()))

    def files(self, *suffixes: str, whole: Container[str] = ()) -> list[str]:
        """Return the files whose names end in one of `suffixes` or are in `whole`, in a stable order."""
        files = []
        for folder, names in self.folders.items():
            prefix = folder.rstrip("/") + "/"
            files += [prefix + name for name in names if name.endswith(suffixes) or name in whole]
        return files

    def only(self, files: Iterable[str]) -> "FileTree":
        """Return a tree of those of these paths that this one has."""
        folders = defaultdict(list)
        for folder, name in sorted((paths.parent(path), paths.name(path)) for path in files):
            if name in self.folders.get(folder, ()):
                folders[folder].append(name)
        return FileTree(dict(folders))

    def ending(self, tail: str) -> list[str]:
        """Return the files whose path ends with the whole parts of `tail`."""
        inner, _, name = f"/{tail}".rpartition("/")
        # Most files are pages and most questions are about sources, so each has a table that is built on demand.
        folders_by_name = self._markdown_folders if name.endswith(".md") else self._other_folders
        return [paths.join(folder, name) for folder in folders_by_name.get(name, ()) if folder.endswith(inner)]

    @cached_property
    def _markdown_folders(self) -> dict[str, list[str]]:
        return self._folders_by_name(markdown=True)

    @cached_property
    def _other_folders(self) -> dict[str, list[str]]:
        return self._folders_by_name(markdown=False)

    def _folders_by_name(self, markdown: bool) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for folder, names in self.folders.items():
            for name in names:
                if name.endswith(".md") == markdown:
                    folders[name].append(folder)
        return folders


def walk(files: Files, root: str, exclude: Exclude = ()) -> FileTree:
    return FileTree(dict(iter_folders(files, root, exclude)))


def iter_folders(files: Files, root: str, exclude: Exclude) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder with its files' names, in order. Books also live in hidden and git-ignored folders."""
    is_excluded = exclusion(root, exclude)
    real_roots = [paths.real(root)]
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        listing = files.listing(folder)
        if folder != root and is_skipped(folder, listing):
            continue
        names = list(files.names(folder))
        for name in sorted((name for name, node in listing.items() if node is not Node.FILE), reverse=True):
            path = paths.join(folder, name)
            is_alias = listing[name] is Node.SYMLINK and _is_alias(files, path, real_roots)
            is_folder = files.node(path) is Node.FOLDER
            if is_folder or is_alias:
                del names[bisect_left(names, name)]
            if is_folder and not is_alias and name not in _SKIPPED and not is_excluded(path + "/"):
                waiting.append(path)
        if exclude:
            names = [name for name in names if not is_excluded(f"{folder}/{name}")]
        yield folder, names


def is_skipped(folder: str, listing: Mapping[str, Node]) -> bool:
    """Return whether a folder holds version control, dependencies or a virtual environment."""
    return paths.name(folder) in _SKIPPED or not listing.keys().isdisjoint(_ENVIRONMENT_MARKS)


def in_skipped(path: str, root: str) -> bool:
    """Return whether the path, going by its names alone, is or lies in a folder that no walk enters."""
    return not _SKIPPED.isdisjoint(paths.relative(path, root).split("/"))


def exclusion(root: str, exclude: Exclude) -> Callable[[str], bool]:
    """Return the test for the `exclude` setting. It takes a folder with a final `/`, and tests no folder above."""
    if not exclude:
        return lambda _: False
    from kwlsp.vfs.gitignore import GitIgnore

    lists = [(GitIgnore(patterns), prefix) for patterns, prefix in exclude]
    # A list above the root may name the root itself, or a folder around it, and no walk tests those.
    if any(each.ignores(prefix[: at + 1]) for each, prefix in lists for at, c in enumerate(prefix) if c == "/"):
        return lambda path: paths.within(path, root)

    def is_excluded(path: str) -> bool:
        relative = paths.relative(path, root)
        return paths.within(path, root) and any(each.ignores(prefix + relative) for each, prefix in lists)

    return is_excluded


def _is_alias(files: Files, symlink: str, real_roots: list[str]) -> bool:
    """Return whether the walk reaches a symlink's target under another name. A new folder joins `real_roots`."""
    target = paths.real(symlink)
    node = files.node(symlink)
    if node is Node.SPECIAL:
        return False
    if node is not Node.FOLDER:
        return paths.within(target, real_roots[0]) and target.endswith(symlink[-_SUFFIX_LENGTH:])
    if any(paths.within(target, root) or paths.within(root, target) for root in real_roots):
        return True
    real_roots.append(target)
    return False
