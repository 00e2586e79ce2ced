"""The only way to the workspace's files: buffers over the disk, and nothing beyond the boundary."""

import copy
import os
import stat
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from hashlib import blake2b
from operator import attrgetter
from typing import Any, TypeVar, TypeVarTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.text import Location, Span, Text, decode, normalize

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

LARGEST = 32 * 1024 * 1024
NOT_TEXT = "it is binary, or UTF-16 without a byte order mark, which must be saved as UTF-8"

_CACHED_CHARACTERS = 1_500_000  # a parsed file takes some 30 times its length in memory
_CACHED_AT_LEAST = 4
_OVERHEAD = 1000  # what even an empty file counts for
_TICK_NS = 12_000_000  # file times move in ticks: a second write within one leaves them as they were
_FINGERPRINTED = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
_OPEN = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Node(IntEnum):
    FILE = 1
    FOLDER = 2
    SYMLINK = 3
    SPECIAL = 4  # a pipe, socket or device, or a symlink that dangles or leaves the boundary


FILE, _SYMLINK = Node.FILE, Node.SYMLINK  # looking up an enum's member is slow


class UnreadableError(Exception):
    """Its message ends the sentence "This file cannot be read: ..."."""


class File(Text):
    """One version of one file, with whatever has been parsed from it."""

    def __init__(self, path: str, string: str, fingerprint: int, is_unicode: bool = True) -> None:
        super().__init__(string)
        self.path = path
        self.is_unicode = is_unicode  # If it is not, its encoding was guessed.
        self.fingerprint = fingerprint
        self._parsed: dict[object, Any] = {}
        self._parsing: dict[object, threading.RLock] = {}

    def parsed(self, parse: Callable[["File", *Ts], T], *given: *Ts) -> T:
        """`parse(self, *given)`, kept until `given` differs. It must depend on nothing else."""
        known = self._parsed.get(parse)
        if known is None or known[0] != given:
            # An editor sends several requests when it opens a page. One of them parses, and the others wait.
            with self._parsing.setdefault(parse, threading.RLock()):
                known = self._parsed.get(parse)
                if known is None or known[0] != given:
                    known = self._parsed[parse] = given, parse(self, *given)
        result: T = known[1]
        return result

    def forget(self) -> None:
        """What is parsed may refer back to the file, and only the cycle collector would free the two."""
        self._parsed = {}

    def locate(self, span: Span) -> Location:
        check_cancelled()
        return Location(self.path, self.point(span.start), self.point(span.end))


class _RecentFiles:
    """The files that were last read from the disk, with what was parsed from them. Threads share it."""

    def __init__(self) -> None:
        self._files: OrderedDict[str, File] = OrderedDict()
        self._characters = 0
        self._lock = threading.Lock()

    def get(self, path: str) -> File | None:
        with self._lock:
            if path in self._files:
                self._files.move_to_end(path)
            return self._files.get(path)

    def add(self, file: File) -> None:
        with self._lock:
            if file.path in self._files:
                self._evict(file.path)
            self._files[file.path] = file
            self._characters += len(file.string) + _OVERHEAD
            while self._characters > _CACHED_CHARACTERS and len(self._files) > _CACHED_AT_LEAST:
                self._evict(next(iter(self._files)))

    def _evict(self, path: str) -> None:
        file = self._files.pop(path)
        self._characters -= len(file.string) + _OVERHEAD
        file.forget()


