"""The diagnostics of the files that are not open, which the setting `workspaceDiagnostics` turns on."""

import asyncio
import contextlib
import logging
from itertools import groupby
from typing import NamedTuple

from lsprotocol import types

from kwlsp.base import paths
from kwlsp.base.settings import Settings
from kwlsp.diagnostics.check_pages import check_book
from kwlsp.diagnostics.engine import enabled
from kwlsp.diagnostics.model import Finding
from kwlsp.index.pool import PoolClosedError
from kwlsp.server.diagnostics import ask_to_pull, client_pulls, diagnostic, publish, result_id, shown_findings
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import Buffer, SessionView
from kwlsp.workspace.workspace import Workspace

_LONGEST_POLL = 60.0  # seconds

log = logging.getLogger(__name__)

DocumentReport = types.WorkspaceFullDocumentDiagnosticReport | types.WorkspaceUnchangedDocumentDiagnosticReport


class _PageResult(NamedTuple):
    id: str
    findings: list[Finding]
    settings: Settings


class ClosedFiles:
    """Its state belongs to the event loop."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self._enabled: dict[Workspace, Settings] = {}
        self._results: dict[str, _PageResult] = {}
        self._pushed_ids: dict[str, str] = {}
        self._updater: asyncio.Task[None] | None = None
        self._is_outdated = False
        self._has_news = asyncio.Event()

    def configured(self) -> None:
        workspaces = self._session.workspaces.values()
        now = {workspace: workspace.settings for workspace in workspaces if workspace.settings.workspace_diagnostics}
        if now != self._enabled:
            self._enabled = now
            self._start_update()

    def indexed(self) -> None:
        if self._enabled:
            self._start_update()

    def opened(self, path: str) -> None:
        self._pushed_ids.pop(path, None)

    def closed(self, path: str, _: Buffer) -> None:
        if path in self._results:
            self._has_news.set()
            self._push(path)

    async def pull(self, previous_ids: dict[str, str]) -> Json:
        """Clients ask again as soon as they have an answer, so one that would only repeat itself is held back."""
        if previous_ids and not self._has_news.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), _LONGEST_POLL)
        if self._updater:
            await asyncio.shield(self._updater)
        self._has_news.clear()
        items = await self._server.run(lambda session: _items(session, self._results, previous_ids))
        if any(item.kind == "full" for item in items):
            self._has_news.set()
        return await self._server.run_to_json(lambda _: types.WorkspaceDiagnosticReport(items))

    def _start_update(self) -> None:
        self._is_outdated = True
        if self._updater is None:
            self._updater = asyncio.create_task(self._update())

    async def _update(self) -> None:
        try:
            while self._is_outdated:
                self._is_outdated = False
                previous = self._results
                self._results = await self._server.run(_check_workspaces)
                if not client_pulls(self._session):
                    for path in {*self._pushed_ids, *self._results}:
                        self._push(path)
                        await asyncio.sleep(0)  # Other messages get a turn.
                elif _ids(previous) != _ids(self._results):
                    self._has_news.set()
                    ask_to_pull(self._server)
        except Exception:
            log.exception("the workspace's diagnostics failed")
        finally:
            self._updater = None

    def _push(self, path: str) -> None:
        if client_pulls(self._session) or path in self._session.buffers:
            return
        result = self._results.get(path)
        if self._pushed_ids.get(path) == (result.id if result else None):
            return
        if result:
            self._pushed_ids[path] = result.id
        else:
            del self._pushed_ids[path]
        publish(self._server, paths.to_uri(path), self._server.protocol.to_json(_diagnostics(self._session, result)))


def _check_workspaces(session: SessionView) -> dict[str, _PageResult]:
    results = {}
    for root in sorted(session.workspaces, key=len):  # Where folders are nested, the innermost has the last word.
        workspace = session.workspaces[root]
        settings = workspace.settings
        if not settings.workspace_diagnostics:
            continue
        with contextlib.suppress(PoolClosedError):  # The folder was removed meanwhile.
            findings = check_book(workspace, enabled(settings.book_severity)).findings
            for path, of_page in groupby(findings, lambda finding: finding.location.path):
                shown = [each._replace(fix=None, page_checksum=0) for each in shown_findings(session, list(of_page))]
                results[path] = _PageResult(result_id((shown, settings.severity)), shown, settings)
    return results


def _items(session: SessionView, results: dict[str, _PageResult], previous_ids: dict[str, str]) -> list[DocumentReport]:
    """A file that the client knows and that has no findings any more gets an empty report."""
    client_ids = {path: id_ for uri, id_ in previous_ids.items() if (path := paths.from_uri(uri))}
    items: list[DocumentReport] = []
    for path in sorted({*results, *client_ids}.difference(session.buffers)):
        uri, result = paths.to_uri(path), results.get(path)
        if result and result.id == client_ids.get(path):
            items.append(types.WorkspaceUnchangedDocumentDiagnosticReport(uri=uri, result_id=result.id, version=None))
        else:
            report = types.WorkspaceFullDocumentDiagnosticReport(
                uri=uri, items=_diagnostics(session, result), result_id=result.id if result else None, version=None
            )
            items.append(report)
    return items


def _diagnostics(session: SessionView, result: _PageResult | None) -> list[types.Diagnostic]:
    return [diagnostic(session, finding, result.settings.severity) for finding in result.findings] if result else []


def _ids(results: dict[str, _PageResult]) -> dict[str, str]:
    return {path: result.id for path, result in results.items()}
