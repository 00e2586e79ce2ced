"""The thread that keeps a server's index fresh, and the queue of changes that it works from."""

import gc
import logging
import threading
from collections.abc import Collection

from kwlsp.base.cancellation import Cancelled, cancellable
from kwlsp.base.memory import release_memory
from kwlsp.index.listener import Listener
from kwlsp.index.pool import PoolClosedError
from kwlsp.index.writer import Writer
from kwlsp.vfs.disk import Node
from kwlsp.vfs.watcher import Watcher

_FILES_PER_IDLE_SECOND = 20_000  # A larger workspace waits for a longer pause before it merges.

log = logging.getLogger(__name__)


class Background:
    """Updates the index at once and after each change. Changes that come meanwhile are gathered for the next run."""

    def __init__(self, writer: Writer, listener: Listener) -> None:
        self.watcher = Watcher(writer.reader.root, lambda changes: listener.changed(changes))
        # Chains also lead into folders that are excluded, skipped, missing or outside the root.
        self.unwalked_folders: set[str] = set()
        self._writer = writer
        self._listener = listener
        self._condition = threading.Condition()
        self._pending: set[str] | None = None  # None means that anything may have changed.
        self._urgent: set[str] = set()  # These have changed too, and are read even in the middle of a run.
        self._is_running = False
        self._has_names = False  # The present run has stored the keywords and declarations.
        self._is_verified = False
        self._closed = threading.Event()
        writer.take_urgent, writer.has_names = self._take_urgent, self._note_names

    @property
    def is_behind(self) -> bool:
        with self._condition:
            return self._is_running or self._has_pending()

    def start(self) -> None:
        threading.Thread(target=self._run, name="index", daemon=True).start()

    def changed(self, changes: Collection[str] | None) -> None:
        with self._condition:
            self._urgent.update(changes or ())
            if changes is None:
                self._pending = None
            elif self._pending is not None:
                self._pending.update(changes)
            self._condition.notify_all()

    def wait(self, seconds: float) -> bool:
        """Wait until there is nothing left to do. Return False if that takes longer."""
        with self._condition:
            return self._condition.wait_for(lambda: not (self.is_behind or self._writer.has_unmerged), seconds)

    def wait_for_names(self, seconds: float) -> bool:
        """Wait until the keywords and declarations hold every change. Return False if that takes longer."""
        with self._condition:
            return self._condition.wait_for(
                lambda: not self.is_behind or (self._has_names and not self._has_pending()), seconds
            )

    def close(self) -> None:
        self.watcher.close()
        with self._condition:
            self._closed.set()
            self._condition.notify_all()

    def _note_names(self) -> None:
        with self._condition:
            self._has_names = True
            self._condition.notify_all()

    def _has_pending(self) -> bool:
        return self._pending is None or bool(self._pending)

    def _take_urgent(self) -> set[str]:
        with self._condition:
            urgent, self._urgent = self._urgent, set()
            return urgent

    def _run(self) -> None:
        writer = self._writer
        while True:
            with self._condition:
                self._is_running = False
                self._condition.notify_all()
                idle_seconds = writer.tree.size / _FILES_PER_IDLE_SECOND if writer.has_unmerged else None
                has_work = self._condition.wait_for(lambda: self._closed.is_set() or self._has_pending(), idle_seconds)
                if self._closed.is_set():
                    return
                changes, self._pending = self._pending, set()
                self._is_running, self._has_names = has_work, False
            try:
                with cancellable(self._closed):
                    if has_work:
                        self._catch_up(changes)
                    else:
                        writer.merge_while(lambda: not self._has_pending())
                        release_memory()
                    if not writer.full:
                        self.changed(None)  # The store was damaged, and is now empty.
            except (Cancelled, PoolClosedError):
                return
            except Exception as error:
                log.exception("indexing failed")
                writer.full.clear()
                writer.has_unmerged = False
                self._end_run()
                self._listener.problem(f"Indexing failed: {error}. The next change on disk starts it again.")

    def _catch_up(self, changes: set[str] | None) -> None:
        writer = self._writer
        if writer.must_rebuild or not writer.full:
            self._listener.busy()
        writer.walk_again()
        # Nobody reports what changes in a folder before its watch begins, so a newly watched folder counts as changed.
        if (newly_watched := self._watch()) is not None:
            writer.walk_again()
            if changes is not None:
                changes |= newly_watched
        writer.update(changes)
        self.unwalked_folders = {folder.removesuffix("/") for folder in writer.folders}.difference(writer.tree.folders)
        if (newly_watched := self._watch()) is not None:
            self.changed(newly_watched or None)  # After a restart of the watch, anything may have changed.
        self._end_run()
        if not self._is_verified and not writer.is_dormant:
            self._is_verified = True
            writer.verify()
            gc.collect()  # This also empties Python's free lists, which pin what the first fill has freed.
            release_memory()

    def _watch(self) -> set[str] | None:
        tree, files = self._writer.tree, self._writer.reader.files
        existing = [folder for folder in self.unwalked_folders if files.node(folder) is Node.FOLDER]
        return self.watcher.watch({*tree.folders, *existing}, tree.size)

    def _end_run(self) -> None:
        self._writer.reader.new_revision()  # This frees the fingerprints.
        release_memory()
        self._listener.idle()
