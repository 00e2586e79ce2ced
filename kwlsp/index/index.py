"""The index's life: filled on demand for the command line, or kept fresh in the background for the server."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from kwlsp import paths
from kwlsp.index import store
from kwlsp.index.cache import DAMAGE, Cache
from kwlsp.index.indexer import Indexer, Progress, refresh, update_catalog
from kwlsp.index.pool import Pool, PoolClosedError
from kwlsp.index.reader import MARKDOWN, Bounds, Reader
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, LINKS, Stage
from kwlsp.index.tree import Tree, walk
from kwlsp.index.watcher import Changes, Watcher

T = TypeVar("T")

_STAGES = [KEYWORDS, DECLARATIONS, LINKS]
_SMALL = 1_000  # files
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
    def __init__(self, bounds: Bounds, exclude: tuple[str, ...], listener: Listener) -> None:
        self.generation = 0  # moves whenever an answer that was worked out before may no longer hold
        self.listener = listener
        self.skipped: set[str] = set()  # the files that a job failed on
        self._bounds = bounds
        self._exclude = exclude
        self._reader = Reader(bounds)  # its own, so that buffers never reach the database
        self._full: set[str] = set()
        self._tree: Tree | None = None
        self._walking = threading.Lock()
        self._writing = threading.RLock()
        self._pool: Pool | None = None
        self._thread: threading.Thread | None = None
        self._wake = threading.Condition()
        self._changes: set[str] | None = None  # None: anything may have changed
        self._rebuild = False
        self._closed = False
        self._watcher = Watcher(bounds.root, lambda changes: self.listener.changed(changes))
        self._settled = threading.Event()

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

    def is_full(self, stage: Stage) -> bool:
        return stage.name in self._full

    def need(self, *stages: Stage) -> None:
        """Finish these stages, unless the background is at it: no request waits for the index."""
        if self._thread is None and not all(map(self.is_full, stages)):
            self._refresh([stage for stage in _STAGES if stage is KEYWORDS or stage in stages], ())

    def settle(self) -> None:
        """A small book is indexed in a moment, and a whole answer then beats an empty one now. Waits once at most."""
        if self._thread and not self._settled.is_set() and self.tree.size <= _SMALL:
            self._settled.wait(_MOMENT)
        self._settled.set()

    def ask(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Run a query, if need be again after replacing a damaged store."""
        edition = self.cache.edition
        try:
            return query(self.cache.reader)
        except DAMAGE as error:
            full = [stage for stage in _STAGES if self.is_full(stage)]
            self._recover(error, edition)
            self.changed(None)
            self.need(*full)
            return query(self.cache.reader)

    def results(self, stage: Stage, items: list[str]) -> list[bytes]:
        """The `data` of each batch of a caller's own stage, worked out again only where a file has changed."""
        reader = self._reader if self._thread is None else Reader(self._bounds)

        def work(indexer: Indexer) -> list[bytes]:
            with self.cache.turn(stage.name, lambda: self._closed):
                refresh(indexer._replace(reader=reader), stage, items)
                rows = indexer.db.execute("SELECT data FROM batches WHERE stage = ?", (stage.name,))
                return [data for (data,) in rows]

        return self._write(work)

    def start(self) -> None:
        """From now on a background thread does the indexing."""
        log.info("the index of %s is in %s", self._bounds.root, self.cache.path or "memory")
        self._thread = threading.Thread(target=self._keep_fresh, name="index", daemon=True)
        self._thread.start()

    def changed(self, changes: Iterable[str] | None) -> None:
        """These paths were created, changed or deleted; None if unknown."""
        self.generation += 1
        if self._thread is None:
            self._full.clear()
            self._tree = None
            self._reader.look_again()
        with self._wake:
            self._changes = None if changes is None or self._changes is None else {*self._changes, *changes}
            self._wake.notify()

    def rebuild(self) -> None:
        self._rebuild = True
        self.changed(None)

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._watcher.close()
        if pool := self._pool:
            pool.close()
        if self._thread is None and "cache" in vars(self):
            self.cache.close()

    def _keep_fresh(self) -> None:
        verified = False
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._closed or self._changes != set())
                if self._closed:
                    return
                changes, self._changes = self._changes, set()
            try:
                if self._rebuild or not self._full:
                    self.listener.busy()
                self._walk()
                if self._watch():
                    self._walk()
                    changes = None
                self._refresh(_STAGES, changes)
                self._settled.set()
                if self._watch():
                    self.changed(None)
                if not verified:
                    verified = True
                    self.listener.idle()
                    self._verify()
            except PoolClosedError:
                return
            except Exception as error:
                log.exception("indexing failed")
                self.listener.problem(f"Indexing failed: {error}. The next change on disk starts it again.")
                self._full.clear()
            finally:
                self.listener.idle()

    def _walk(self) -> None:
        with self._walking:
            self._reader.look_again()
            self._tree = walk(self._reader.files, self._bounds.root, self._exclude)
        self.generation += 1

    def _watch(self) -> bool:
        """The root's folders, and those of the origins outside it."""
        root, folders = self._bounds.root, self.tree.folders
        origins = (
            self._write(lambda indexer: self._items(indexer.db, DECLARATIONS))
            if self._full and self._reader.top != root
            else []
        )
        outside = {paths.parent(origin) for origin in origins if not paths.within(origin, root)}
        return self._watcher.cover({*folders, *outside}, self.tree.size)

    def _verify(self) -> None:
        """Damage in the middle of the file may otherwise pass for data."""

        def work(indexer: Indexer) -> None:
            verdict = indexer.db.execute("PRAGMA quick_check(1)").fetchone()[0]
            if verdict != "ok":
                raise sqlite3.DatabaseError("it is corrupt")

        self._write(work)
        if not self._full:
            self.changed(None)

    def _refresh(self, stages: list[Stage], changes: Collection[str] | None) -> None:
        def work(indexer: Indexer) -> None:
            if self._rebuild:
                self._full.clear()
                store.clear(indexer.db)
                self._rebuild = False
            for stage in stages:
                first = not self.is_full(stage)
                if not first and changes is not None and not changes:
                    continue
                with self.cache.turn(stage.name, lambda: self._closed):
                    refresh(indexer, stage, self._items(indexer.db, stage), None if first else changes)
                if stage is not KEYWORDS or first:
                    update_catalog(indexer.db)
                self._full.add(stage.name)
                self.generation += 1

        self._write(work)

    def _write(self, work: Callable[[Indexer], T]) -> T:
        """Run `work` with the one writing connection and a pool, from the start again if the store fails."""
        with self._writing, Pool() as self._pool:
            try:
                while True:
                    edition, db = self.cache.edition, self.cache.writer
                    if self._closed:
                        raise PoolClosedError
                    try:
                        self.cache.check_present()
                        return work(Indexer(db, self._reader, self._pool, self.listener.progress, self._failed))
                    except (OSError, *DAMAGE) as error:
                        if self.cache.path is None and edition == self.cache.edition:
                            raise
                        self._recover(error, edition)
            finally:
                if self._thread is None:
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
            query = "SELECT DISTINCT origin FROM members WHERE origin IS NOT NULL AND stage = ? ORDER BY origin"
            return [store.decoded(origin) for (origin,) in db.execute(query, (KEYWORDS.name,))]
        if stage is KEYWORDS:
            return self.tree.files("_kw.md")
        return self.tree.files(*MARKDOWN) if db.execute("SELECT 1 FROM members").fetchone() else []
