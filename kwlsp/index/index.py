"""The index's life: filled on demand for the command line, or kept fresh in the background for the server."""

import contextlib
import gc
import logging
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from kwlsp.base import paths
from kwlsp.book.pages import KEYWORDS_SUFFIX
from kwlsp.index import store
from kwlsp.index.background import Background
from kwlsp.index.cache import DAMAGE, Cache
from kwlsp.index.indexer import Indexer, Progress, refresh, update_symbol_table
from kwlsp.index.pool import Pool, PoolClosedError
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, LINKS, ROUGH_KEYWORDS, TEMPLATE_WORDS, Stage
from kwlsp.pages.reader import Reader, is_markdown
from kwlsp.vfs.tree import Tree, walk, walking
from kwlsp.vfs.watcher import Changes, Watcher

T = TypeVar("T")

_STAGES = [KEYWORDS, DECLARATIONS, LINKS]
# Names can be searched long before every origin has been read to tell which are template words.
# The rough stage guesses some origins, so the declarations are looked over again.
_AFTER_ROUGH = [DECLARATIONS, TEMPLATE_WORDS, DECLARATIONS, LINKS]
_SMALL = 1_000  # files
_LARGE = 5_000
_MOMENT = 2.0  # seconds

log = logging.getLogger(__name__)


@dataclass
class Listener:
    """Called from whichever thread is indexing."""

    progress: Callable[[Progress], None] = lambda _: None
    idle: Callable[[], None] = lambda: None
    problem: Callable[[str], None] = log.warning
    busy: Callable[[], None] = lambda: None  # the background starts on the whole workspace
    changed: Callable[[Changes], None] = lambda _: None


