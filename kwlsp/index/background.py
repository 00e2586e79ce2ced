"""The thread that keeps a server's index fresh, and the queue of changes that it works from."""

import contextlib
import gc
import logging
import threading
from collections.abc import Iterable

from kwlsp.base.cancellation import Cancelled, cancellable
from kwlsp.index.indexer import PreemptedError
from kwlsp.index.listener import Listener
from kwlsp.index.pool import PoolClosedError
from kwlsp.index.writer import Writer
from kwlsp.vfs.disk import Node
from kwlsp.vfs.watcher import Watcher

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
        self._in_hand: set[str] = set()  # A run has taken these from `_pending`, and has not yet stored their names.
        self._is_running = False
        self._has_names = False  # The present run has stored the keywords and declarations.
        self._is_verified = False
        self._closed = threading.Event()

    @property
    def is_behind(self) -> bool:
        with self._condition:
            return self._is_running or self._has_pending()

    def start(self) -> None:
        threading.Thread(target=self._run, name="index", daemon=True).start()

    def changed(self, changes: Iterable[str] | None) -> None:
        with self._condition:
            if changes is None:
                self._pending = None
            elif self._pending is not None:
                self._pending.update(changes)
            self._condition.notify_all()

    def recent_changes(self) -> set[str]:
        with self._condition:
            return self._in_hand.union(self._pending or ())

    def wait(self, seconds: float) -> bool:
        """Wait until there is nothing left to do. Return False if that takes longer."""
        with self._condition:
            return self._condition.wait_for(lambda: not self.is_behind, seconds)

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
            self._in_hand.clear()
            self._condition.notify_all()

    def _has_pending(self) -> bool:
        return self._pending is None or bool(self._pending)

    def _run(self) -> None:
        while True:
            with self._condition:
                self._is_running = False
                self._condition.notify_all()
                self._condition.wait_for(lambda: self._closed.is_set() or self._has_pending())
                if self._closed.is_set():
                    return
                changes, self._pending = self._pending, set()
                self._in_hand.update(changes or ())
                self._is_running, self._has_names = True, False
            try:
                with cancellable(self._closed):
                    self._catch_up(changes)
            except PreemptedError:
                continue  # The next run takes in the newer changes, and then goes on filling.
            except (Cancelled, PoolClosedError):
                return
            except Exception as error:
                log.exception("indexing failed")
                self._writer.full.clear()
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
        writer.update(changes, self._has_pending, self._note_names)
        self.unwalked_folders = writer.listed_folders().difference(writer.tree.folders)
        if (newly_watched := self._watch()) is not None:
            self.changed(newly_watched or None)  # After a restart of the watch, anything may have changed.
        self._end_run()
        if not self._is_verified:
            self._is_verified = True
            writer.verify()
            gc.collect()  # This also empties Python's free lists, which pin what the first fill has freed.
            _release_memory()
            if not writer.full:
                self.changed(None)  # The store was corrupt, and is now empty.

    def _watch(self) -> set[str] | None:
        tree, files = self._writer.tree, self._writer.reader.files
        existing = [folder for folder in self.unwalked_folders if files.node(folder) is Node.FOLDER]
        return self.watcher.watch({*tree.folders, *existing}, tree.size)

    def _end_run(self) -> None:
        self._writer.reader.new_revision()  # This frees the fingerprints.
        _release_memory()
        self._listener.idle()


def _release_memory() -> None:
    """glibc keeps what indexing has freed, some 40 MB on a large book, unless it is asked to give it back."""
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
