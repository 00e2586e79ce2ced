"""Writes and reads the line that ends each generated page. Every release must read all earlier versions of it."""

import re
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

_START = b"\n<!-- kwlsp "
_VERSION_1 = re.compile(rb"(\n<!-- kwlsp 1 page=(\S+) root=(\S+) source=(yes|no)) sum=([0-9a-f]{16}) -->")


class Mark(NamedTuple):
    page: str  # from the book's folder
    root: str  # the sources, from the book's folder
    source: bool  # whether the book's docs pages embed a copy
    intact: bool  # whether the page is unedited


def marked(text: str, page: str, root: str, source: bool) -> bytes:
    fields = f"page={_quoted(page)} root={_quoted(root)} source={'yes' if source else 'no'}"
    summed = f"{text}\n\n<!-- kwlsp 1 {fields}".encode()
    return summed + b" sum=" + _checksum(summed) + b" -->\n"


def read_mark(data: bytes) -> Mark | None:
    data = as_written(data)
    match = _VERSION_1.match(data, max(data.rfind(_START), 0))
    if not match:
        return None
    intact = _checksum(data[: match.end(1)]) == match[5] and not data[match.end() :].strip()
    return Mark(unquote(match[2]), unquote(match[3]), match[4] == b"yes", intact)


def as_written(data: bytes) -> bytes:
    """Undo git's conversion of line ends."""
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def _checksum(data: bytes) -> bytes:
    return sha256(data).hexdigest()[:16].encode()


def _quoted(path: str) -> str:
    return quote(path, errors="surrogateescape")
