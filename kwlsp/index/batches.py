"""Caches the results of work that looks at many files, such as the findings of a page.

The work runs on batches of files. A batch's result is stored with its dependencies: every file and folder that it
looked at, missing ones too. When one of them changes, the batch runs again.
"""

import logging
import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from kwlsp.index import store
from kwlsp.index.indexer import WORTH_WORKERS, Indexer, Progress, is_larger
from kwlsp.index.stages import worker_reader
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.vfs.dependencies import INVALID, Dependencies, dependencies_of, with_changed_files, with_changed_listings
from kwlsp.vfs.disk import digest

Work = Callable[[Reader, list[str]], bytes]

_MANY_FILES = 15_000  # Comparing this many fingerprints takes longer than starting a worker.
_STORE_SECONDS = 2.0

log = logging.getLogger(__name__)


class BatchJob(NamedTuple):
    name: str
    work: Work  # It is sent to a worker, so it must pickle.
    batch: int  # A batch has this many files on average.
    variant: str = ""  # The results depend on this besides the files.
    worth_workers: int = WORTH_WORKERS  # bytes


class BatchResult(NamedTuple):
    dependencies: Dependencies
    data: bytes


def read_batch(bounds: Bounds, work: Work, batch: list[str], reader: Reader | None = None) -> BatchResult:
    """Do the work, and record what it looked at. A worker passes no reader."""
    reader = reader or worker_reader(bounds)
    reader.new_revision()
    data = work(reader, batch)
    return BatchResult(dependencies_of(reader.files), data)


def results(indexer: Indexer, job: BatchJob, files: Callable[[], list[str]]) -> list[bytes]:
    """Return the result of each batch. Only the batches that are new or outdated are run."""
    db = indexer.db
    # In the order of storing, neighbours read the same folders.
    query = f"SELECT id, {', '.join(Dependencies._fields)} FROM batches WHERE job = ? ORDER BY rowid"
    stored = {row[0]: Dependencies._make(row[1:]) for row in db.execute(query, (job.name,))}
    compare_files = _start_comparing(indexer, job, list(stored.items()))
    wanted = {_batch_id(job, batch): batch for batch in _batches(files(), job.batch)}
    current = stored.keys() - {*with_changed_listings(indexer.reader.files, stored), *compare_files()}
    if obsolete := stored.keys() - (current & wanted.keys()):
        with store.transaction(db):
            db.executemany("DELETE FROM batches WHERE job = ? AND id = ?", ((job.name, batch) for batch in obsolete))
    if unread := [batch for batch_id, batch in wanted.items() if batch_id not in current]:
        log.info("%s: read %d of %d files", job.name, sum(map(len, unread)), sum(map(len, wanted.values())))
        _run(indexer, job, unread)
    return [data for (data,) in db.execute("SELECT data FROM batches WHERE job = ?", (job.name,))]


def _run(indexer: Indexer, job: BatchJob, batches: list[list[str]]) -> None:
    reader, parallel = indexer.reader, is_larger(indexer.reader.files, chain(*batches), job.worth_workers)
    work = partial(read_batch, reader.bounds, job.work, reader=None if parallel else reader)
    done, total, stored_at = 0, sum(map(len, batches)), time.monotonic()
    indexer.progress(Progress(job.name, 0, total))
    rows: list[tuple[object, ...]] = []
    for batch, (dependencies, data), failed in indexer.pool.run(work, batches, parallel):
        for path in failed:
            indexer.failed(path)
            dependencies = dependencies._replace(files_fingerprint=INVALID)
        rows.append((job.name, _batch_id(job, batch), *dependencies, data))
        done += len(batch)
        if done == total or time.monotonic() > stored_at + _STORE_SECONDS:
            with store.transaction(indexer.db):
                store.insert(indexer.db, "batches", rows)
            rows, stored_at = [], time.monotonic()
        indexer.progress(Progress(job.name, done, total))


def _start_comparing(
    indexer: Indexer, job: BatchJob, batches: list[tuple[int, Dependencies]]
) -> Callable[[], list[int]]:
    """Return a function that gives the batches with a changed file.

    A worker compares most of the files while this process walks. A warm `check` does little else.
    """
    if len(batches) * job.batch < _MANY_FILES:
        return partial(with_changed_files, batches)
    own_share = len(batches) // 3  # The walk takes about half as long as comparing all the files.
    from_worker = indexer.pool.submit(partial(with_changed_files, batches[own_share:]))
    return lambda: with_changed_files(batches[:own_share]) + from_worker.result()


def _batches(files: list[str], average: int) -> Iterator[list[str]]:
    """Cut where a path's own hash says so: a new file then changes one batch, and not all that follow it."""
    ends = [end for end, path in enumerate(files, 1) if zlib.crc32(store.encoded(path)) % average == 0]
    longest = 3 * average
    for start, end in pairwise([0, *ends, len(files)]):
        for first in range(start, end, longest):
            yield files[first : min(first + longest, end)]


def _batch_id(job: BatchJob, batch: list[str]) -> int:
    return digest("\0".join([job.name, job.variant, *batch]))
