"""Brings one stage up to date with the disk, by reading the files that are new or have changed."""

import logging
import pickle
import time
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.batching import batched
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.memory import release_memory
from kwlsp.index import store
from kwlsp.index.pool import Pool
from kwlsp.index.stages import Provenance, Stage, read_files
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import Files

WORTH_WORKERS = 1_000_000  # Fewer bytes than this are read before the workers would have started.

_BYTES_PER_FILE = 2_000  # Opening a file takes as long as reading this much.
_STORE_SECONDS = 2.0  # Each transaction writes much the same pages of the tables' indexes again.
_CHECKPOINT_FILES = 200

log = logging.getLogger(__name__)


class Progress(NamedTuple):
    stage: str
    done: int
    total: int


class Indexer(NamedTuple):
    """What is needed to read files and store the results."""

    db: store.Database
    reader: Reader
    pool: Pool
    progress: Callable[[Progress], None]
    failed: Callable[[str], None]
    folders: set[str]  # It collects the folders that were looked into, each with a final `/`.


def refresh(
    indexer: Indexer, stage: Stage, wanted: list[str], changes: Collection[str] | None, meanwhile: Callable[[], None]
) -> int:
    """Make the stage hold exactly the `wanted` files, and return how many of them had to be read.

    `changes` are all the paths that have changed since the last refresh, or None if they are not known.
    """
    stored, current = _compare(indexer, stage, changes)
    indexer.folders.update(indexer.reader.files.listed())
    unread = [path for path in wanted if path not in current]
    if gone := stored.difference(wanted):
        store.replace_files(indexer.db, stage.name, list(map(store.file_id, gone)))
    del stored, current
    if unread:
        log.info("%s: read %d of %d files", stage.name, len(unread), len(wanted))
        read(indexer, stage, unread, is_larger(indexer.reader.files, unread, WORTH_WORKERS), meanwhile)
    return len(unread)


def read(
    indexer: Indexer, stage: Stage, files: list[str], parallel: bool, meanwhile: Callable[[], None] = lambda: None
) -> None:
    """Read files and store their rows. The caller reports the end, once the names can be searched."""
    job = partial(read_files, indexer.reader.bounds, stage, reader=None if parallel else indexer.reader)
    indexer.progress(Progress(stage.name, 0, len(files)))
    done, stored_at = 0, time.monotonic()
    unstored: list[str] = []
    pickles: list[bytes] = []
    batches = list(batched(files, stage.batch))
    for batch, (pickled, folders), failed in indexer.pool.run(job, batches, parallel, meanwhile):
        done += len(batch)
        unstored += batch
        pickles += [pickled, *(_unread_row(stage, path) for path in failed)]
        indexer.folders.update(folders)
        for path in failed:
            indexer.failed(path)
        # The transactions shrink towards the end, because the workers are idle during the last one.
        if len(unstored) >= len(files) - done or time.monotonic() > stored_at + _STORE_SECONDS:
            store.replace_files(indexer.db, stage.name, list(map(store.file_id, unstored)), map(pickle.loads, pickles))
            unstored, pickles, stored_at = [], [], time.monotonic()
            release_memory()
        if done < len(files):
            indexer.progress(Progress(stage.name, done, len(files)))


def is_larger(files: Files, batch: Iterable[str], limit: int) -> bool:
    for path in batch:
        limit -= files.size(path) + _BYTES_PER_FILE
        if limit < 0:
            return True
    return False


def _compare(indexer: Indexer, stage: Stage, changes: Collection[str] | None) -> tuple[set[str], set[str]]:
    """Return the files that the stage has stored, and those of them that are unchanged."""
    files, stored, current = indexer.reader.files, set(), set()
    may_have_changed = _below(files.with_aliases(changes)) if changes is not None else lambda _: True
    rows = indexer.db.execute("SELECT path, fingerprint, asked, answers FROM files WHERE stage = ?", (stage.name,))
    for part in with_checkpoints(batched(rows, _CHECKPOINT_FILES)):
        for row in part:
            path, known = store.decoded(row[0]), Provenance(row[1], row[2], row[3])
            stored.add(path)
            if known.has_same_answers(files) and (not may_have_changed(path) or known.has_same_bytes(files, path)):
                current.add(path)
    return stored, current


def _unread_row(stage: Stage, path: str) -> bytes:
    """No file has this fingerprint, so the file is tried again at its next change and at the next start."""
    return pickle.dumps({"files": [(stage.name, store.file_id(path), store.encoded(path), *Provenance(-1, b"", 0))]})


def _below(changed: set[str]) -> Callable[[str], bool]:
    """Return a test for the paths that are one of `changed`, or lie in one."""
    is_in_changed = cache(lambda folder: not changed.isdisjoint([folder, *paths.ancestors(folder, "/")]))
    return lambda path: path in changed or is_in_changed(paths.parent(path))
