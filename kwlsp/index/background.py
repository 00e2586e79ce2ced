"""The thread that keeps a server's index fresh."""

import logging
import threading
from collections.abc import Callable, Iterable

from kwlsp.index.pool import PoolClosedError

log = logging.getLogger(__name__)


class Background:
    """Runs `work(changes)` at once and after each change. Changes that come meanwhile are gathered for the next run."""

    def __init__(self, work: Callable[[set[str] | None], None], failed: Callable[[Exception], None]) -> None:
        self._work = work
        self._failed = failed
        self._wake = threading.Condition()
        self._changes: set[str] | None = None  # None: anything may have changed
        self._running = False
        self._closed = False

    @property
    def is_behind(self) -> bool:
        with self._wake:
            return self._running or self._changes != set()

    def start(self) -> None:
        threading.Thread(target=self._run, name="index", daemon=True).start()

    def changed(self, changes: Iterable[str] | None) -> None:
        with self._wake:
            self._changes = None if changes is None or self._changes is None else {*self._changes, *changes}
            self._wake.notify_all()

    def wait(self, seconds: float) -> bool:
        """Until there is nothing left to do. False if that takes longer."""
        with self._wake:
            return self._wake.wait_for(lambda: not self.is_behind, seconds)

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify_all()

    def _run(self) -> None:
        while True:
            with self._wake:
                self._running = False
                self._wake.notify_all()
                self._wake.wait_for(lambda: self._closed or self._changes != set())
                if self._closed:
                    return
                changes, self._changes, self._running = self._changes, set(), True
            try:
                self._work(changes)
            except PoolClosedError:
                return
            except Exception as error:
                log.exception("indexing failed")
                self._failed(error)