class Index:
    def __init__(self, beside: Reader, exclude: tuple[str, ...], listener: Listener) -> None:
        bounds = beside.bounds
        self.generation = 0  # moves whenever an answer that was worked out before may no longer hold
        self.listener = listener
        self.skipped: set[str] = set()  # the files that a job failed on
        self._bounds = bounds
        self._exclude = exclude
        self._reader = Reader(bounds, beside.files)  # its own, so that buffers never visibility the database
        self._full: set[str] = set()
        self._tree: Tree | None = None
        self._walking = threading.Lock()
        self._writing = threading.RLock()
        self._pool: Pool | None = None
        self._background: Background | None = None
        self._rebuild = False
        self._closed = False
        self._watcher = Watcher(bounds.root, lambda changes: self.listener.changed(changes))
        self._verified = False
        self._worth_waiting = True

    @cached_property
    def cache(self) -> Cache:
        return Cache((self._bounds, self._exclude), lambda message: self.listener.problem(message))

    @property
    def tree(self) -> Tree:
        """The latest walk. The first caller waits for one, which takes a fraction of a second."""
        if self._tree is None:
            with self._walking:
                if self._tree is None:
                    self._tree = walk(self._reader.files, self._bounds.root, self._exclude)
        return self._tree

    def has_book(self) -> bool:
        """It walks only as far as the first keyword file."""
        folders = walking(self._reader.files, self._bounds.root, self._exclude)
        return any(name.endswith(KEYWORDS_SUFFIX) for _, names in folders for name in names)

    def is_full(self, stage: Stage) -> bool:
        return stage.name in self._full

    def need(self, *stages: Stage) -> None:
        """Finish these stages, unless the background is at it: no request waits for the index."""
        if self._background is None and not all(map(self.is_full, stages)):
            self._refresh([stage for stage in _STAGES if stage is KEYWORDS or stage in stages], ())

    @property
    def is_behind(self) -> bool:
        """Whether the background has changes that it has not stored yet."""
        return self._background is not None and self._background.is_behind

    def is_current(self, stage: Stage) -> bool:
        """Whether a stage holds every change that is more than a moment old."""
        return self.is_full(stage) and self._watcher.is_listening and not self.is_behind and not self.skipped

    def settle(self) -> None:
        """A small workspace is indexed in a moment, and a whole answer then beats a partial one now."""
        if self._background and self.tree.size <= _SMALL:
            # After one wait in vain there is no other until it has caught up.
            self._worth_waiting = self._background.wait(_MOMENT if self._worth_waiting else 0)

    def ask(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Run a query, if need be again after replacing a damaged store."""
        edition = self.cache.edition
        try:
            return self._read(query)
        except DAMAGE as error:
            full = [stage for stage in _STAGES if self.is_full(stage)]
            self._recover(error, edition)
            self.changed(None)
            self.need(*full)
            return self._read(query)

    @contextlib.contextmanager
    def snapshot(self, stage: Stage) -> Iterator[None]:
        """The queries inside see one state of the store, and do not each lock its file. They `need` no other stage."""
        self.need(stage)
        db = self.cache.reader
        with db.lock:
            try:
                with contextlib.suppress(*DAMAGE):  # `ask` deals with that
                    if self.cache.path:  # in memory the writer shares this connection, and the lock holds it off
                        db.execute("BEGIN")
                yield
            finally:
                with contextlib.suppress(*DAMAGE):
                    db.rollback()

    def results(self, stage: Stage, items: Callable[[], list[str]]) -> list[bytes]:
        """The `data` of each batch of a caller's own stage, worked out again only where a file has changed."""
        reader = self._reader if self._background is None else Reader(self._bounds)

        def work(indexer: Indexer) -> list[bytes]:
            with self.cache.turn(stage.name, lambda: self._closed):
                refresh(indexer._replace(reader=reader), stage, items)
                rows = indexer.db.execute("SELECT data FROM batches WHERE stage = ?", (stage.name,))
                return [data for (data,) in rows]

        return self._write(work)

    def start(self) -> None:
        """From now on a background thread does the indexing."""
        log.info("the index of %s is in %s", self._bounds.root, self.cache.path or "memory")
        self._background = Background(self._catch_up, self._gave_up)
        self._background.start()

    def changed(self, changes: Iterable[str] | None) -> None:
        """These paths were created, changed or deleted; None if unknown."""
        self.generation += 1
        if self._background:
            self._background.changed(changes)
        else:
            self._full.clear()
            self._tree = None
            self._reader.new_revision()

    def rebuild(self) -> None:
        self._rebuild = True
        self.changed(None)

    def close(self) -> None:
        self._closed = True
        self._watcher.close()
        if pool := self._pool:
            pool.close()
        if self._background:
            self._background.close()
        elif "cache" in vars(self):
            self.cache.close()

    def _read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        db = self.cache.reader
        with db.lock:
            return query(db)

    def _catch_up(self, changes: set[str] | None) -> None:
        try:
            if self._rebuild or not self._full:
                self.listener.busy()
            self._walk()
            self._refresh(_STAGES, changes)
            if (new := self._watch()) is not None:
                self.changed(new or None)
        finally:
            self._reader.new_revision()  # frees the fingerprints
            _release_memory()
            self.listener.idle()
        if not self._verified:
            self._verified = True
            self._write(_verify)
            gc.collect()  # also empties Python's free lists, which pin what the first fill has freed
            _release_memory()
            if not self._full:
                self.changed(None)

    def _gave_up(self, error: Exception) -> None:
        self._full.clear()
        if self._tree:
            self._watcher.cover(self._tree.folders, self._tree.size)
        self.listener.problem(f"Indexing failed: {error}. The next change on disk starts it again.")

    def _walk(self) -> None:
        with self._walking:
            self._reader.new_revision()
            self._tree = walk(self._reader.files, self._bounds.root, self._exclude)
        self.generation += 1

    def _watch(self) -> set[str] | None:
        """The root's folders, and those of the origins outside it."""
        root, folders = self._bounds.root, self.tree.folders
        origins = self.ask(store.origins) if self._reader.top != root else []
        outside = {paths.parent(origin) for origin in origins if not paths.within(origin, root)}
        return self._watcher.cover({*folders, *outside}, self.tree.size)

    def _listen(self, changes: Collection[str] | None) -> Collection[str] | None:
        """Watch the tree. What came into a folder between its walk and its watch was reported by nobody."""
        if (new := self._watch()) is None:
            return changes
        self._walk()
        return None if changes is None else {*changes, *new}

    def _refresh(self, stages: list[Stage], changes: Collection[str] | None) -> None:
        def work(indexer: Indexer) -> None:
            if self._rebuild:
                self._full.clear()
                store.clear(indexer.db)
                self._rebuild = False
            unfilled = {stage.name for stage in stages} - self._full
            hurried = self._background and KEYWORDS.name in unfilled and self.tree.size > _LARGE
            if rough := hurried and store.is_empty(indexer.db, KEYWORDS.name):
                # Before the watch: on Linux that hears each file being opened, which would take a sixth of the time.
                self._fill(indexer, ROUGH_KEYWORDS, None, first=True)
            known = self._listen(changes) if self._background else changes
            for stage in _AFTER_ROUGH if rough else stages:
                if stage is DECLARATIONS and rough and self.is_full(stage):
                    self._fill(indexer, stage, (), first=True)  # only the new origins: the watch reports the rest
                elif stage.name in unfilled:
                    self._fill(indexer, stage, None, first=True)
                elif known is None or known:
                    self._fill(indexer, stage, known, first=False)

        self._write(work)

    def _fill(self, indexer: Indexer, stage: Stage, changes: Collection[str] | None, first: bool) -> None:
        with self.cache.turn(stage.name, lambda: self._closed):
            read = refresh(indexer, stage, partial(self._items, indexer.db, stage), changes)
        if stage is not KEYWORDS or first:
            update_symbol_table(indexer.db)
        self._full.add(stage.name)
        self.generation += 1
        if read:
            indexer.progress(Progress(stage.step or stage.name, read, read))

    def _write(self, work: Callable[[Indexer], T]) -> T:
        """Run `work` with the one writing connection and a pool, from the start again if the store fails."""
        progress, awaited = self.listener.progress, self._background is None
        with self._writing, Pool() as self._pool:
            try:
                while True:
                    edition, db = self.cache.edition, self.cache.writer
                    if self._closed:
                        raise PoolClosedError
                    try:
                        self.cache.check_present()
                        result = work(Indexer(db, self._reader, self._pool, progress, self._failed, awaited))
                        with db.lock:
                            db.execute("PRAGMA wal_checkpoint")
                        return result
                    except (OSError, *DAMAGE) as error:
                        if self.cache.path is None and edition == self.cache.edition:
                            raise
                        self._recover(error, edition)
            finally:
                if awaited:
                    self.listener.idle()

    def _recover(self, error: Exception, edition: int) -> None:
        self._full.clear()
        self.cache.recover(error, edition)

    def _failed(self, path: str) -> None:
        if path not in self.skipped:
            self.skipped.add(path)
            self.listener.problem(f"{paths.relative(path, self._bounds.root)} was skipped: reading it failed or hung.")

    def _items(self, db: sqlite3.Connection, stage: Stage) -> list[str]:
        if stage is DECLARATIONS:
            return store.origins(db)
        if stage.name == KEYWORDS.name:
            return self.tree.files(KEYWORDS_SUFFIX)
        return [*filter(is_markdown, self.tree.files(""))] if db.execute("SELECT 1 FROM members").fetchone() else []


def _verify(indexer: Indexer) -> None:
    """Damage in the middle of the file may otherwise pass for data."""
    if indexer.db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it is corrupt")
    indexer.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # else the log keeps the size of the last transaction


def _release_memory() -> None:
    """glibc keeps what indexing has freed, some 40 MB on a large book, unless it is asked."""
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
