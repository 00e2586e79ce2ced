"""Brings one stage up to date with the disk, by reading again the batches whose dependencies have changed."""

import logging
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.index import store, symbol_builder
from kwlsp.index.batches import PackedOutput, replace_batches
from kwlsp.index.pool import Pool
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, Stage, read_batch
from kwlsp.pages.reader import Reader
from kwlsp.vfs.dependencies import INVALID, Dependencies, with_changed_files, with_changed_listings
from kwlsp.vfs.disk import digest

_BYTES_PER_FILE = 2_000  # Opening a file takes as long as reading this much.
_FEW_CHANGES = 50  # With more, comparing every fingerprint is quicker than searching the dependencies for each.
_MANY_FILES = 15_000  # Comparing this many fingerprints takes longer than starting a worker.
_MANY_SOURCES = 3_000
_SYMBOL_TABLE_SECONDS = 45.0  # A long stage makes what it has read searchable this often, which takes seconds.
_NEARLY_DONE = 0.8  # From here on, the symbol table that follows the stage comes soon enough.
_TIME_SLICE_SECONDS = 0.5  # A fill is not preempted sooner, so it ends even while files keep changing.
_SEARCHABLE = KEYWORDS.name, DECLARATIONS.name

log = logging.getLogger(__name__)


class Progress(NamedTuple):
    stage: str
    done: int
    total: int


class Indexer(NamedTuple):
    """What `refresh` works with."""

    db: store.Database
    reader: Reader
    pool: Pool
    progress: Callable[[Progress], None]
    failed: Callable[[str], None]
    in_background: bool


class Preemption(NamedTuple):
    """Lets a file that was just changed go before the rest of a long fill."""

    read_first: Collection[str]
    has_newer_changes: Callable[[], bool]
    cost: float = 0.0  # The last changes took this many seconds to apply, and the fill gets as long for itself.

    def is_due(self, seconds_run: float) -> bool:
        return seconds_run >= max(_TIME_SLICE_SECONDS, self.cost) and self.has_newer_changes()


class PreemptedError(Exception):
    """The fill has stored what it had read, and stopped for newer changes."""


def refresh(
    indexer: Indexer,
    stage: Stage,
    items: Callable[[], list[str]],
    changes: Collection[str] | None = None,
    preemption: Preemption | None = None,
) -> int:
    """Make the stage hold exactly the files `items()`, and return how many of them had to be read.

    `changes` are all the paths that have changed since the last refresh, or None if they are not known.
    """
    stored = store.stored_dependencies(indexer.db, stage.name)
    suspects = _suspects(indexer.reader, stored, changes)
    compare_files = _start_comparing(indexer, stage, suspects)
    wanted = {_batch_id(stage, batch): batch for batch in _batches(items(), stage.batch)}
    outdated = {*with_changed_listings(indexer.reader.files, suspects), *compare_files()}
    unread = [batch for batch_id, batch in wanted.items() if batch_id in outdated or batch_id not in stored]
    run = _StageRun(indexer, stage, unread, obsolete=[batch_id for batch_id in stored if batch_id not in wanted])
    if unread:
        log.info("%s: read %d of %d files", stage.name, run.total, sum(map(len, wanted.values())))
    if preemption and 0 < len(preemption.read_first) <= _FEW_CHANGES:
        urgent = set(preemption.read_first)
        run.read([batch for batch in unread if not urgent.isdisjoint(batch)])
        unread = [batch for batch in unread if urgent.isdisjoint(batch)]
    run.read(unread, preemption)
    return run.total


def update_symbol_table(indexer: Indexer) -> None:
    db, root = indexer.db, indexer.reader.root
    if not db.execute("SELECT symbol_table_outdated FROM state").fetchone()[0]:
        return
    (sources,) = db.execute("SELECT count(*) FROM sources").fetchone()
    if indexer.in_background and db.path != store.MEMORY and sources > _MANY_SOURCES:
        # Sorting so many names holds the GIL for long enough to delay a hover.
        indexer.pool.submit(partial(symbol_builder.rebuild_in, db.path, root))()
        indexer.pool.release()
    else:
        symbol_builder.rebuild(db, root)


