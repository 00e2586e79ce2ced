"""Tells what is at a path on disk, from cached listings, and sees nothing beyond the boundary."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.vfs import disk
from kwlsp.vfs.disk import Node

T = TypeVar("T")

_MAX_DEPTH = 200  # No system opens a deeper path, and this keeps the recursion shallow.


class _CachedListing(NamedTuple):
    fingerprint: int
    nodes: dict[str, Node]
    derived: dict[Hashable, Any]  # A folder may have 30,000 names, so what is worked out from them is kept too.


class Folders:
    """Lists each folder at most once in a revision, so that one answer sees one state of the disk."""

    def __init__(self, boundary: Iterable[str], beside: "Folders | None" = None) -> None:
        """It shares its cached listings with `beside`, which another thread may use."""
        self.boundary = tuple(boundary)
        # This records each question of the revision: PATH for a content, ?PATH for what is there, PATH/ for a listing.
        self.touched: set[str] = set()
        self.followed_symlink = False  # in this revision
        self._prefixes = tuple(folder.rstrip("/") + "/" for folder in self.boundary)
        self._real_boundary = [paths.real(folder) for folder in self.boundary]
        self._symlink_targets: dict[str, str] = {}
        self._cached_listings: dict[str, _CachedListing] = beside._cached_listings if beside else {}
        self._listed: dict[str, dict[str, Node]] = {}  # in this revision

    def new_revision(self) -> None:
        """From here on, the disk is looked at afresh."""
        self.touched = set()
        self.followed_symlink = False
        self._listed = {}

    def inside(self, path: str) -> bool:
        return path.startswith(self._prefixes) or path in self.boundary

    def really_inside(self, real: str) -> bool:
        """This is `inside` for a path whose symlinks have been followed."""
        return any(paths.within(real, folder) for folder in self._real_boundary)

    def is_regular(self, path: str) -> bool:
        """Return whether the disk has a regular file here. It is not recorded in `touched`."""
        return self._node(path) is Node.FILE

    def is_behind_symlink(self, path: str, top: str) -> bool:
        """Return whether the path, or a folder between it and `top`, is a symlink. It is not recorded in `touched`."""
        below_top = [path, *paths.ancestors(path, top)][:-1]
        return any(self._listing(paths.parent(each)).get(paths.name(each)) is Node.SYMLINK for each in below_top)

    def listing(self, folder: str) -> Mapping[str, Node]:
        self.touched.add(folder + "/")
        return self._listing(folder)

    def names(self, folder: str) -> Sequence[str]:
        """Return the names in a folder, sorted."""
        self.touched.add(folder + "/")
        return self._sorted_names(folder)

    def first(self, folder: str, suffix: str) -> str | None:
        """Return the first name in a folder that has this suffix."""
        matching = (name for name in self.listing(folder) if name.endswith(suffix))
        return self.derived(folder, f"*{suffix}", lambda: min(matching, default=None))

    def derived(self, folder: str, key: Hashable, work: Callable[[], T]) -> T:
        """Return `work()`, which is kept as long as the folder's listing. It is not recorded in `touched`."""
        listing, cached = self._listing(folder), self._cached_listings.get(folder)
        derived = cached.derived if cached and cached.nodes is listing else {}
        if key not in derived:
            derived[key] = work()
        result: T = derived[key]
        return result

    def listed(self) -> list[str]:
        """Return the listings behind all answers of this revision, written as in `touched`."""
        return [folder + "/" for folder in self._listed]

    def with_aliases(self, changed: Collection[str]) -> set[str]:
        """Return the paths, and the symlinks through which they may have been touched under another name."""
        targets = dict(self._symlink_targets)
        if not targets or not targets.keys().isdisjoint(changed):
            return {*changed, *targets}
        aliases = set(changed)
        for real in map(paths.real, changed):
            for symlink, target in targets.items():
                if paths.within(target, real) or paths.within(real, target):
                    aliases.add(symlink)
        return aliases

    def _respelled(self, path: str, any_case: bool) -> str | None:
        """Follow the path's parts from the nearest folder that exists, matching each loosely."""
        top = min((folder for folder in self.boundary if paths.within(path, folder)), key=len)
        known = next(folder for folder in paths.ancestors(path, top) if self._node(folder))
        for part in paths.relative(path, known).split("/"):
            if part not in self._listing(known):
                part = self._names_by_folded(known, any_case).get(_folded(part, any_case), "")
                if not part:
                    return None
            known = paths.join(known, part)
        return known

    def _names_by_folded(self, folder: str, any_case: bool) -> dict[str, str]:
        """Of several names that fold alike, the first in sorted order counts."""
        names = self.names(folder)
        key = "caseless" if any_case else "composed"
        return self.derived(folder, key, lambda: {_folded(name, any_case): name for name in reversed(names)})

    def _node(self, path: str) -> Node | None:
        """The answer comes from the parent's listing, so it is case-sensitive on any disk."""
        if path in self.boundary:
            return Node.FOLDER
        folder, _, name = path.rpartition("/")
        listing = self._listed.get(folder) or self._listing(folder or "/")
        node = listing.get(name)
        return self._follow(path) if node is Node.SYMLINK else node

    def _follow(self, symlink: str) -> Node:
        target = self._symlink_targets[symlink] = paths.real(symlink)
        self.followed_symlink = True
        if not self.really_inside(target):
            return Node.SPECIAL
        if os.path.isfile(target):
            return Node.FILE
        return Node.FOLDER if os.path.isdir(target) else Node.SPECIAL

    def _listing(self, folder: str) -> dict[str, Node]:
        listing = self._listed.get(folder)
        if listing is None:
            check_cancelled()
            listing = {}
            if folder.count("/") < _MAX_DEPTH and self.inside(folder) and self._node(folder) is Node.FOLDER:
                fingerprint = disk.fingerprint(folder)
                cached = self._cached_listings.get(folder)
                if not cached or cached.fingerprint != fingerprint:
                    cached = self._cached_listings[folder] = _CachedListing(fingerprint, disk.list_folder(folder), {})
                listing = cached.nodes
            self._listed[folder] = listing
        return listing

    def _sorted_names(self, folder: str) -> list[str]:
        return self.derived(folder, "sorted", lambda: sorted(self._listing(folder)))

    def _listing_fingerprint(self, folder: str) -> int:
        """It hashes the names, since some disks never update a folder's own times."""

        def work() -> int:
            names, listing = self._sorted_names(folder), self._listing(folder)
            kinds = bytes(listing[name] for name in names).decode()
            return disk.digest("/".join([*names, kinds]))

        return self.derived(folder, "fingerprint", work)


def _folded(name: str, any_case: bool) -> str:
    return paths.composed(name).casefold() if any_case else paths.composed(name)
