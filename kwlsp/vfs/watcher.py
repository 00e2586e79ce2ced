"""Notices changes on disk, whether or not the editor reports them. Where the system gives no events, it polls."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Collection, Generator
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex

if TYPE_CHECKING:
    from watchfiles import Change

_Events = set[tuple["Change", str]]

_IS_RECURSIVE = sys.platform != "linux"  # Linux needs a watch for each folder, so none goes to folders that we skip.
_READ_SECONDS = 0.05  # A group of events ends when none has come for so long.
_LONGEST_GROUP_SECONDS = 0.3
_POLL_SECONDS = 1.2  # With the time for the answer, a change to an open page's chain shows within two seconds.
_LONGEST_RESCAN_SECONDS = 60.0
_FILES_PER_SECOND = 1_000  # Waiting a second for this many files keeps polling near 1% of a core.
_MOST_EVENTS = 1_000  # After more events at once, the system may have dropped others.
_SURROGATE = lazy_regex("[\ud800-\udfff]")

log = logging.getLogger(__name__)


class Changes(NamedTuple):
    """What has happened on disk. An empty one is a poll: it asks the receiver to look at the open pages' chains."""

    edited: Collection[str] = ()
    moved: Collection[str] = ()  # These may have been created, deleted or renamed.
    anything: bool = False  # Any file may have changed.
    new_watch: bool = False  # A watch has just begun, and nobody reported what changed before it.


class _Watch:
    """One watch on some folders. Whoever reads it holds its lock until the events are reported."""

    def __init__(self, folders: Collection[str]) -> None:
        # macOS reports a path with its symlinks followed, so those paths are watched and events are mapped back.
        self.by_real_path = {paths.real(folder): folder for folder in folders}
        self.lock = threading.Lock()
        self._stream = _event_stream(self.by_real_path)
        self._group = next(self._stream)  # The watch is in place only once the generator has run.
        self._group_began = time.monotonic()

    def read(self, at_once: bool) -> _Events:
        """Return the events so far. Unless they are wanted at once, they are held back while more keep coming."""
        if not self._group:
            self._group_began = time.monotonic()
        new = next(self._stream, set())
        self._group |= new
        if new and not at_once and time.monotonic() < self._group_began + _LONGEST_GROUP_SECONDS:
            return set()
        group, self._group = self._group, set()
        return group

    def close(self) -> None:
        with self.lock:
            self._stream.close()


class Watcher:
    """Calls `report` from a thread of its own, and from a thread that calls `flush`."""

    def __init__(self, root: str, report: Callable[[Changes], None]) -> None:
        self._root = root
        self._report = report
        self._folders: frozenset[str] = frozenset()
        self._stop = threading.Event()  # It ends the present thread.
        self._watches: list[_Watch] = []  # There are two while one replaces the other.
        self._is_polling = True
        self._is_broken = False
        self._is_closed = False

    @property
    def is_listening(self) -> bool:
        """Whether the system reports each change at once."""
        return not (self._is_polling or self._is_broken)

    def watch(self, folders: Collection[str], file_count: int) -> set[str] | None:
        """Watch these folders, and return those that were not watched until now.

        None means that nothing has changed. An empty set means that the watch on the same folders was restarted.
        """
        wanted = frozenset(folders)
        if _IS_RECURSIVE:
            wanted = frozenset(folder for folder in wanted if folder == "/" or paths.parent(folder) not in wanted)
        if self._is_closed or (wanted <= self._folders and not self._is_broken):
            return None
        watched = frozenset() if self._is_polling else self._folders
        is_retry = self._is_polling and wanted == self._folders
        stop_previous, self._stop = self._stop, threading.Event()
        self._folders = wanted
        self._start(file_count)
        stop_previous.set()  # The two watches overlap, so no event falls between them.
        if is_retry and self._is_polling:
            return None  # Reporting the same failure again would make the caller try again without end.
        self._report(Changes(new_watch=True))
        return set(wanted - watched)

    def flush(self) -> None:
        """Report every change so far before returning. Without events from the system, any file may have changed."""
        for watch in list(self._watches):
            self._read(watch, at_once=True)
        if not self.is_listening:
            self._report(Changes(anything=True))

    def close(self) -> None:
        self._is_closed = True
        self._stop.set()

    def _start(self, file_count: int) -> None:
        self._is_broken = False
        try:
            watch = _Watch(self._folders)
        except (OSError, RuntimeError, ImportError) as error:
            log.info("polling %s, as it cannot be watched: %s", self._root, error)
            self._is_polling = True
            self._is_broken = isinstance(error, FileNotFoundError | RuntimeError)  # The next try may do better.
            interval = _POLL_SECONDS if self._is_broken else file_count / _FILES_PER_SECOND
            threading.Thread(target=self._poll, args=(self._stop, interval), name="poll", daemon=True).start()
        else:
            self._is_polling = False
            self._watches.append(watch)
            threading.Thread(target=self._listen, args=(self._stop, watch), name="watch", daemon=True).start()

    def _listen(self, stop: threading.Event, watch: _Watch) -> None:
        with contextlib.closing(watch):
            while not stop.wait(_READ_SECONDS) and not self._is_closed:
                self._read(watch, at_once=False)
            self._read(watch, at_once=True)
        self._watches.remove(watch)

    def _read(self, watch: _Watch, at_once: bool) -> None:
        with watch.lock:
            try:
                events = watch.read(at_once)
            except RuntimeError as error:  # One cause is an event about a name that is not UTF-8.
                log.info("the watch on %s broke: %s", self._root, error)
                self._is_broken = True
                self._report(Changes(anything=True))
            else:
                if events and not self._is_closed:
                    self._report_events(events, watch.by_real_path)

    def _report_events(self, events: _Events, by_real_path: dict[str, str]) -> None:
        from watchfiles import Change

        edited: set[str] = set()
        moved: set[str] = set()
        for change, real_path in events:
            path = _as_watched(paths.absolute(real_path), by_real_path)
            (edited if change is Change.modified else moved).add(path)
        may_have_dropped = len(events) > _MOST_EVENTS
        # A watch ends with its folder, even if another folder takes the name.
        if may_have_dropped or not self._folders.isdisjoint(moved):
            self._is_broken = True
        self._report(Changes(edited - moved, moved, anything=may_have_dropped))

    def _poll(self, stop: threading.Event, rescan_interval: float) -> None:
        rescanned_at = time.monotonic()
        while not stop.wait(_POLL_SECONDS) and not self._is_closed:
            is_due = time.monotonic() - rescanned_at >= min(rescan_interval, _LONGEST_RESCAN_SECONDS)
            if is_due:
                rescanned_at = time.monotonic()
            self._report(Changes(anything=is_due))


def _event_stream(folders: Collection[str]) -> Generator[_Events, None, None]:
    """Yield the events since the last time, which may be none. It waits only about a millisecond for more."""
    import watchfiles

    return watchfiles.watch(
        *(paths.native(folder) for folder in folders if not _SURROGATE.search(folder)),  # It takes only UTF-8.
        watch_filter=None,
        debounce=20,
        step=1,
        rust_timeout=1,
        yield_on_timeout=True,
        debug=False,  # It would print to standard output, which carries the protocol.
        force_polling=False,
        recursive=_IS_RECURSIVE,
        ignore_permission_denied=False,
    )


def _as_watched(real_path: str, by_real_path: dict[str, str]) -> str:
    """Spell a reported path as the workspace does."""
    folder = real_path
    while folder not in by_real_path:
        if folder == paths.parent(folder):
            return real_path
        folder = paths.parent(folder)
    return paths.join(by_real_path[folder], paths.relative(real_path, folder))
