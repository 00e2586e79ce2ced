"""Keeps one workspace in step with the disk, so that each call sees every edit that was made before it."""

import logging
import threading

from kwlsp.base import settings
from kwlsp.index.listener import Listener
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace

_PATIENCE_SECONDS = 40.0  # Many clients give up on a call after a minute.

log = logging.getLogger(__name__)


class WatchedWorkspace:
    """Any thread may use it. Each call gets a snapshot of its own."""

    def __init__(self, root: str, root_settings: settings.Settings) -> None:
        self._lock = threading.Lock()
        self._settings_files = set(settings.files(root))
        with self._lock:  # The watcher may report before the workspace is assigned.
            self._workspace = self._start(root, root_settings)

    def snapshot(self) -> Workspace:
        """Return the workspace at once, for an answer that needs no index."""
        with self._lock:
            return self._workspace.snapshot()

    def indexed(self) -> tuple[Workspace, bool]:
        """Wait until the index has every change so far. Return the workspace, and whether the wait was long enough."""
        self._workspace.index.flush_watcher()
        is_complete = self._workspace.index.wait_for_names(_PATIENCE_SECONDS)
        return self.snapshot(), is_complete

    def close(self) -> None:
        self._workspace.index.close()

    def _start(self, root: str, root_settings: settings.Settings) -> Workspace:
        workspace = Workspace(root, root_settings, Listener(changed=self._changed))
        workspace.index.start()
        return workspace

    def _changed(self, changes: Changes) -> None:
        with self._lock:
            self._workspace.changed(changes)
            touches_settings = not self._settings_files.isdisjoint([*changes.edited, *changes.moved])
            if touches_settings or changes.anything or changes.new_watch:
                self._load_settings()

    def _load_settings(self) -> None:
        """The workspace is replaced only if its index must be."""
        old = self._workspace
        loaded = settings.load(old.root)
        for problem in loaded.problems:
            log.info(problem)
        if loaded.unreadable:  # The file may be half written, and its last good state still says what to leave out.
            return
        if loaded.exclude == old.settings.exclude:
            old.settings = loaded
        else:
            old.index.close()
            self._workspace = self._start(old.root, loaded)
