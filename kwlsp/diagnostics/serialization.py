"""Packs findings into bytes and back, for the workers and the cache.

A finding takes 2 kB as objects and some 40 bytes packed, so findings stay packed until their page's turn comes.
"""

import io
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import orjson

from kwlsp.base.batching import batched
from kwlsp.base.text import Location, Point
from kwlsp.diagnostics.model import Change, Excerpt, Finding, Fix, Related

_FINDINGS_PER_CHUNK = 1000  # Parsed as one list, the findings of a huge page would take a gigabyte.
_UNPACKED_AT_ONCE = 200


class Chunk(NamedTuple):
    """Consecutive findings of one page, as compressed JSON."""

    path: str
    data: bytes


class PackedFindings:
    """Yields findings by file, and then in the order of the text. Each pass over it unpacks them again."""

    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self._chunks = sorted(chunks, key=attrgetter("path"))

    def __iter__(self) -> Iterator[Finding]:
        rows = (row for chunk in self._chunks for row in _load_line(zlib.decompress(chunk.data)))
        # Unpacking many before the caller prints one keeps each loop's code in the CPU's caches.
        for next_rows in batched(rows, _UNPACKED_AT_ONCE):
            yield from list(map(_finding, next_rows))


class CheckedBatch(NamedTuple):
    chunks: list[Chunk]
    page_count: int
    has_sources: dict[str, bool]  # For each book, it says whether the origin of one of these pages exists.


def pack_page(path: str, findings: list[Finding]) -> Iterator[Chunk]:
    for part in batched(findings, _FINDINGS_PER_CHUNK):
        line = _dump_line(part)
        # Most pages have one finding, which is only stored. The default buffers would take long to set up for it.
        compressor = zlib.compressobj(level=1 if len(findings) > 1 else 0, wbits=12, memLevel=3)
        yield Chunk(path, compressor.compress(line) + compressor.flush())


def dump_batch(batch: CheckedBatch) -> bytes:
    """The first line is JSON that has the size of each chunk, and the chunks follow it."""
    sizes = [(chunk.path, len(chunk.data)) for chunk in batch.chunks]
    header = _dump_line([batch.page_count, batch.has_sources, sizes])
    return b"".join([header, b"\n", *(chunk.data for chunk in batch.chunks)])


def load_batch(data: bytes) -> CheckedBatch:
    stream = io.BytesIO(data)
    page_count, has_sources, sizes = _load_line(stream.readline())
    return CheckedBatch([Chunk(path, stream.read(size)) for path, size in sizes], page_count, has_sources)


def _dump_line(line: object) -> bytes:
    try:
        return orjson.dumps(line, default=tuple)
    except orjson.JSONEncodeError:  # orjson refuses a file name that is not UTF-8.
        return json.dumps(line).encode()


def _load_line(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return json.loads(line)


def _finding(row: list[Any]) -> Finding:
    code, location, message, target, target_path, fix, related, excerpt, page_checksum = row
    if fix:
        title, safe, changes, bulk_title = fix
        fix = Fix(title, safe, tuple(map(Change._make, changes)), bulk_title)
    related = tuple([Related(_location(place), text) for place, text in related])
    excerpt = Excerpt._make(excerpt)
    return Finding(code, _location(location), message, target, target_path, fix, related, excerpt, page_checksum)


def _location(row: list[Any]) -> Location:
    path, start, end = row
    return Location(sys.intern(path), Point._make(start), Point._make(end))
