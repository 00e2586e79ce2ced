"""Whether what a batch looked at has changed. A worker that only compares stamps imports no parser."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from kwlsp.index.files import Files

AGAIN = 0  # the stamp of a batch that is to be read again at the next full look

Stored = tuple[int, int, bytes]  # a batch's id, its stamp, and what it touched, packed


def stamp(files: Files, touched: Iterable[str]) -> int:
    return hash(tuple(files.stamps(touched)))


def moved(files: Files, stored: list[Stored]) -> list[int]:
    """The batches whose stamps no longer hold."""
    return [batch for batch, old, touched in stored if old == AGAIN or old != stamp(files, _unpack(touched))]


def moved_within(boundary: tuple[str, ...], stored: list[Stored]) -> list[int]:
    """`moved`, for a worker."""
    files = _files(boundary)
    files.look_again()
    return moved(files, stored)


def pack(strings: Iterable[str]) -> bytes:
    return zlib.compress("\0".join([*strings, ""]).encode("utf-8", "surrogatepass"), 1)


def unpack_encoded(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\0")[:-1]


def _unpack(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode("utf-8", "surrogatepass").split("\0")[:-1]


_files = lru_cache(maxsize=1)(Files)
