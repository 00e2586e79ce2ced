"""Keeps the diagnostics of the open files up to date with whatever they depend on."""

import asyncio
import logging
from typing import NamedTuple

from kwlsp.server.diagnostics import (
    ask_to_pull,
    client_pulls,
    diagnostic,
    is_checked,
    page_findings,
    publish,
    result_id,
    shown_findings,
)
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import Buffer, SessionView
from kwlsp.workspace.workspace import Workspace

log = logging.getLogger(__name__)

_NO_DIAGNOSTICS = result_id([])
_MOST_WAIT_SECONDS = 0.25  # A slow request delays a file's first check by no more than this.


class FileReport(NamedTuple):
    diagnostics: Json
    id: str  # Equal diagnostics have equal ids.
    is_page: bool
    context: object  # The report depends on this, besides the files.
    fingerprints: dict[str, int]  # The keys are all that the check looked at.


class OpenFiles:
    """Its state belongs to the event loop. A review checks the files one at a time, the edited ones first."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self._reports: dict[str, FileReport] = {}
        self._client_ids: dict[str, str] = {}  # The client has these reports, or has been asked to pull them.
        self._edited: set[str] = set()
        self._has_new_file = False  # A file has been opened since the last check began.
        self._waiting: list[str] = []
        self._reviews = 0
        self._reviewer: asyncio.Task[None] | None = None
        self._checking: dict[str, asyncio.Task[None]] = {}

    async def pull(self, path: str) -> FileReport:
        reviews = self._reviews
        report = await self._report(path)
        if path in self._session.buffers:
            self._client_ids[path] = report.id
            if reviews != self._reviews:  # Something changed meanwhile, so this report may be out of date.
                self.review()
        return report

    def edited(self, path: str) -> None:
        if client_pulls(self._session):
            self._client_ids.pop(path, None)  # The client pulls after an edit without being asked.
        else:
            self._edited.add(path)
            self._has_new_file |= path not in self._reports
        self._stop_checking(path)
        self.review()

    def closed(self, path: str, buffer: Buffer) -> None:
        self._reports.pop(path, None)
        self._edited.discard(path)
        if self._client_ids.pop(path, _NO_DIAGNOSTICS) != _NO_DIAGNOSTICS and not client_pulls(self._session):
            publish(self._server, buffer.uri, Json([]))
        self._stop_checking(path)
        self.review()

    def review(self) -> None:
        """A new review replaces what is left of the last one, so a burst of changes costs little more than one."""
        self._reviews += 1
        paths = self._client_ids if client_pulls(self._session) else self._session.buffers
        self._waiting = sorted(paths, key=lambda path: path in self._edited)
        if self._reviewer is None or self._reviewer.done():
            self._reviewer = asyncio.create_task(self._review_waiting())

    def _stop_checking(self, path: str) -> None:
        if task := self._checking.pop(path, None):
            task.cancel()

    async def _review_waiting(self) -> None:
        while self._waiting:
            if self._has_new_file:
                # An editor sends a burst of requests with a file, and a check beside them would double their time.
                await self._server.wait_for_quiet(_MOST_WAIT_SECONDS)
                self._has_new_file = False
            if self._waiting:  # The file may have been closed meanwhile.
                await self._review_file(self._waiting.pop())

    async def _review_file(self, path: str) -> None:
        task = self._checking[path] = asyncio.create_task(self._update_client(path))
        await asyncio.wait([task])
        self._checking.pop(path, None)
        if not task.cancelled() and task.exception():
            log.error("checking %s failed", path, exc_info=task.exception())

    async def _update_client(self, path: str) -> None:
        report = await self._report(path)
        is_new = report.id != self._client_ids.get(path, _NO_DIAGNOSTICS)
        # After an edit even the same diagnostics are sent again, since the client has moved or dropped the old ones.
        if is_new or (path in self._edited and report.is_page):
            self._client_ids[path] = report.id
            if client_pulls(self._session):
                ask_to_pull(self._server)
            else:
                buffer = self._session.buffers[path]
                publish(self._server, buffer.uri, report.diagnostics, buffer.version)
        self._edited.discard(path)

    async def _report(self, path: str) -> FileReport:
        previous = self._reports.get(path)
        report = await self._server.run(lambda session: self._check(session, path, previous))
        if path in self._session.buffers:
            self._reports[path] = report
        return report

    def _check(self, session: SessionView, path: str, previous: FileReport | None) -> FileReport:
        """This runs in a thread. It returns `previous` if nothing that went into it has changed."""
        workspace = session.workspace(path)
        if workspace is None:
            return FileReport(Json([]), _NO_DIAGNOSTICS, False, None, {})
        files, context = workspace.files, _context(workspace)
        if previous and previous.context == context:
            fingerprints = previous.fingerprints.items()
            if all(files.fingerprint(touched) == fingerprint for touched, fingerprint in fingerprints):
                return previous
        workspace.new_revision()
        shown = shown_findings(session, page_findings(workspace, path))
        diagnostics = [diagnostic(session, finding, workspace.settings.severity) for finding in shown]
        plain = self._server.protocol.to_json(diagnostics)
        return FileReport(
            diagnostics=plain,
            id=result_id(plain.value),
            is_page=is_checked(workspace, path),
            context=context,
            # The page itself comes first, so that after an edit no other file is compared.
            fingerprints={touched: files.fingerprint(touched) for touched in (path, *files.touched)},
        )


def _context(workspace: Workspace) -> object:
    """A buffer with no file on the disk makes a link to it good, and no fingerprint shows that."""
    unsaved = {path for path in workspace.files.buffers if not workspace.files.is_regular(path)}
    return workspace.bounds, workspace.settings, unsaved
