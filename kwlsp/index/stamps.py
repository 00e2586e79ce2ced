"""Whether what a batch looked at has changed. A worker that only compares stamps imports no parser."""

import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kwlsp.index.files import Files, Node, disk_stamps

AGAIN = 0  # the stamp of a batch that is to be read again at the next full look


class Trail(NamedTuple):
    """All that a batch looked at: three packed lists, each with one stamp."""

    files: bytes  # the regular files that it read
    files_stamp: int
    asked: bytes  # the other members of `Files.touched`
    asked_stamp: int  # also says that `files` are regular
    folders: bytes  # whose listings gave those answers: while they stay as they are, so does `asked_stamp`
    folders_stamp: int


def trail(files: Files) -> Trail:
    """Of what `files` has been asked since it last looked again."""
    seen = files.touched  # the stamp of a file's content also says whether it is there
    touched = {path for path in seen if path[0] != "?" or path[1:] not in seen}
    read = sorted(path for path in touched if path[0] != "?" and files.stamp("?" + path) == Node.FILE)
    asked = sorted(touched.difference(read))
    asked_stamp, folders = _asked_stamp(files, read, asked), files.listed()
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
        and it.asked_stamp != _asked_stamp(files, _unpack(it.files), _unpack(it.asked))
    ]


def pack(strings: Iterable[str]) -> bytes:
    return zlib.compress("\0".join([*strings, ""]).encode("utf-8", "surrogatepass"), 1)


def unpack_encoded(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\0")[:-1]


def _unpack(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode("utf-8", "surrogatepass").split("\0")[:-1]


def _stamp(files: Files, touched: Iterable[str]) -> int:
    return hash(tuple(map(files.stamp, touched)))


def _asked_stamp(files: Files, read: list[str], asked: list[str]) -> int:
    return _stamp(files, [*map("?".__add__, read), *asked])
