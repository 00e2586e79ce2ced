"""Shows the progress of long work in the editor."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.index.indexer import Progress
from kwlsp.server.server import Server

_MANY_FILES = 600  # Work on fewer files ends before anyone could read about it.
_SECONDS_BETWEEN_REPORTS = 0.2


class Phase(NamedTuple):
    """One stage of the work, and the percentages between which it moves the bar."""

    label: str
    start: int = 0
    end: int = 100


class WorkDoneProgress:
    """It appears at `begin`, or at the first report about many files. Any thread may call its public methods."""

    def __init__(
        self, server: Server, title: str, phases: Mapping[str, Phase], cancel: Callable[[], object] | None = None
    ) -> None:
        self._server = server
        self._title = title
        self._phases = phases
        self._cancel = cancel
        self._token = ""
        self._created: asyncio.Task[bool] | None = None  # Its result says whether the client accepted the token.
        self._reported_stage = ""
        self._reported_at = 0.0
        self._percentage = 0

    def begin(self) -> None:
        self._server.soon(self._begin)

    def report(self, progress: Progress) -> None:
        self._server.soon(lambda: self._report(progress))

    def end(self) -> None:
        self._server.soon(self._end)

    def _begin(self) -> None:
        if self._created is None and self._server.session.supports("window.work_done_progress"):
            self._token = f"kwlsp-{uuid.uuid4()}"
            self._percentage = 0
            self._created = asyncio.create_task(self._create(self._token))

    async def _create(self, token: str) -> bool:
        client, cancel = self._server.work_done_progress, self._cancel
        try:
            await client.create_async(token)
        except JsonRpcException:
            return False
        if cancel:
            client.tokens[token].add_done_callback(lambda _: cancel())
        cancellable = True if cancel else None
        client.begin(token, types.WorkDoneProgressBegin(title=self._title, percentage=0, cancellable=cancellable))
        return True

    def _report(self, progress: Progress) -> None:
        phase = self._phases.get(progress.stage)
        if phase is None:
            return
        if progress.total >= _MANY_FILES:
            self._begin()
        now = time.monotonic()
        is_due = now > self._reported_at + _SECONDS_BETWEEN_REPORTS
        if is_due or progress.stage != self._reported_stage or progress.done == progress.total:
            self._reported_stage, self._reported_at = progress.stage, now
            percentage = phase.start + (phase.end - phase.start) * progress.done // progress.total
            self._percentage = max(self._percentage, percentage)
            message = f"{phase.label} {progress.done:,}/{progress.total:,}"
            report = types.WorkDoneProgressReport(message=message, percentage=self._percentage)
            self._once_created(lambda token: self._server.work_done_progress.report(token, report))

    def _end(self) -> None:
        self._once_created(lambda token: self._server.work_done_progress.end(token, types.WorkDoneProgressEnd()))
        self._created = None

    def _once_created(self, send: Callable[[str], None]) -> None:
        """A task calls its callbacks in order, so the messages keep theirs."""
        token = self._token

        def send_if_accepted(created: asyncio.Task[bool]) -> None:
            if not created.cancelled() and created.result():
                send(token)

        if self._created:
            self._created.add_done_callback(send_if_accepted)


@contextlib.contextmanager
def request_progress(server: Server, title: str, phases: Mapping[str, Phase]) -> Iterator[WorkDoneProgress]:
    """Give an async handler a bar, whose Cancel button cancels the request."""
    task = asyncio.current_task()
    assert task
    bar = WorkDoneProgress(server, title, phases, task.cancel)
    try:
        yield bar
    finally:
        bar.end()
