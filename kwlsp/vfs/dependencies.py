"""Whether what a batch looked at has changed. A worker that only compares stamps imports no parser."""

import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kwlsp.vfs.files import Files, disk_stamps

AGAIN = 0  # the stamp of a batch that is to be read again at the next full look


class Trail(NamedTuple):
    """All that a batch looked at: three packed lists, each with one stamp."""

    files: bytes  # the regular files that it read
    files_stamp: int
    asked: bytes  # the other members of `Files.touched`
    asked_stamp: int
    folders: bytes  # whose listings gave the answers: while they stay, `asked_stamp` holds and `files` are regular
    folders_stamp: int


def trail(files: Files) -> Trail:
    """Of what `files` has been asked since it last looked again."""
    read = sorted(path for path in files.touched if path[0] != "?" and files.is_regular(path))
    rest = files.touched.difference(read)
    # Whether a file is there need not be asked if its content was.
    asked = sorted(path for path in rest if path[0] != "?" or path[1:] not in files.touched)
    asked_stamp, folders = _stamp(files, asked), files.listed()
    folders_stamp = AGAIN if files.followed_symlink else _stamp(files, folders)  # no listing shows a symlink's target
    return Trail(pack(read), _stamp(files, read), pack(asked), asked_stamp, pack(folders), folders_stamp)


def no_trail() -> Trail:
    """It never holds."""
    return Trail._make([pack(()), AGAIN] * 3)


def moved(files: Files, trails: Mapping[int, Trail]) -> set[int]:
    """The batches whose stamps no longer hold."""
    return {*rewritten([*trails.items()]), *rearranged(files, trails)}


def rewritten(trails: list[tuple[int, Trail]]) -> list[int]:
    """The batches that read a file which has changed. It lists no folder, so a worker repeats nothing of the walk."""
    return [
        batch
        for batch, it in trails
        if it.files_stamp == AGAIN or it.files_stamp != hash(disk_stamps(_unpack(it.files)))
    ]


def rearranged(files: Files, trails: Mapping[int, Trail]) -> list[int]:
    """The batches that asked about a path where something has come or gone."""
    return [
        batch
        for batch, it in trails.items()
        if it.folders_stamp != _stamp(files, _unpack(it.folders))
        and not (it.asked_stamp == _stamp(files, _unpack(it.asked)) and all(map(files.is_regular, _unpack(it.files))))
    ]


def pack(strings: Iterable[str]) -> bytes:
    return zlib.compress("\0".join([*strings, ""]).encode("utf-8", "surrogatepass"), 1)


def unpack_encoded(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\0")[:-1]


def _unpack(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode("utf-8", "surrogatepass").split("\0")[:-1]


def _stamp(files: Files, touched: Iterable[str]) -> int:
    return hash(tuple(map(files.stamp, touched)))
