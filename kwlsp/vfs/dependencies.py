"""Whether what a batch looked at has changed. A worker that only compares fingerprints imports no parser."""

import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kwlsp.vfs.files import Files, disk_fingerprints

AGAIN = 0  # the fingerprint of a batch that is to be read again at the next full look


class Dependencies(NamedTuple):
    """All that a batch looked at: three packed lists, each with one fingerprint."""

    files: bytes  # the regular files that it read
    files_fingerprint: int
    asked: bytes  # the other members of `Files.touched`
    asked_fingerprint: int
    folders: (
        bytes  # whose listings gave the answers: while they stay, `asked_fingerprint` holds and `files` are regular
    )
    folders_fingerprint: int


def dependencies_of(files: Files) -> Dependencies:
    """Of what `files` has been asked since it last looked again."""
    read = sorted(path for path in files.touched if path[0] != "?" and files.is_regular(path))
    rest = files.touched.difference(read)
    # Whether a file is there need not be asked if its content was.
    asked = sorted(path for path in rest if path[0] != "?" or path[1:] not in files.touched)
    asked_fingerprint, folders = _fingerprint(files, asked), files.listed()
    folders_fingerprint = (
        AGAIN if files.followed_symlink else _fingerprint(files, folders)
    )  # no listing shows a symlink's target
    return Dependencies(
        pack(read), _fingerprint(files, read), pack(asked), asked_fingerprint, pack(folders), folders_fingerprint
    )


def unknown_dependencies() -> Dependencies:
    """It never holds."""
    return Dependencies._make([pack(()), AGAIN] * 3)


def moved(files: Files, by_batch: Mapping[int, Dependencies]) -> set[int]:
    """The batches whose fingerprints no longer hold."""
    return {*rewritten([*by_batch.items()]), *rearranged(files, by_batch)}


def rewritten(by_batch: list[tuple[int, Dependencies]]) -> list[int]:
    """The batches that read a file which has changed. It lists no folder, so a worker repeats nothing of the walk."""
    return [
        batch
        for batch, it in by_batch
        if it.files_fingerprint == AGAIN or it.files_fingerprint != hash(disk_fingerprints(_unpack(it.files)))
    ]


def rearranged(files: Files, by_batch: Mapping[int, Dependencies]) -> list[int]:
    """The batches that asked about a path where something has come or gone."""
    return [
        batch
        for batch, it in by_batch.items()
        if it.folders_fingerprint != _fingerprint(files, _unpack(it.folders))
        and not (
            it.asked_fingerprint == _fingerprint(files, _unpack(it.asked))
            and all(map(files.is_regular, _unpack(it.files)))
        )
    ]


def pack(strings: Iterable[str]) -> bytes:
    return zlib.compress("\0".join([*strings, ""]).encode("utf-8", "surrogatepass"), 1)


def unpack_encoded(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\0")[:-1]


def _unpack(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode("utf-8", "surrogatepass").split("\0")[:-1]


def _fingerprint(files: Files, touched: Iterable[str]) -> int:
    return hash(tuple(map(files.fingerprint, touched)))
