"""The findings of many pages: in worker processes and, for a whole book, from the cache."""

import io
import json
import sys
from collections.abc import Collection
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import orjson

from kwlsp.base.text import Location, Point
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, PAGE_NAMES
from kwlsp.diagnostics.engine import findings, unreadable
from kwlsp.diagnostics.model import Change, Excerpt, Finding, Fix, Related
from kwlsp.index.indexer import Progress
from kwlsp.index.pool import Pool
from kwlsp.index.stages import Stage, read_batch
from kwlsp.index.store import Output
from kwlsp.pages.reader import Reader
from kwlsp.workspace.workspace import Workspace

_STAGE = "findings"
_BATCH = 128
_LINE = 1000  # findings in one line of JSON: as lists, all those of a huge page would take a gigabyte
_WORTH_WORKERS = 1500  # pages
_PAGE = 9_000  # bytes that an average one counts for


class Survey(NamedTuple):
    findings: list[Finding]  # by file, then in the order of the text
    pages: int
    sourceless: list[str]  # the books none of whose origins exists


def all_pages(workspace: Workspace) -> list[str]:
    """Going by their names. Whether an `index.md` is in a book is found out when it is checked."""
    return workspace.index.tree.files(KEYWORDS_SUFFIX, DOCS_SUFFIX, whole=PAGE_NAMES)


def check_book(workspace: Workspace, codes: tuple[str, ...]) -> Survey:
    """As the files are on disk. Any thread may call it."""
    pages = cache(partial(all_pages, workspace))
    variant = str(codes)
    stage = Stage(_STAGE, partial(_job, codes, frozenset()), _BATCH, variant, small=_WORTH_WORKERS * _PAGE)
    data = workspace.index.results(stage, pages)
    return _survey(data, workspace.index.skipped.intersection(pages()), codes)


def check_pages(workspace: Workspace, codes: tuple[str, ...], pages: list[str], named: frozenset[str]) -> Survey:
    """With the workspace's buffers. Those of `pages` that are `named` are checked even if they are in no book."""
    parallel = len(pages) > _WORTH_WORKERS and not workspace.files.buffers
    job = partial(read_batch, workspace.bounds, partial(_job, codes, named), reader=None if parallel else workspace)
    batches = [pages[at : at + _BATCH] for at in range(0, len(pages), _BATCH)]
    listener, data, failed = workspace.index.listener, [], []
    with Pool() as pool:
        for done in pool.run(job, batches, parallel):
            data.append(done.result.data)
            failed += done.failed
            listener.progress(Progress(_STAGE, min(len(pages), len(data) * _BATCH), len(pages)))
    listener.idle()
    return _survey(data, failed, codes)


def _job(codes: tuple[str, ...], named: frozenset[str], reader: Reader, batch: list[str]) -> Output:
    pages = [path for path in batch if path in named or reader.kind(path)]
    found = [finding for path in pages for finding in findings(reader, path, codes)]
    lines = [[len(pages), _sourced(reader, pages)], *(found[at : at + _LINE] for at in range(0, len(found), _LINE))]
    return Output(data=b"\n".join(map(_dumped, lines)))


def _sourced(reader: Reader, pages: list[str]) -> dict[str, bool]:
    """For each book of these pages, whether one of their origins exists."""
    books: dict[str, bool] = {}
    settled: tuple[str, ...] = ()
    for path in pages:
        found = reader.chain(path) if path.endswith(KEYWORDS_SUFFIX) and not path.startswith(settled) else None
        if found and found.origin:
            books[found.book] = reader.files.is_file(found.origin)
            settled = tuple(book.rstrip("/") + "/" for book, has in books.items() if has)
    return books


def _survey(data: list[bytes], failed: Collection[str], codes: tuple[str, ...]) -> Survey:
    found = [unreadable(path, "checking it failed or hung") for path in failed if "unreadable-file" in codes]
    pages, books = len(failed), dict[str, bool]()
    for batch in data:
        lines = map(_loaded, io.BytesIO(batch))
        count, sourced = next(lines)
        pages += count
        books |= {book: has or books.get(book, False) for book, has in sourced.items()}
        found += map(_finding, chain.from_iterable(lines))
    found.sort(key=attrgetter("location.path"))
    return Survey(found, pages, sorted(book for book, has in books.items() if not has))


def _dumped(line: object) -> bytes:
    try:
        return orjson.dumps(line, default=tuple)
    except orjson.JSONEncodeError:  # it holds a file name that is not UTF-8
        return json.dumps(line).encode()


def _loaded(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return json.loads(line)


def _finding(row: list[Any]) -> Finding:
    code, where, message, target, path, fix, related, excerpt, basis = row
    fix = fix and Fix(fix[0], fix[1], tuple([Change._make(it) for it in fix[2]]))
    related = tuple([Related(_location(at), text) for at, text in related])
    return Finding(code, _location(where), message, target, path, fix, related, Excerpt._make(excerpt), basis)


def _location(stored: list[Any]) -> Location:
    path, start, end = stored
    return Location(sys.intern(path), Point._make(start), Point._make(end))
