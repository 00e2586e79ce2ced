"""Checks many pages in worker processes. The results for a whole book are cached."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.batching import batched
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, PAGE_NAMES
from kwlsp.diagnostics.engine import findings_by_page
from kwlsp.diagnostics.rules import unreadable_file
from kwlsp.diagnostics.serialization import CheckedBatch, Chunk, PackedFindings, dump_batch, load_batch, pack_page
from kwlsp.index.batches import BatchJob, read_batch
from kwlsp.index.indexer import Progress
from kwlsp.index.pool import Pool
from kwlsp.pages.reader import Reader
from kwlsp.workspace.workspace import Workspace

_STAGE = "findings"
_SUFFIXES = KEYWORDS_SUFFIX, DOCS_SUFFIX
_PAGES_PER_BATCH = 256
_WORTH_WORKERS = 1500  # Fewer pages than this are checked before the workers would have started.
_AVERAGE_PAGE_BYTES = 9_000


class CheckResult(NamedTuple):
    findings: PackedFindings
    page_count: int
    sourceless: list[str]  # No origin of any page of these books exists.


def all_pages(workspace: Workspace) -> list[str]:
    """The files that are named like pages. Only checking an `index.md` shows whether it is in a book."""
    by_folder_name = defaultdict[str, list[tuple[str, str]]](list)
    for folder, names in workspace.index.tree.folders.items():
        prefix = folder.rstrip("/") + "/"
        pages = [(name, prefix + name) for name in names if name.endswith(_SUFFIXES) or name in PAGE_NAMES]
        by_folder_name[paths.name(folder)] += pages
    # Folders of one name are mixed, so that a page about a page follows its subject, which is then read once.
    return [path for pages in by_folder_name.values() for _, path in sorted(pages, key=itemgetter(0))]


def check_book(workspace: Workspace, codes: tuple[str, ...], cached_as: str = _STAGE) -> CheckResult:
    """Check every page as it is on disk. Any thread may call this. Each name in the cache holds one set of codes."""
    pages = cache(partial(all_pages, workspace))
    variant = str(codes)
    job = BatchJob(
        cached_as,
        partial(_check_batch, codes, frozenset()),
        _PAGES_PER_BATCH,
        variant,
        worth_workers=_WORTH_WORKERS * _AVERAGE_PAGE_BYTES,
    )
    data = workspace.index.results(job, pages)
    return _merged(data, workspace.index.skipped.intersection(pages()), codes)


def check_pages(workspace: Workspace, codes: tuple[str, ...], pages: list[str], named: frozenset[str]) -> CheckResult:
    """Check pages as they are in the workspace's buffers. A `named` file is checked even if it is in no book."""
    parallel = len(pages) > _WORTH_WORKERS and not workspace.files.buffers
    job = partial(
        read_batch, workspace.bounds, partial(_check_batch, codes, named), reader=None if parallel else workspace
    )
    batches = list(batched(pages, _PAGES_PER_BATCH))
    listener, data, failed = workspace.index.listener, [], []
    with Pool() as pool:
        for done in pool.run(job, batches, parallel):
            data.append(done.result.data)
            failed += done.failed
            listener.progress(Progress(_STAGE, min(len(pages), len(data) * _PAGES_PER_BATCH), len(pages)))
    listener.idle()
    return _merged(data, failed, codes)


def _check_batch(codes: tuple[str, ...], named: frozenset[str], reader: Reader, batch: list[str]) -> bytes:
    pages = [path for path in batch if path in named or reader.kind(path)]
    chunks: list[Chunk] = []
    for path, findings in findings_by_page(reader, pages, codes):
        chunks += pack_page(path, findings)
        if draft := reader.files.buffers.get(path):
            draft.forget()  # No cache limits what is parsed from the drafts of a dry run.
    return dump_batch(CheckedBatch(chunks, len(pages), _has_sources(reader, pages)))


def _has_sources(reader: Reader, pages: list[str]) -> dict[str, bool]:
    """For each book of these pages, whether one of their origins exists."""
    books: dict[str, bool] = {}
    for path in pages:
        is_settled = any(exists and paths.within(path, book) for book, exists in books.items())
        if is_settled or not path.endswith(KEYWORDS_SUFFIX):
            continue
        chain = reader.chain(path)
        if chain and chain.origin:
            books[chain.book] = reader.files.is_file(chain.origin)
    return books


def _merged(batches: list[bytes], failed: Collection[str], codes: tuple[str, ...]) -> CheckResult:
    chunks: list[Chunk] = []
    for path in failed:
        chunks += pack_page(path, unreadable_file.failure(path, "checking it failed or hung", codes))
    page_count, books = len(failed), dict[str, bool]()
    for batch in map(load_batch, batches):
        chunks += batch.chunks
        page_count += batch.page_count
        for book, exists in batch.has_sources.items():
            books[book] = exists or books.get(book, False)
    sourceless = sorted(book for book, exists in books.items() if not exists)
    return CheckResult(PackedFindings(chunks), page_count, sourceless)
