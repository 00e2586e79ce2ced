"""Records what a batch of work looked at, and tells later whether any of it has changed."""

import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kwlsp.vfs import disk
from kwlsp.vfs.files import Files

INVALID = 0  # A batch with this fingerprint counts as changed whenever it is compared.


class Dependencies(NamedTuple):
    """Three packed lists of paths, each with one fingerprint for the whole list."""

    # The regular files that the batch read.
    files: bytes
    files_fingerprint: int
    # All else in `Files.touched`: the paths whose existence it asked about, and the folders that it listed.
    asked: bytes
    asked_fingerprint: int
    # The folders whose listings gave those answers. While they are unchanged, `asked` need not be compared.
    folders: bytes
    folders_fingerprint: int


def dependencies_of(files: Files) -> Dependencies:
    """Return what `files` has been asked in its present revision."""
    read = sorted(path for path in files.touched if path[0] != "?" and files.is_regular(path))
    others = files.touched.difference(read)
    # If a file's content is a dependency, its existence need not be another.
    asked = sorted(path for path in others if path[0] != "?" or path[1:] not in files.touched)
    asked_fingerprint = _fingerprint(files, asked)
    folders = files.listed()
    # A symlink's target can change without a change to any listing.
    folders_fingerprint = INVALID if files.followed_symlink else _fingerprint(files, folders)
    return Dependencies(
        pack(read), _fingerprint(files, read), pack(asked), asked_fingerprint, pack(folders), folders_fingerprint
    )


def with_changed_files(by_batch: list[tuple[int, Dependencies]]) -> list[int]:
    """Return the batches that read a file which has changed. It needs no listing, so a worker can do it."""
    return [
        batch
        for batch, dependencies in by_batch
        if dependencies.files_fingerprint == INVALID
        or dependencies.files_fingerprint != hash(disk.fingerprints(unpack(dependencies.files)))
    ]


def with_changed_listings(files: Files, by_batch: Mapping[int, Dependencies]) -> list[int]:
    """Return the batches that asked about a path where something has come or gone."""
    return [batch for batch, dependencies in by_batch.items() if not _answers_hold(files, dependencies)]


def pack(strings: Iterable[str]) -> bytes:
    """Compress the strings, each ended by a NUL."""
    return zlib.compress("\0".join([*strings, ""]).encode("utf-8", "surrogatepass"), 1)


def unpack(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode("utf-8", "surrogatepass").split("\0")[:-1]


def _answers_hold(files: Files, dependencies: Dependencies) -> bool:
    if dependencies.folders_fingerprint == _fingerprint(files, unpack(dependencies.folders)):
        return True
    if dependencies.asked_fingerprint != _fingerprint(files, unpack(dependencies.asked)):
        return False
    return all(map(files.is_regular, unpack(dependencies.files)))


def _fingerprint(files: Files, touched: Iterable[str]) -> int:
    return hash(tuple(map(files.fingerprint, touched)))
