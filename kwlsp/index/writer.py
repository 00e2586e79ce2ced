"""Runs the stages in their order, one writer at a time, and starts again if the store fails."""

import sqlite3
import threading
import time
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import TypeVar

from kwlsp.base import paths
from kwlsp.base.settings import Exclude
from kwlsp.book.pages import KEYWORDS_SUFFIX, is_markdown
from kwlsp.index import store
from kwlsp.index.cache import DAMAGE, Cache
from kwlsp.index.indexer import Indexer, Preemption, Progress, refresh, update_symbol_table
from kwlsp.index.listener import Listener
from kwlsp.index.pool import Pool, PoolClosedError
from kwlsp.index.provisional import PROVISIONAL_KEYWORDS, TEMPLATE_WORDS
from kwlsp.index.sources import source_paths
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, LINKS, STAGES, Stage
from kwlsp.pages.reader import Reader
from kwlsp.vfs.tree import FileTree, walk

T = TypeVar("T")

_LARGE_WORKSPACE = 5_000  # files


class Writer:
    def __init__(self, reader: Reader, exclude: Exclude, listener: Listener) -> None:
        self.reader = reader
        self.exclude = exclude
        self.full: set[str] = set()  # the names of the stages that have been through every file
        self.skipped: set[str] = set()
        self.generation = 0
        self.in_background = False
        self.must_rebuild = False
        self._listener = listener
        self._tree: FileTree | None = None
        self._walk_lock = threading.Lock()
        self._write_lock = threading.RLock()
        self._pool: Pool | None = None
        self._has_provisional_keywords = False
        self._is_closed = False

    @cached_property
    def cache(self) -> Cache:
        return Cache((self.reader.bounds, self.exclude), lambda message: self._listener.problem(message))

    @property
    def tree(self) -> FileTree:
        """The latest walk. The first caller waits for one, which takes a fraction of a second."""
        if self._tree is None:
            with self._walk_lock:
                if self._tree is None:
                    self._tree = walk(self.reader.files, self.reader.root, self.exclude)
        return self._tree

    def walk_again(self) -> None:
        with self._walk_lock:
            self.reader.new_revision()
            self._tree = walk(self.reader.files, self.reader.root, self.exclude)
        self.generation += 1

    def forget_disk(self) -> None:
        """Make the next `fill` walk again and compare every batch."""
        self.full.clear()
        self._tree = None
        self.reader.new_revision()

    def fill(self, stages: list[Stage]) -> None:
        """Bring those of the stages that are not full up to date with the disk."""

        def work(indexer: Indexer) -> None:
            self._clear_if_asked(indexer)
            for stage in stages:
                if stage.name not in self.full:
                    self._run(indexer, stage, None)

        self._write(work)

    def update(
        self, changes: Collection[str] | None, has_newer_changes: Callable[[], bool], has_names: Callable[[], None]
    ) -> None:
        """Apply the changes to the stages that are full, and fill the others.

        A fill takes long, so it raises `PreemptedError` when there are newer changes. The next call resumes it.
        It calls `has_names` once the keywords and declarations are stored, and only the links are left.
        """

        def work(indexer: Indexer) -> None:
            preemption = Preemption(changes or (), has_newer_changes)
            self._clear_if_asked(indexer)
            if self.tree.size > _LARGE_WORKSPACE and not self.full and store.is_empty(indexer.db, KEYWORDS.name):
                self._run(indexer, PROVISIONAL_KEYWORDS, None)
                self._has_provisional_keywords = True
                already_read = [KEYWORDS]
            else:
                already_read = []
            for stage in STAGES:
                if stage is LINKS and self._has_provisional_keywords:
                    self._run(indexer, TEMPLATE_WORDS, None, preemption)
                    self._run(indexer, DECLARATIONS, ())  # This adds and drops the origins that were guessed wrong.
                    self._has_provisional_keywords = False
                if stage is LINKS:
                    has_names()
                if stage.name not in self.full:
                    self._run(indexer, stage, None, preemption)
                elif stage not in already_read:
                    began = time.monotonic()
                    self._run(indexer, stage, changes)
                    preemption = preemption._replace(cost=preemption.cost + time.monotonic() - began)

        self._write(work)

    def results(self, stage: Stage, items: Callable[[], list[str]]) -> list[bytes]:
        # The background thread may be using `self.reader`.
        reader = Reader(self.reader.bounds) if self.in_background else self.reader

        def work(indexer: Indexer) -> list[bytes]:
            with self.cache.lock_stage(stage.name, lambda: self._is_closed):
                refresh(indexer._replace(reader=reader), stage, items)
                rows = indexer.db.execute("SELECT data FROM batches WHERE stage = ?", (stage.name,))
                return [data for (data,) in rows]

        return self._write(work)

    def listed_folders(self) -> set[str]:
        """Return the folders that the stored chains and origins depend on. Some may not exist."""
        return self._write(lambda indexer: store.listed_folders(indexer.db, KEYWORDS.name, DECLARATIONS.name))

    def verify(self) -> None:
        """Replace the store if it is corrupt. Damage in the middle of the file may otherwise pass for data."""

        def work(indexer: Indexer) -> None:
            if indexer.db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it is corrupt")
            indexer.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log would keep the largest transaction's size.

        self._write(work)

    def recover(self, error: Exception, edition: int) -> None:
        self.full.clear()
        self.cache.recover(error, edition)

    def close(self) -> None:
        self._is_closed = True
        if pool := self._pool:
            pool.close()
        # A background thread may still be using the connections, which then close when it lets go of them.
        if not self.in_background and "cache" in vars(self):
            self.cache.close()

    def _clear_if_asked(self, indexer: Indexer) -> None:
        if self.must_rebuild:
            self.full.clear()
            store.clear(indexer.db)
            self.must_rebuild = False

    def _run(
        self, indexer: Indexer, stage: Stage, changes: Collection[str] | None, preemption: Preemption | None = None
    ) -> None:
        with self.cache.lock_stage(stage.name, lambda: self._is_closed):
            files_read = refresh(indexer, stage, partial(self._items, indexer.db, stage), changes, preemption)
        # After a change the declarations follow at once, so one new symbol table serves both stages.
        if stage is not KEYWORDS or not self.full:
            update_symbol_table(indexer)
        self.full.add(stage.name)
        self.generation += 1
        if files_read:
            indexer.progress(Progress(stage.label, files_read, files_read))

    def _items(self, db: sqlite3.Connection, stage: Stage) -> list[str]:
        """Return the files that a stage reads."""
        if stage.name == KEYWORDS.name:
            return self.tree.files(KEYWORDS_SUFFIX)
        if not db.execute("SELECT 1 FROM members WHERE stage = 'keywords'").fetchone():
            return []  # A workspace without a book is none of kwlsp's business.
        if stage.name == DECLARATIONS.name:
            return source_paths(self.reader, self.tree, store.origins(db))
        return list(filter(is_markdown, self.tree.files("")))

    def _write(self, work: Callable[[Indexer], T]) -> T:
        """Run `work` with the one writing connection and a pool. If the store fails, run it again on a new one."""
        with self._write_lock, Pool() as self._pool:
            try:
                while True:
                    edition, db = self.cache.edition, self.cache.writer
                    if self._is_closed:
                        raise PoolClosedError
                    progress = self._listener.progress
                    try:
                        self.cache.check_present()
                        result = work(Indexer(db, self.reader, self._pool, progress, self._skip, self.in_background))
                        with db.lock:
                            db.execute("PRAGMA wal_checkpoint")
                        return result
                    except (OSError, *DAMAGE) as error:
                        if self.cache.path is None and edition == self.cache.edition:
                            raise  # It was in memory already, and there is nothing else to fall back on.
                        self.recover(error, edition)
            finally:
                if not self.in_background:
                    self._listener.idle()

    def _skip(self, path: str) -> None:
        if path not in self.skipped:
            self.skipped.add(path)
            self._listener.problem(f"{paths.relative(path, self.reader.root)} was skipped: reading it failed or hung.")
