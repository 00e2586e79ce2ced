"""Notices changes on disk, whether or not the editor reports them."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from kwlsp.base import paths

POLL = 2.0  # seconds between two looks at the open files' chains, where the system gives no events
_POLL_ALL = 60.0  # and at most between two looks at everything
_FILES_A_SECOND = 1_000  # of waiting between those, so that polling stays near 1% of a core
_BURST = 1_000  # events at once; the system may have dropped others

log = logging.getLogger(__name__)


class Changes(NamedTuple):
    """Nothing at all means "look at what is open"."""

    edited: Collection[str] = ()
    moved: Collection[str] = ()  # created, deleted or renamed
    anything: bool = False
    unheard: bool = False  # a watch has just begun: the index looks again by itself, but its readers must too


class Watcher:
    def __init__(self, root: str, report: Callable[[Changes], None]) -> None:
        self._root = root
        self._report = report
        self._folders: frozenset[str] = frozenset()
        self._stop = threading.Event()
        self._lost = False
        self._closed = False
        self._polls = True

    @property
    def is_listening(self) -> bool:
        """Whether the system reports each change at once."""
        return not (self._polls or self._lost)

    def cover(self, folders: Collection[str], files: int) -> set[str] | None:
        """Watch these folders. If that takes a new watch, returns those that were not watched until now."""
        # Only inotify needs a watch for each folder; that way it spends none on dependencies and version control.
        each = sys.platform == "linux"
        wanted = frozenset(folder for folder in folders if each or not paths.within(paths.parent(folder), self._root))
        if self._closed or (wanted <= self._folders and not self._lost):
            return None
        watched = frozenset() if self._polls else self._folders
        retried = self._polls and wanted == self._folders
        self._lost, before, self._stop = False, self._stop, threading.Event()
        try:
            from watchfiles._rust_notify import RustNotify

            names = [folder for folder in wanted if folder.isprintable()]
            events = RustNotify(names, False, False, 0, not each, False)
        except (OSError, RuntimeError, ImportError) as error:
            self._polls = True
            log.info("polling %s, as it cannot be watched: %s", self._root, error)
            self._lost = isinstance(error, FileNotFoundError)  # the next walk will do better
            interval = POLL if self._lost else min(_POLL_ALL, files / _FILES_A_SECOND)
            threading.Thread(target=self._poll, args=(self._stop, interval), name="poll", daemon=True).start()
        else:
            self._polls = False
            threading.Thread(target=self._listen, args=(self._stop, events), name="watch", daemon=True).start()
        self._folders = wanted
        before.set()
        if retried and self._polls:  # the root is missing, say: only the poll may ask again, or this would never rest
            return None
        self._report(Changes(unheard=True))
        return set(wanted - watched)

    def close(self) -> None:
        self._closed = True
        self._stop.set()

    def _listen(self, stop: threading.Event, events: Any) -> None:
        with events:
            while not stop.is_set():
                try:
                    # Stopping drops what is gathered, so the old watch is heard out before it ends.
                    heard = events.watch(300, 50, 500, None)
                except RuntimeError as error:  # for one, an event about a name that is not UTF-8
                    log.info("the watch on %s broke: %s", self._root, error)
                    self._lost = True
                    self._report(Changes(anything=True))
                    return
                if isinstance(heard, set) and not self._closed:
                    self._heard(heard)

    def _heard(self, heard: set[tuple[int, str]]) -> None:
        from watchfiles import Change

        moved = {paths.absolute(path) for change, path in heard if change != Change.modified}
        edited = {paths.absolute(path) for _, path in heard} - moved
        # A watch ends with its folder, even if another takes the name.
        if len(heard) > _BURST or not self._folders.isdisjoint(moved):
            self._lost = True
        self._report(Changes(edited, moved, anything=len(heard) > _BURST))

    def _poll(self, stop: threading.Event, interval: float) -> None:
        last = time.monotonic()
        while not stop.wait(POLL * 0.6):  # and the rest is for the answer
            due = time.monotonic() - last >= interval
            last = time.monotonic() if due else last
            self._report(Changes(anything=due))
