"""The system calls that list, read and fingerprint what is on disk. They know nothing of a workspace."""

import os
import stat
import time
from enum import IntEnum
from hashlib import blake2b
from operator import attrgetter

from kwlsp.base import paths

MAX_FILE_SIZE = 32 * 1024 * 1024

# File times move in ticks, and a second write within one tick leaves them as they were.
_TICK_NS = 20_000_000 if os.name == "nt" else 12_000_000
_NAME_SURROGATE = 0x20000000  # Windows sets this bit in the tag of a reparse point that stands for another path.
_fingerprinted_fields = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
# Without O_NONBLOCK, opening a pipe that has taken a file's place would hang.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Node(IntEnum):
    FILE = 1
    FOLDER = 2
    SYMLINK = 3
    SPECIAL = 4  # a pipe, socket or device, or a symlink that dangles or leaves the boundary


class UnreadableError(Exception):
    """Its message ends the sentence "This file cannot be read: ..."."""


def list_folder(folder: str) -> dict[str, Node]:
    """Return what each name in a folder is. An unreadable folder counts as empty."""
    file = Node.FILE
    try:
        with os.scandir(folder + "/") as entries:
            return {entry.name: file if entry.is_file(follow_symlinks=False) else _node(entry) for entry in entries}
    except OSError:
        return {}


def read_file(path: str, most: int) -> tuple[bytes, int]:
    """Return the first `most` bytes of a regular file, and its fingerprint from just before they were read."""
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("it is not a regular file")
            if status.st_size > MAX_FILE_SIZE:
                raise UnreadableError(f"it is {status.st_size / 2**20:,.1f} MB, and the limit is 32 MB")
            # On Windows, `fstat` and `stat` may give different times for one file.
            before = fingerprint(path) if os.name == "nt" else _fingerprint_of(status)
            return _read(descriptor, min(most, status.st_size)), before
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error


def fingerprint(path: str) -> int:
    """Return a number that changes whenever the file or folder does."""
    try:
        return _fingerprint_of(os.stat(paths.native(path)))
    except OSError:
        return unique_fingerprint()


def fingerprints(files: list[str]) -> tuple[int, ...]:
    """Return the fingerprints of regular files, only to compare them with earlier ones."""
    try:
        return tuple([abs(hash(_fingerprinted_fields(os.stat(path)))) for path in files])
    except OSError:
        return (unique_fingerprint(),)


def unique_fingerprint() -> int:
    """Return a fingerprint that equals no other, for what cannot be trusted to stay as it is."""
    return int.from_bytes(os.urandom(7))


def digest(string: str) -> int:
    """Return a hash of 63 bits that is the same in every process."""
    return int.from_bytes(blake2b(string.encode("utf-8", "surrogatepass"), digest_size=8).digest()) >> 1


def _fingerprint_of(status: os.stat_result) -> int:
    if 0 <= time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) < _TICK_NS:
        return unique_fingerprint()
    return abs(hash(_fingerprinted_fields(status)))


def _node(entry: os.DirEntry[str]) -> Node:
    # A Windows junction is a folder to `is_dir`, yet may lead anywhere.
    if entry.is_symlink() or (os.name == "nt" and _is_junction(entry)):
        return Node.SYMLINK
    return Node.FOLDER if entry.is_dir(follow_symlinks=False) else Node.SPECIAL


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """A folder that OneDrive keeps is a reparse point too, but leads nowhere else."""
    tag: int = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return bool(tag & _NAME_SURROGATE)


def _read(descriptor: int, size: int) -> bytes:
    data = os.read(descriptor, size)
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data