class Files:
    """Looks at each path once between two calls of `new_revision`, so one answer sees one state. Not thread-safe."""

    def __init__(self, boundary: Iterable[str], beside: "Files | None" = None) -> None:
        """It shares the folders' listings with `beside`, which another thread may use."""
        self.boundary = tuple(boundary)
        self._prefixes = tuple(folder.rstrip("/") + "/" for folder in self.boundary)
        self._real_boundary = [paths.real(folder) for folder in self.boundary]
        self.buffers: dict[str, File] = {}
        # What was asked since `new_revision`: a file's content as PATH, what is there as ?PATH, a listing as PATH/.
        self.touched: set[str] = set()
        self.followed_symlink = False  # since `new_revision`
        self._symlinks: dict[str, str] = {}  # those that were followed, and where to
        self._recent = _RecentFiles()
        self._listings: dict[str, tuple[int, dict[str, Node], dict[str, Any]]] = beside._listings if beside else {}
        self._listed: dict[str, dict[str, Node]] = {}
        self._fingerprints: dict[str, int] = {}
        self._edits = 0

    def new_revision(self) -> None:
        self.touched = set()
        self.followed_symlink = False
        self._listed = {}
        self._fingerprints = {}

    def snapshot(self) -> "Files":
        """A copy for another thread, which shares the caches and does not see later edits of the buffers."""
        snapshot = copy.copy(self)
        snapshot.buffers = dict(self.buffers)
        snapshot.new_revision()
        return snapshot

    def open(self, path: str, string: str, is_unicode: bool = True) -> None:
        self._edits += 1
        self.close(path)
        self.buffers[path] = File(path, normalize(string), -1 - self._edits, is_unicode)  # hash(-1) == hash(-2)

    def close(self, path: str) -> None:
        if buffer := self.buffers.pop(path, None):
            buffer.forget()

    def inside(self, path: str) -> bool:
        return path.startswith(self._prefixes) or path in self.boundary

    def really_inside(self, real: str) -> bool:
        """For a path whose symlinks have been followed."""
        return any(paths.within(real, folder) for folder in self._real_boundary)

    def node(self, path: str) -> Node | None:
        """What is at `path`, spelt in exactly this case, on any disk."""
        self.touched.add("?" + path)
        if path in self.buffers:
            return FILE
        return self._node(path)

    def is_file(self, path: str) -> bool:
        return self.node(path) is FILE

    def is_regular(self, path: str) -> bool:
        """`is_file` for the disk alone. It touches nothing."""
        return self._node(path) is FILE

    def names(self, folder: str) -> Sequence[str]:
        """In order."""
        self.touched.add(folder + "/")
        return self._names(folder)

    def listing(self, folder: str) -> Mapping[str, Node]:
        self.touched.add(folder + "/")
        return self._listing(folder)

    def first(self, folder: str, suffix: str) -> str | None:
        """The first name in a folder that has this suffix."""
        listing = self.listing(folder)
        return self._derived(folder, suffix, lambda: min((it for it in listing if it.endswith(suffix)), default=None))

    def spelling(self, path: str, any_case: bool = False) -> str | None:
        """`path` as the disk spells it, if it exists with its accents stored another way or, if allowed, its case."""
        if self.node(path):
            return path
        if not self.inside(path) or (path.isascii() and not any_case):
            return None
        known = next(folder for folder in paths.ancestors(path, self._top(path)) if self._node(folder))
        fold = (lambda name: paths.composed(name).casefold()) if any_case else paths.composed
        for part in paths.relative(path, known).split("/"):
            listing = self._listing(known)
            if part not in listing:
                self.touched.add(known + "/")
                wanted = fold(part)
                part = min((name for name in listing if fold(name) == wanted), default="")
                if not part:
                    return None
            known = paths.join(known, part)
        return known

    def read(self, path: str) -> File | None:
        try:
            return self.require(path)
        except UnreadableError:
            return None

    def require(self, path: str) -> File:
        """Like `read`, but says why not."""
        check_cancelled()
        self.touched.add(path)
        if buffer := self.buffers.get(path):
            return buffer
        file = self._recent.get(path)
        if file and self._node(path) is FILE and file.fingerprint == self.fingerprint(path):
            return file
        decoded = decode(self.data(path))
        if decoded is None:
            raise UnreadableError(NOT_TEXT if path.endswith(".md") else "it is binary")
        file = File(path, normalize(decoded.string), self._fingerprints[path], decoded.is_unicode)
        self._recent.add(file)
        return file

    def data(self, path: str, most: int = LARGEST) -> bytes:
        """The first `most` bytes on the disk."""
        check_cancelled()
        self.touched.add(path)
        node = self._node(path)
        if node is not FILE:
            raise UnreadableError("it is not a regular file inside the workspace" if node else "it does not exist")
        try:
            descriptor = os.open(path, _OPEN)
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode):
                    raise UnreadableError("it is not a regular file")
                if status.st_size > LARGEST:
                    raise UnreadableError(f"it is {status.st_size / 2**20:,.1f} MB, and the limit is 32 MB")
                fingerprint = _fingerprint(path) if os.name == "nt" else _fingerprint_of(status)
                if self._fingerprints.setdefault(path, fingerprint) != fingerprint:
                    self._fingerprints[path] = _unique()  # it changed between two looks
                return _read(descriptor, min(most, status.st_size))
            finally:
                os.close(descriptor)
        except OSError as error:
            raise UnreadableError(str(error.strerror).lower()) from error

    def size(self, path: str) -> int:
        """Bytes on the disk."""
        try:
            return os.stat(path).st_size if self._node(path) is FILE else 0
        except OSError:
            return 0

    def fingerprint(self, path: str) -> int:
        """A number that changes whenever the answers about a member of `touched` may."""
        if buffer := self.buffers.get(path):
            return buffer.fingerprint
        fingerprint = self._fingerprints.get(path)
        if fingerprint is None:
            if path[0] == "?":
                return int(self._node(path[1:]) or 0)
            if path[-1] == "/":
                fingerprint = self._derived(path[:-1], "/", lambda: self._listing_fingerprint(path[:-1]))
            else:
                node = self._node(path)
                fingerprint = _fingerprint(path) if node is FILE else int(node or 0)
            self._fingerprints[path] = fingerprint
        return fingerprint

    def listed(self) -> list[str]:
        """The listings behind all answers since `new_revision`, named as in `touched`."""
        return [folder + "/" for folder in self._listed]

    def with_aliases(self, changed: Collection[str]) -> set[str]:
        """The paths, and the symlinks through which they may have been touched under another name."""
        if not self._symlinks.keys().isdisjoint(changed):
            return {*changed, *self._symlinks}
        reals = [paths.real(path) for path in changed] if self._symlinks else []
        links = self._symlinks.items()
        return {*changed, *(it for it, to in links if any(paths.within(to, r) or paths.within(r, to) for r in reals))}

    def _names(self, folder: str) -> list[str]:
        return self._derived(folder, "//", lambda: sorted(self._listing(folder)))

    def _listing_fingerprint(self, folder: str) -> int:
        names = self._names(folder)
        return digest("/".join([*names, bytes(map(self._listing(folder).__getitem__, names)).decode()]))

    def _derived(self, folder: str, key: str, work: Callable[[], T]) -> T:
        """`work()`, kept with the folder's listing, which may have 30,000 names."""
        listing, known = self._listing(folder), self._listings.get(folder)
        kept = known[2] if known and known[1] is listing else {}
        if key not in kept:
            kept[key] = work()
        result: T = kept[key]
        return result

    def _top(self, path: str) -> str:
        return min((folder for folder in self.boundary if paths.within(path, folder)), key=len)

    def _node(self, path: str) -> Node | None:
        if path in self.boundary:
            return Node.FOLDER
        folder, _, name = path.rpartition("/")
        node = (self._listed.get(folder) or self._listing(folder or "/")).get(name) if name else None
        return self._follow(path) if node is _SYMLINK else node

    def _follow(self, symlink: str) -> Node:
        real = paths.real(symlink)
        self._symlinks[symlink] = real
        self.followed_symlink = True
        if self.really_inside(real):
            return FILE if os.path.isfile(real) else Node.FOLDER if os.path.isdir(real) else Node.SPECIAL
        return Node.SPECIAL

    def _listing(self, folder: str) -> dict[str, Node]:
        listing = self._listed.get(folder)
        if listing is None:
            check_cancelled()
            listing = {}
            # No system opens a longer path, and the recursion stays shallow.
            if folder.count("/") < 200 and self.inside(folder) and self._node(folder) is Node.FOLDER:
                fingerprint = _fingerprint(folder)
                known = self._listings.get(folder)
                if not known or known[0] != fingerprint:
                    known = self._listings[folder] = fingerprint, _list_folder(folder), {}
                listing = known[1]
            self._listed[folder] = listing
        return listing


