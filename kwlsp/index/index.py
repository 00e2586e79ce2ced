"""The index as a workspace sees it: filled on demand for the command line, or in the background for the server."""

import sqlite3
from collections.abc import Callable, Collection
from functools import cache
from typing import TypeVar

from kwlsp.base.settings import Exclude
from kwlsp.index import store
from kwlsp.index.background import Background
from kwlsp.index.batches import BatchJob
from kwlsp.index.cache import DAMAGE, Cache, code_checksum
from kwlsp.index.layers import Layers, load
from kwlsp.index.listener import Listener
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, STAGES, Stage
from kwlsp.index.writer import Writer
from kwlsp.pages.reader import Reader
from kwlsp.vfs.tree import FileTree

T = TypeVar("T")

_SMALL_WORKSPACE = 1_000  # files
_SETTLE_SECONDS = 2.0


class Index:
    def __init__(self, workspace: Reader, exclude: Exclude, listener: Listener, needs_book: bool) -> None:
        self.listener = listener
        # The index has a reader of its own, so that no unsaved buffer reaches the store.
        self._writer = Writer(Reader(workspace.bounds, workspace.files), exclude, listener, needs_book)
        self._warnings: set[str] = set()
        self._background: Background | None = None
        self._is_worth_waiting = True

    @property
    def cache(self) -> Cache:
        return self._writer.cache

    @property
    def tree(self) -> FileTree:
        return self._writer.tree

    @property
    def generation(self) -> int:
        """A number that moves whenever an answer that was worked out earlier may no longer hold."""
        return self._writer.generation

    @property
    def skipped(self) -> set[str]:
        """The files that a stage failed on."""
        return self._writer.skipped

    @property
    def is_behind(self) -> bool:
        """Whether the background thread has changes that it has not stored yet."""
        return self._background is not None and self._background.is_behind

    @property
    def is_dormant(self) -> bool:
        """Whether nothing is indexed, because the workspace needs a book and has none."""
        return self._writer.is_dormant

    def has_book(self) -> bool:
        return self._writer.has_book()

    def is_full(self, stage: Stage) -> bool:
        """Return whether a stage has been through every file once."""
        return stage.name in self._writer.full

    def reads_unwalked(self, folder: str) -> bool:
        """Return whether a page's chain leads into this folder, although the walk leaves it out."""
        return self._background is not None and folder in self._background.unwalked_folders

    def need(self, *stages: Stage) -> None:
        """Fill these stages now. With a background thread it does nothing, since no request waits for the index."""
        if self._background is None and not all(map(self.is_full, stages)):
            self._writer.fill([stage for stage in STAGES if stage is KEYWORDS or stage in stages])

    def settle(self) -> None:
        """Wait for the background thread in a small workspace, where a whole answer takes only a moment."""
        if self._background and self.tree.size <= _SMALL_WORKSPACE:
            # Once a wait has timed out, no request waits again until the thread has caught up.
            self._is_worth_waiting = self._background.wait(_SETTLE_SECONDS if self._is_worth_waiting else 0)

    def flush_watcher(self) -> None:
        """Have the listener told at once of every change on disk so far."""
        if self._background:
            self._background.watcher.flush()

    def wait_for_names(self, seconds: float) -> bool:
        """Wait until the keywords and declarations hold every known change. Return False if that takes longer."""
        return self._background is None or self._background.wait_for_names(seconds)

    def ask(self, query: Callable[[sqlite3.Connection], T], scans: bool = False) -> T:
        """Run queries on one state of the store. If it is damaged, replace it and run them again."""
        if self.is_dormant:
            return self._read(_empty_store(), query)
        replacements = self.cache.replacements
        try:
            return self._read(self.cache.scanner if scans else self.cache.reader, query)
        except DAMAGE as error:
            full = [stage for stage in STAGES if self.is_full(stage)]
            self._writer.recover(error, replacements)
            self.changed(None)
            self.need(*full)
            return self._read(self.cache.scanner if scans else self.cache.reader, query)

    def layers(self) -> Layers:
        """Return the symbol tables. They never change, so one search sees one state of the index."""
        self.need(DECLARATIONS)
        if published := self._writer.layers:
            return published
        # A server that has just started answers from the stored table, while its thread compares the files.
        stored = self.ask(lambda db: load(db, None))
        self._writer.layers = self._writer.layers or stored
        return stored

    def results(self, job: BatchJob, files: Callable[[], list[str]]) -> list[bytes]:
        """Return the result of a job for each batch of the files. Only the batches that changed are run again."""
        return self._writer.results(job, files)

    def warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self.listener.problem(message)

    def start(self) -> None:
        """From now on a background thread does the indexing, and watches the disk."""
        code_checksum()  # Its many system calls take four times as long once the thread competes for the GIL.
        self._writer.in_background = True
        self._background = Background(self._writer, self.listener)
        self._background.start()

    def changed(self, changes: Collection[str] | None) -> None:
        """Take note that these paths were created, changed or deleted. None means that any may have been."""
        self._writer.generation += 1
        if self._background:
            self._background.changed(changes)
        else:
            self._writer.forget_disk()

    def rebuild(self) -> None:
        self._writer.must_rebuild = True
        self.changed(None)

    def close(self) -> None:
        if self._background:
            self._background.close()
        self._writer.close()

    def _read(self, db: store.Database, query: Callable[[sqlite3.Connection], T]) -> T:
        with store.read_transaction(db):
            return query(db)


@cache
def _empty_store() -> store.Database:
    return store.connect(store.MEMORY)