class _StageRun:
    """Reads batches and stores them now and then. An outdated batch stays in the store until it is replaced."""

    def __init__(self, indexer: Indexer, stage: Stage, unread: list[list[str]], obsolete: list[int]) -> None:
        self.total = sum(map(len, unread))
        self._indexer = indexer
        self._stage = stage
        self._obsolete = obsolete
        self._outputs: dict[int, PackedOutput] = {}
        self._done = 0
        if unread:
            indexer.progress(Progress(stage.label, 0, self.total))

    def read(self, batches: list[list[str]], preemption: Preemption | None = None) -> None:
        indexer, stage = self._indexer, self._stage
        parallel = not _is_small(indexer.reader, stage, batches)
        job = partial(read_batch, indexer.reader.bounds, stage.job, reader=None if parallel else indexer.reader)
        started_at = stored_at = searchable_at = time.monotonic()
        for batch, output, failed in indexer.pool.run(job, batches, parallel):
            self._add(batch, output, failed)
            if self._done == self.total:
                continue  # The caller reports the end, once the names can be searched.
            indexer.progress(Progress(stage.label, self._done, self.total))
            if preemption and preemption.is_due(time.monotonic() - started_at):
                self._store()
                raise PreemptedError
            if time.monotonic() > stored_at + stage.interval:
                self._store()
                is_due = time.monotonic() > searchable_at + _SYMBOL_TABLE_SECONDS
                if is_due and indexer.in_background and self._done < _NEARLY_DONE * self.total:
                    update_symbol_table(indexer)
                    searchable_at = time.monotonic()
                stored_at = time.monotonic()
        if stage.name in _SEARCHABLE:
            indexer.pool.release()  # The symbol table, which is built next, takes as much memory as the workers.
        self._store()

    def _add(self, batch: list[str], output: PackedOutput, failed: list[str]) -> None:
        for path in failed:
            self._indexer.failed(path)
        if failed:
            output = output._replace(dependencies=output.dependencies._replace(files_fingerprint=INVALID))
        self._outputs[_batch_id(self._stage, batch)] = output
        self._done += len(batch)

    def _store(self) -> None:
        db = self._indexer.db
        if self._obsolete or self._outputs:
            with store.transaction(db):
                replace_batches(db, self._stage.name, self._obsolete, self._outputs)
                if self._stage.name in _SEARCHABLE:
                    db.execute("UPDATE state SET symbol_table_outdated = 1")
            self._obsolete, self._outputs = [], {}


def _suspects(
    reader: Reader, stored: dict[int, Dependencies], changes: Collection[str] | None
) -> dict[int, Dependencies]:
    """Return the batches that may have touched a changed path, something below one, or the listing above one."""
    if changes is None or len(changes) > _FEW_CHANGES:
        return stored
    changed = reader.files.with_aliases(changes)
    listings = {paths.parent(path) + "/\0" for path in changed}  # This is how `pack` ends a listing's entry.
    needles = [store.encoded(needle) for needle in changed | listings]
    suspects = {}
    for batch_id, dependencies in stored.items():
        touched = zlib.decompress(dependencies.files) + zlib.decompress(dependencies.asked)
        if any(needle in touched for needle in needles):
            suspects[batch_id] = dependencies
    return suspects


def _start_comparing(indexer: Indexer, stage: Stage, suspects: dict[int, Dependencies]) -> Callable[[], list[int]]:
    """Return a function that gives the batches with a changed file.

    On the command line a worker compares most of the files while this process walks. A warm `check` does little else.
    """
    batches = list(suspects.items())
    if indexer.in_background or len(batches) * stage.batch < _MANY_FILES:
        return partial(with_changed_files, batches)
    own_share = len(batches) // 3  # The walk takes about half as long as comparing all the files.
    from_worker = indexer.pool.submit(partial(with_changed_files, batches[own_share:]))
    return lambda: with_changed_files(batches[:own_share]) + from_worker()


def _batches(items: list[str], average: int) -> Iterator[list[str]]:
    """Cut where a path's own hash says so: a new file then changes one batch, and not all that follow it."""
    ends = [end for end, item in enumerate(items, 1) if zlib.crc32(store.encoded(item)) % average == 0]
    longest = 3 * average
    for start, end in pairwise([0, *ends, len(items)]):
        for first in range(start, end, longest):
            yield items[first : min(first + longest, end)]


def _batch_id(stage: Stage, batch: list[str]) -> int:
    return digest("\0".join([stage.name, stage.variant, *batch]))


def _is_small(reader: Reader, stage: Stage, batches: list[list[str]]) -> bool:
    size = 0
    for batch in batches:
        size += sum(reader.files.size(path) + _BYTES_PER_FILE for path in batch)
        if size > stage.small:
            return False
    return True