def digest(string: str) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(blake2b(string.encode("utf-8", "surrogatepass"), digest_size=8).digest()) >> 1


def disk_fingerprints(files: list[str]) -> tuple[int, ...]:
    """The fingerprints of regular files, only to compare with earlier ones. A warm `check` asks for 100,000."""
    try:
        return tuple(map(abs, map(hash, map(_FINGERPRINTED, map(os.stat, files)))))
    except OSError:
        return (_unique(),)


def _list_folder(folder: str) -> dict[str, Node]:
    """An unreadable folder is empty."""
    try:
        with os.scandir(folder + "/") as entries:
            return {entry.name: FILE if entry.is_file(follow_symlinks=False) else _other(entry) for entry in entries}
    except OSError:
        return {}


def _fingerprint_of(status: os.stat_result) -> int:
    changed, modified = status.st_ctime_ns, status.st_mtime_ns
    if 0 <= time.time_ns() - (changed if changed > modified else modified) < _TICK_NS:
        return _unique()
    return abs(hash(_FINGERPRINTED(status)))


def _fingerprint(path: str) -> int:
    try:
        return _fingerprint_of(os.stat(path))
    except OSError:
        return _unique()


def _unique() -> int:
    """The fingerprint of what cannot be trusted: it equals no other."""
    return int.from_bytes(os.urandom(7))


def _other(entry: os.DirEntry[str]) -> Node:
    # A Windows junction is a folder to `is_dir`, yet may lead anywhere.
    if entry.is_symlink() or (os.name == "nt" and _is_reparse_point(entry)):
        return Node.SYMLINK
    return Node.FOLDER if entry.is_dir(follow_symlinks=False) else Node.SPECIAL


def _is_reparse_point(entry: os.DirEntry[str]) -> bool:
    attributes: int = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
    return bool(attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT)


def _read(descriptor: int, size: int) -> bytes:
    data = os.read(descriptor, size)
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data
