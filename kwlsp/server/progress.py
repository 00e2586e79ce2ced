"""Indexing, as `$/progress`."""

import time
import uuid
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from kwlsp.index.indexer import Progress

_WORTH_SHOWING = 600  # files; a save is indexed before anyone could read about it
_EVERY = 0.2  # seconds
_STAGES = {
    "keywords": ("keyword files", 0, 12),
    "declarations": ("declarations", 12, 65),
    "template words": ("template words", 65, 80),
    "links": ("links", 80, 100),
}

Value = types.WorkDoneProgressBegin | types.WorkDoneProgressReport | types.WorkDoneProgressEnd


class Indexing:
    """One workspace's progress. Runs on the event loop."""

    def __init__(self, server: LanguageServer, wanted: bool) -> None:
        self._wanted = wanted
        self._server = server
        self._token = ""
        self._created: Future[Any] | None = None
        self._last = "", 0.0
        self._percentage = 0

    def begin(self) -> None:
        if self._created is None and self._wanted:
            self._token, self._percentage = f"kwlsp-{uuid.uuid4()}", 0
            self._created = self._server.window_work_done_progress_create(
                types.WorkDoneProgressCreateParams(self._token)
            )
            self._send(types.WorkDoneProgressBegin(title="Indexing", percentage=0))

    def report(self, progress: Progress) -> None:
        if progress.stage not in _STAGES:
            return
        if progress.total >= _WORTH_SHOWING:
            self.begin()
        if (
            progress.stage != self._last[0]
            or progress.done == progress.total
            or time.monotonic() > self._last[1] + _EVERY
        ):
            self._last = progress.stage, time.monotonic()
            label, low, high = _STAGES[progress.stage]
            self._percentage = max(self._percentage, low + (high - low) * progress.done // progress.total)
            message = f"{label} {progress.done:,}/{progress.total:,}"
            self._send(types.WorkDoneProgressReport(message=message, percentage=self._percentage))

    def end(self) -> None:
        self._send(types.WorkDoneProgressEnd())
        self._created = None

    def _send(self, value: Value) -> None:
        """In order, once the client has accepted the token."""
        params = types.ProgressParams(self._token, value)

        def send(created: Future[Any]) -> None:
            if not created.cancelled() and not created.exception():
                self._server.progress(params)

        if self._created:
            self._created.add_done_callback(send)
