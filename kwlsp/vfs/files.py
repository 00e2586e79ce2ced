"""The only way to the contents of the workspace's files: the editor's buffers, and under them the disk."""

import copy
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, TypeVarTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.text import Location, Span, Text, decode, normalize, with_unix_line_ends
from kwlsp.vfs import disk
from kwlsp.vfs.disk import Node, UnreadableError
from kwlsp.vfs.folders import Folders

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

NOT_TEXT = "it is binary, or UTF-16 without a byte order mark, which must be saved as UTF-8"

_CACHED_CHARACTERS = 1_500_000  # A parsed file takes some 30 times its length in memory.
_CACHED_AT_LEAST = 4
_GROUP_CHARACTERS = 400_000  # The files of a group, and those that they lead to, must fit in the cache.
_MANY_QUESTIONS = 20_000  # Past so many, a folder's listing is recorded in place of each name that it lacks.
_OVERHEAD = 1000  # Even an empty file counts as this many characters.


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
        """Return `parse(self, *given)`, which is kept until `given` differs. It must depend on nothing else."""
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
        """Drop what was parsed. It may refer back to the file, and only the cycle collector would free the two."""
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

    def clear(self) -> None:
        with self._lock:
            for path in list(self._files):
                self._evict(path)

    def _evict(self, path: str) -> None:
        file = self._files.pop(path)
        self._characters -= len(file.string) + _OVERHEAD
        file.forget()


class Files(Folders):
    """One thread uses it, and any other thread takes a `snapshot`."""

    def __init__(self, boundary: Iterable[str], beside: Folders | None = None) -> None:
        super().__init__(boundary, beside)
        self.buffers: dict[str, File] = {}
        self._recent = _RecentFiles()
        # Another thread may push these out of the shared cache, and each use would then parse them again.
        self._in_use: dict[str, File] = {}
        self._group: dict[str, File] = {}  # The files that `read_in_groups` has just read are asked for many times.
        self._fingerprints: dict[str, int] = {}  # in this revision
        self._edits = 0

    def new_revision(self) -> None:
        super().new_revision()
        self._in_use, self._group = {}, {}
        self._fingerprints = {}

    def forget_contents(self) -> None:
        """Empty the cache of files. Work that reads each file once is faster if the next one reuses the memory."""
        self._in_use, self._group = {}, {}
        self._recent.clear()

    def snapshot(self) -> "Files":
        """Return a copy for another thread, which shares the caches and does not see later edits of the buffers."""
        snapshot = copy.copy(self)
        snapshot.buffers = dict(self.buffers)
        snapshot.new_revision()
        return snapshot

    def open(self, path: str, string: str, is_unicode: bool = True) -> None:
        self._edits += 1
        self.close(path)
        # No fingerprint from the disk is negative. These start at -2, because Python hashes -1 and -2 alike.
        self.buffers[path] = File(path, normalize(string), -1 - self._edits, is_unicode)

    def close(self, path: str) -> None:
        if buffer := self.buffers.pop(path, None):
            buffer.forget()

    def node(self, path: str) -> Node | None:
        """Return what is at `path`. It must be spelt in exactly this case, on any disk."""
        node = Node.FILE if path in self.buffers else self._node(path)
        is_one_of_many = node is None and len(self.touched) > _MANY_QUESTIONS
        self.touched.add(paths.parent(path) + "/" if is_one_of_many else "?" + path)
        return node

    def is_file(self, path: str) -> bool:
        return self.node(path) is Node.FILE

    def spelling(self, path: str, any_case: bool = False) -> str | None:
        """Return `path` as the disk spells it: with its accents stored another way or, if allowed, in another case."""
        if self.node(path):
            return path
        if not self.inside(path) or (path.isascii() and not any_case):
            return None
        return self._respelled(path, any_case)

    def read(self, path: str) -> File | None:
        try:
            return self.require(path)
        except UnreadableError:
            return None

    def require(self, path: str) -> File:
        """Read a file, or raise an `UnreadableError` that says why not."""
        check_cancelled()
        self.touched.add(path)
        if buffer := self.buffers.get(path):
            return buffer
        if (file := self._group.get(path)) and file.fingerprint == self._fingerprints.get(path):
            return file
        in_use = self._in_use.pop(path, None)
        file = self._recent.get(path) or in_use
        if not file or file.fingerprint != self.fingerprint(path):
            file = self._load(path)
        self._in_use[path] = file
        if len(self._in_use) > _CACHED_AT_LEAST:
            del self._in_use[next(iter(self._in_use))]
        return file

    def read_in_groups(self, wanted: Iterable[str]) -> Iterator[dict[str, File | UnreadableError]]:
        """Yield the files by path, so few at a time that a group stays cached while it is worked on."""
        group: dict[str, File | UnreadableError] = {}
        characters = 0
        for path in wanted:
            try:
                group[path] = self._group[path] = file = self.require(path)
                characters += len(file.string)
            except UnreadableError as error:
                group[path] = error
            if characters > _GROUP_CHARACTERS:
                yield group
                group, self._group, characters = {}, {}, 0
        yield group
        self._group = {}

    def data(self, path: str, most: int = disk.MAX_FILE_SIZE) -> bytes:
        """Return the first `most` bytes on the disk."""
        check_cancelled()
        self.touched.add(path)
        node = self._node(path)
        if node is not Node.FILE:
            raise UnreadableError("it is not a regular file inside the workspace" if node else "it does not exist")
        data, fingerprint = disk.read_file(path, most)
        if self._fingerprints.setdefault(path, fingerprint) != fingerprint:
            self._fingerprints[path] = disk.unique_fingerprint()  # The file has changed within this revision.
        return data

    def size(self, path: str) -> int:
        """Return the number of bytes on the disk."""
        try:
            return os.stat(path).st_size if self.is_regular(path) else 0
        except OSError:
            return 0

    def fingerprint(self, question: str) -> int:
        """Return a number that changes whenever the answer to a member of `touched` may."""
        if question[0] == "?":
            return int(self._node(question[1:]) or 0)
        if buffer := self.buffers.get(question):
            return buffer.fingerprint
        if question not in self._fingerprints:
            if question[-1] == "/":
                self._fingerprints[question] = self._listing_fingerprint(question[:-1])
            elif (node := self._node(question)) is Node.FILE:
                self._fingerprints[question] = disk.fingerprint(question)
            else:
                self._fingerprints[question] = int(node or 0)
        return self._fingerprints[question]

    def _load(self, path: str) -> File:
        decoded = decode(self.data(path))
        if decoded is None:
            raise UnreadableError(NOT_TEXT if path.endswith(".md") else "it is binary")
        string = with_unix_line_ends(decoded.string) if decoded.is_unicode else normalize(decoded.string)
        file = File(path, string, self._fingerprints[path], decoded.is_unicode)
        self._recent.add(file)
        return file
