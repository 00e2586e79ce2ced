"""Turns the findings of a batch of pages into bytes and back, for the workers and the cache."""

import io
import json
import sys
from typing import Any, NamedTuple

import orjson

from kwlsp.base.text import Location, Point
from kwlsp.diagnostics.model import Change, Excerpt, Finding, Fix, Related

_FINDINGS_PER_LINE = 1000  # Parsed as one list, the findings of a huge page would take a gigabyte.


class CheckedBatch(NamedTuple):
    findings: list[Finding]
    page_count: int
    has_sources: dict[str, bool]  # For each book, it says whether the origin of one of these pages exists.


def dump_batch(batch: CheckedBatch) -> bytes:
    lines: list[object] = [[batch.page_count, batch.has_sources]]
    for start in range(0, len(batch.findings), _FINDINGS_PER_LINE):
        lines.append(batch.findings[start : start + _FINDINGS_PER_LINE])
    return b"\n".join(map(_dump_line, lines))


def load_batch(data: bytes) -> CheckedBatch:
    lines = map(_load_line, io.BytesIO(data))
    page_count, has_sources = next(lines)
    return CheckedBatch([_finding(row) for line in lines for row in line], page_count, has_sources)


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
