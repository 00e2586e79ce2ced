"""Runs the stages in their order, one writer at a time, and starts again if the store fails."""

import contextlib
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from typing import TypeVar

from kwlsp.base import paths
from kwlsp.base.memory import release_memory
from kwlsp.base.settings import Exclude
from kwlsp.book.pages import BOOK_INDEX, KEYWORDS_SUFFIX, is_markdown
from kwlsp.index import batches, layers, store
from kwlsp.index.cache import DAMAGE, Cache
from kwlsp.index.indexer import WORTH_WORKERS, Indexer, Progress, is_larger, read, refresh
from kwlsp.index.listener import Listener
from kwlsp.index.merge import merge, merge_in
from kwlsp.index.pool import Pool, PoolClosedError, Task
from kwlsp.index.sources import source_paths
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, STAGES, Stage
from kwlsp.pages.reader import Reader
from kwlsp.pages.roots import marked_root
from kwlsp.vfs.tree import FileTree, iter_folders, walk

T = TypeVar("T")

_LARGE_WORKSPACE = 5_000  # A merge of more files would hold the GIL for long enough to delay a hover.
_NEWER_SHARE = 0.1  # When more of the files than this have changed, a table of them is no longer small.


class _AbandonedError(Exception):
    pass


class Writer:
    def __init__(self, reader: Reader, exclude: Exclude, listener: Listener, needs_book: bool) -> None:
        self.reader = reader
        self.exclude = exclude
        self.full: set[str] = set()  # the names of the stages that have been through every file
        self.skipped: set[str] = set()
        self.folders: set[str] = set()  # as in `Indexer`
        self.layers: layers.Layers | None = None
        self.generation = 0
        self.in_background = False
        self.must_rebuild = False
        self.has_unmerged = False
        # The background thread sets this. It returns the paths that have changed since it was last called.
        self.take_urgent: Callable[[], Collection[str]] = set
        self.has_names: Callable[[], None] = lambda: None  # It is called when only the links are left to read.
        self._urgent_files: set[int] = set()
        self._listener = listener
        self._needs_book = needs_book
        self._tree: FileTree | None = None
        self._walk_lock = threading.Lock()
        self._write_lock = threading.RLock()
        self._pool: Pool | None = None
        self._is_closed = False

    @cached_property
    def cache(self) -> Cache:
        return Cache((self.reader.bounds, self.exclude), lambda message: self._listener.problem(message))

    @cached_property
    def is_dormant(self) -> bool:
        """Whether the workspace is to be left alone. The store is then not used, as a command may have filled it."""
        return self._needs_book and not self.has_book()

    @property
    def tree(self) -> FileTree:
        """The latest walk. The first caller waits for one, which takes a fraction of a second."""
        if self._tree is None:
            with self._walk_lock:
                if self._tree is None:
                    self._tree = walk(self.reader.files, self.reader.root, self.exclude)
        return self._tree

    def has_book(self) -> bool:
        """Without a walk so far, walk only as far as the first keyword file. Any thread may call this."""
        tree, disk = self._tree, Reader(self.reader.bounds, self.reader.files)
        folders = tree.folders.items() if tree else iter_folders(disk.files, disk.root, self.exclude)
        return any(
            name.endswith(KEYWORDS_SUFFIX) or (name == BOOK_INDEX and marked_root(disk.files, folder))
            for folder, names in folders
            for name in names
        )

    def walk_again(self) -> None:
        with self._walk_lock:
            self.reader.new_revision()
            self._tree = walk(self.reader.files, self.reader.root, self.exclude)
        self.generation += 1

    def forget_disk(self) -> None:
        """Make the next `fill` walk again and compare every file."""
        self.full.clear()
        self._tree = None
        self.reader.new_revision()

    def fill(self, stages: list[Stage]) -> None:
        """Bring those of the stages that are not full up to date with the disk."""

        def work(indexer: Indexer) -> None:
            self._clear_if_asked(indexer)
            self._run(indexer, [stage for stage in stages if stage.name not in self.full], None)

        self._write(work)

    def update(self, changes: Collection[str] | None) -> None:
        """Apply the changes to the stages that are full, and fill the others."""

        def work(indexer: Indexer) -> None:
            self._clear_if_asked(indexer)
            self._read_urgent(indexer)
            self._run(indexer, STAGES, changes)

        was_dormant, self.is_dormant = self.is_dormant, self._needs_book and not self.has_book()
        if self.is_dormant:
            self.full, self.layers, self.has_unmerged = {stage.name for stage in STAGES}, None, False
            return
        if was_dormant:
            self.full.clear()
        self._write(work)

    def merge_while(self, is_idle: Callable[[], bool]) -> None:
        """Merge the newer files into the symbol table, but give up when there is other work."""

        def meanwhile() -> None:
            if not is_idle():
                raise _AbandonedError

        def work(indexer: Indexer) -> None:
            if task := self._start_merge(indexer):
                task.result(meanwhile)
            self._publish(indexer.db)

        with contextlib.suppress(_AbandonedError):
            self._write(work)

    def results(self, job: batches.BatchJob, files: Callable[[], list[str]]) -> list[bytes]:
        # The background thread may be using `self.reader`.
        reader = Reader(self.reader.bounds) if self.in_background else self.reader

        def work(indexer: Indexer) -> list[bytes]:
            with self.cache.lock_stage(job.name, lambda: self._is_closed):
                return batches.results(indexer._replace(reader=reader), job, files)

        return self._write(work)

    def verify(self) -> None:
        """Replace the store if it is corrupt. Damage in the middle of the file may otherwise pass for data."""

        def work(indexer: Indexer) -> None:
            if indexer.db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it is corrupt")
            indexer.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log would keep the largest transaction's size.

        self._write(work)

    def recover(self, error: Exception, replacements: int) -> None:
        self.full.clear()
        self.layers = None
        self.cache.recover(error, replacements)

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

    def _run(self, indexer: Indexer, stages: Iterable[Stage], changes: Collection[str] | None) -> None:
        """A stage ends with its merge, if it needs one. While a worker does that, the next stage is read."""
        merging: list[tuple[Task[None], Callable[[], None]]] = []  # It has one item at most.

        def end_merge(wait: bool) -> None:
            if merging and (wait or merging[0][0].is_done):
                task, end_stage = merging.pop()
                task.result(partial(self._read_urgent, indexer))
                end_stage()

        def meanwhile() -> None:
            self._read_urgent(indexer)
            end_merge(wait=False)

        for stage in stages:
            with self.cache.lock_stage(stage.name, lambda: self._is_closed):
                files = self._files(stage, self.tree, partial(_origins, indexer.db))
                files_read = refresh(indexer, stage, files, changes if stage.name in self.full else None, meanwhile)
            end_merge(wait=True)
            needs_merge = self._shows_names(stage) and (not self.in_background or _has_many_newer(indexer.db))
            if needs_merge and (task := self._start_merge(indexer)):
                merging.append((task, partial(self._end_stage, indexer, stage, files_read)))
            else:
                self._end_stage(indexer, stage, files_read)
        indexer.pool.release()
        end_merge(wait=True)

    def _shows_names(self, stage: Stage) -> bool:
        """A server's first fill makes the listed names searchable long before the declarations are."""
        return stage is DECLARATIONS or (stage is KEYWORDS and self.in_background and not self.full)

    def _end_stage(self, indexer: Indexer, stage: Stage, files_read: int) -> None:
        if self._shows_names(stage):
            self._publish(indexer.db, is_filling=stage is KEYWORDS)
        self.full.add(stage.name)
        self.generation += 1
        if files_read:
            indexer.progress(Progress(stage.name, files_read, files_read))
        if stage is DECLARATIONS:
            self.has_names()

    def _files(self, stage: Stage, tree: FileTree, origins: Callable[[], list[str]]) -> list[str]:
        """Return the files of a tree that a stage reads."""
        if stage.name == KEYWORDS.name:
            return tree.files(KEYWORDS_SUFFIX)
        if stage.name == DECLARATIONS.name:
            return source_paths(self.reader, tree, origins())
        return [path for path in tree.files("") if is_markdown(path) and not path.endswith(KEYWORDS_SUFFIX)]

    def _read_urgent(self, indexer: Indexer) -> None:
        """Make a few changed files searchable at once, before the work that takes longer."""
        changes = self.take_urgent()
        if not changes or is_larger(self.reader.files, changes, WORTH_WORKERS):
            return
        self.walk_again()
        tree, db = self.tree.only(changes), indexer.db
        for stage in KEYWORDS, DECLARATIONS:
            query = "SELECT 1 FROM files WHERE file = ? AND stage = ?"
            stored = [path for path in changes if db.execute(query, (store.file_id(path), stage.name)).fetchone()]
            if files := sorted({*stored, *self._files(stage, tree, list)}):
                # The workers may be busy with a fill, whose progress this must not disturb.
                read(indexer._replace(progress=lambda _: None), stage, files, parallel=False)
                self._urgent_files.update(map(store.file_id, files))
        self._publish(db, is_filling=DECLARATIONS.name not in self.full)

    def _start_merge(self, indexer: Indexer) -> Task[None] | None:
        """Return None if the merge is done already."""
        db, root = indexer.db, self.reader.root
        if db.execute("SELECT 1 FROM journal").fetchone():
            release_memory()
            if self.in_background and db.path != store.MEMORY and _merged_files(db) > _LARGE_WORKSPACE:
                return indexer.pool.submit(partial(merge_in, db.path, root))
            indexer.pool.release()  # A merge takes as much memory as the workers.
            merge(db, root)
        return None

    def _publish(self, db: store.Database, is_filling: bool = False) -> None:
        """Let searches see the merged table and the newer files. Of very many, they see only the urgent ones."""
        with store.read_transaction(db):
            merged = layers.load(db, self.layers)
            newer = {file for (file,) in db.execute("SELECT file FROM journal")}
            self.has_unmerged = bool(newer)
            self._urgent_files &= newer
            shown = self._urgent_files if is_filling or _has_many_newer(db) else newer
            self.layers = layers.with_newer(db, self.reader.root, merged, shown) if shown else merged
        self.generation += 1

    def _write(self, work: Callable[[Indexer], T]) -> T:
        """Run `work` with the one writing connection and a pool. If the store fails, run it again on a new one."""
        with self._write_lock, Pool() as self._pool:
            try:
                while True:
                    replacements, db = self.cache.replacements, self.cache.writer
                    if self._is_closed:
                        raise PoolClosedError
                    progress = self._listener.progress
                    try:
                        self.cache.check_present()
                        result = work(Indexer(db, self.reader, self._pool, progress, self._skip, self.folders))
                        with db.lock:
                            db.execute("PRAGMA wal_checkpoint")
                        return result
                    except (OSError, *DAMAGE) as error:
                        if self.cache.path is None and replacements == self.cache.replacements:
                            raise  # It was in memory already, and there is nothing else to fall back on.
                        self.recover(error, replacements)
            finally:
                if not self.in_background:
                    self._listener.idle()

    def _skip(self, path: str) -> None:
        if path not in self.skipped:
            self.skipped.add(path)
            self._listener.problem(f"{paths.relative(path, self.reader.root)} was skipped: reading it failed or hung.")


def _origins(db: sqlite3.Connection) -> list[str]:
    rows = db.execute("SELECT source FROM keyword_files WHERE source_id IS NOT NULL GROUP BY source_id")
    return [store.decoded(source) for (source,) in rows]


def _merged_files(db: sqlite3.Connection) -> int:
    """Return how many files a merge would go through."""
    return int(db.execute("SELECT (SELECT count(*) FROM keyword_files) + (SELECT count(*) FROM sources)").fetchone()[0])


def _has_many_newer(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT count(*) FROM journal").fetchone()[0] > _NEWER_SHARE * _merged_files(db))
