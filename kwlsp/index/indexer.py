"""Brings the store up to date with the disk: the one place that writes it."""

import logging
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.index import store, symbol_table
from kwlsp.index.pool import Pool
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, Stage, read_batch
from kwlsp.index.store import Reading
from kwlsp.pages.reader import Reader
from kwlsp.vfs.dependencies import AGAIN, Dependencies, rearranged, rewritten
from kwlsp.vfs.files import digest

_OVERHEAD = 2_000  # bytes that opening a file counts for
_SYMBOL_TABLE_EVERY = 9.0  # seconds
_NEARLY_DONE = 0.8  # from here on, the symbol_table that follows the stage is soon enough
_FEW_CHANGES = 50
_MANY_FILES = 15_000  # whose fingerprints take longer than a worker's start
_FINGERPRINTED_AT_ONCE = 2_000  # files

log = logging.getLogger(__name__)


class Progress(NamedTuple):
    stage: str
    done: int
    total: int


class Indexer(NamedTuple):
    db: store.Database
    reader: Reader
    pool: Pool
    progress: Callable[[Progress], None]
    failed: Callable[[str], None]
    awaited: bool  # by a person, unlike the background


def refresh(
    indexer: Indexer, stage: Stage, items: Callable[[], list[str]], changes: Collection[str] | None = None
) -> int:
    """Make the stage hold exactly `items()`, and count those read. If given, `changes` are all since the last time."""
    db, stored = indexer.db, store.stored_dependencies(indexer.db, stage.name)
    suspect = _suspicion(indexer.reader, changes)
    suspects = {batch: dependencies for batch, dependencies in stored.items() if suspect(dependencies)}
    compared = _compare(indexer, [*suspects.items()], stage)
    wanted = {_batch_id(stage, batch): batch for batch in _batches(items(), stage.batch)}
    total = sum(map(len, wanted.values()))
    dropped = [batch for batch in stored if batch not in wanted]
    kept = {batch: dependencies for batch, dependencies in suspects.items() if batch in wanted}
    outdated = {*rearranged(indexer.reader.files, kept), *compared()}  # these serve until they are read again
    for batch in stored.keys() - outdated:
        wanted.pop(batch, None)
    if unread := sum(map(len, wanted.values())):
        log.info("%s: read %d of %d files", stage.name, unread, total)
    searchable = stage.name in (KEYWORDS.name, DECLARATIONS.name)
    rebuilt_at = time.monotonic()
    for readings, share in _read(indexer, stage, list(wanted.values())):
        if dropped or readings:
            with store.transaction(db):
                store.replace(db, stage.name, [*dropped, *outdated.intersection(readings)], readings)
                if searchable:
                    db.execute("UPDATE state SET symbol_table_outdated = 1")
            dropped = []
        if searchable and share < _NEARLY_DONE and time.monotonic() > rebuilt_at + _SYMBOL_TABLE_EVERY:
            update_symbol_table(db)
            rebuilt_at = time.monotonic()
    return unread


def update_symbol_table(db: store.Database) -> None:
    if db.execute("SELECT symbol_table_outdated FROM state").fetchone()[0]:
        with store.transaction(db):
            symbol_table.rebuild(db)


def _compare(indexer: Indexer, suspects: list[tuple[int, Dependencies]], stage: Stage) -> Callable[[], Iterable[int]]:
    """A function for the batches that are `rewritten`. Workers may start on them now, while this thread walks."""
    if not (indexer.awaited and (indexer.pool.has_started or len(suspects) * stage.batch >= _MANY_FILES)):
        return partial(rewritten, suspects)
    step = max(1, _FINGERPRINTED_AT_ONCE // stage.batch)
    finish = indexer.pool.share(rewritten, [suspects[at : at + step] for at in range(0, len(suspects), step)])
    return lambda: chain.from_iterable(finish())


def _read(indexer: Indexer, stage: Stage, batches: list[list[str]]) -> Iterator[tuple[dict[int, Reading], float]]:
    """The readings, in groups that are each worth a transaction. Each with the share done; at least one."""
    reader, total, done = indexer.reader, sum(map(len, batches)), 0
    parallel = not _is_small(reader, stage, batches)
    job = partial(read_batch, reader.bounds, stage.job, reader=None if parallel else reader)
    readings: dict[int, Reading] = {}
    stored = time.monotonic()
    if batches:
        indexer.progress(Progress(stage.step or stage.name, 0, total))
    for batch, reading, failed in indexer.pool.run(job, batches, parallel):
        for path in failed:
            indexer.failed(path)
            reading = reading._replace(dependencies=reading.dependencies._replace(files_fingerprint=AGAIN))
        readings[_batch_id(stage, batch)] = reading
        done += len(batch)
        if done < total:
            indexer.progress(Progress(stage.step or stage.name, done, total))
            if time.monotonic() > stored + stage.interval:
                yield readings, done / total
                readings, stored = {}, time.monotonic()
    yield readings, 1.0


def _batches(items: list[str], average: int) -> Iterator[list[str]]:
    """Cut where a path's own hash says so: a new file then changes one batch, not all that follow it."""
    checksums = map(zlib.crc32, store.encoded("\0".join(items)).split(b"\0"))
    ends = [end for end, checksum in enumerate(checksums, 1) if not checksum % average]
    for start, end in pairwise([0, *ends, len(items)]):
        stretch = items[start:end]
        yield from (stretch[at : at + 3 * average] for at in range(0, len(stretch), 3 * average))


def _batch_id(stage: Stage, batch: list[str]) -> int:
    return digest("\0".join([stage.name, stage.variant, *batch]))


def _suspicion(reader: Reader, changes: Collection[str] | None) -> Callable[[Dependencies], bool]:
    """Whether a batch may have touched a changed path, something below one, or the listing above one."""
    if changes is None or len(changes) > _FEW_CHANGES:
        return lambda _: True
    named = reader.files.with_aliases(changes)
    needles = {store.encoded(needle) for path in named for needle in (path, paths.parent(path) + "/\0")}
    return lambda it: any(map((zlib.decompress(it.files) + zlib.decompress(it.asked)).__contains__, needles))


def _is_small(reader: Reader, stage: Stage, batches: list[list[str]]) -> bool:
    size = 0
    for batch in batches:
        size += sum(reader.files.size(path) + _OVERHEAD for path in batch)
        if size > stage.small:
            return False
    return True
