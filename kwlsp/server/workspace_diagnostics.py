"""The opt-in report on the files that are not open. It is worked out in a thread of its own."""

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
from kwlsp.diagnostics.grouping import folded
from kwlsp.diagnostics.model import Finding
from kwlsp.index.pool import PoolClosedError
from kwlsp.server.diagnostics import diagnostic, publish, pulls, refresh, result_id
from kwlsp.server.server import Server
from kwlsp.server.session import Buffer
from kwlsp.workspace.workspace import Workspace

_AT_ONCE = 100  # files that are pushed before other messages get a turn
_HELD_FOR = 60.0  # seconds

log = logging.getLogger(__name__)

Item = types.WorkspaceFullDocumentDiagnosticReport | types.WorkspaceUnchangedDocumentDiagnosticReport


class _Result(NamedTuple):
    id: str
    findings: list[Finding]
    settings: Settings


class ClosedFiles:
    """The hooks run on the feature thread, and hand over to the loop, which owns the rest."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._wanted: dict[Workspace, Settings] = {}
        self._results: dict[str, _Result] = {}
        self._pushed: dict[str, str] = {}
        self._task: asyncio.Task[None] | None = None
        self._outdated = False
        self._news = asyncio.Event()

    def configured(self) -> None:
        workspaces = self._server.session.workspaces.values()
        wanted = {each: each.settings for each in workspaces if each.settings.workspace_diagnostics}
        if wanted != self._wanted:
            self._wanted = wanted
            self._server.soon(self._start)

    def outdate(self) -> None:
        if self._wanted:
            self._server.soon(self._start)

    def opened(self, path: str) -> None:
        self._server.soon(lambda: self._pushed.pop(path, None))

    def closed(self, path: str, _: Buffer) -> None:
        if path in self._results:
            self._server.soon(self._news.set)
            self._server.soon(lambda: self._push(path))

    async def pulled(self, previous: dict[str, str]) -> types.WorkspaceDiagnosticReport:
        """Clients ask again as soon as they have an answer, so one that would only repeat itself is held back."""
        await self._server.run(lambda: None)  # the settings that came before it
        if previous and not self._news.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), _HELD_FOR)
        if self._task:
            await asyncio.shield(self._task)
        self._news.clear()
        items = await asyncio.to_thread(self._items, previous)
        if any(item.kind == "full" for item in items):
            self._news.set()
        return types.WorkspaceDiagnosticReport(items)

    def _items(self, previous: dict[str, str]) -> list[Item]:
        known = {paths.from_uri(uri): result for uri, result in previous.items()}
        results, items = self._results, list[Item]()
        for path in sorted({*results, *filter(None, known)}.difference(self._server.session.buffers.copy())):
            uri, result = paths.to_uri(path), results[path].id if path in results else None
            if result and result == known.get(path):
                items.append(types.WorkspaceUnchangedDocumentDiagnosticReport(uri=uri, result_id=result, version=None))
            else:
                found = self._diagnostics(results.get(path))
                items.append(
                    types.WorkspaceFullDocumentDiagnosticReport(uri=uri, items=found, result_id=result, version=None)
                )
        return items

    def _start(self) -> None:
        self._outdated = True
        if self._task is None:
            self._task = asyncio.create_task(self._update())

    async def _update(self) -> None:
        try:
            while self._outdated:
                self._outdated = False
                before, self._results = self._results, await asyncio.to_thread(_results, self._wanted)
                if before != self._results and pulls(self._server):
                    self._news.set()
                    refresh(self._server)
                for number, path in enumerate({*self._pushed, *self._results}):
                    self._push(path)
                    if number % _AT_ONCE == 0:
                        await asyncio.sleep(0.001)
        except Exception:
            log.exception("the workspace's diagnostics failed")
        finally:
            self._task = None

    def _push(self, path: str) -> None:
        result = self._results.get(path)
        if (
            pulls(self._server)
            or path in self._server.session.buffers
            or self._pushed.get(path) == (result and result.id)
        ):
            return
        self._pushed.pop(path, None)
        if result:
            self._pushed[path] = result.id
        publish(self._server, paths.to_uri(path), self._diagnostics(result))

    def _diagnostics(self, result: _Result | None) -> list[types.Diagnostic]:
        return [diagnostic(self._server, each, result.settings.severity) for each in result.findings] if result else []


def _results(wanted: dict[Workspace, Settings]) -> dict[str, _Result]:
    results = {}
    for workspace, settings in sorted(wanted.items(), key=lambda pair: len(pair[0].root)):  # the innermost wins
        with contextlib.suppress(PoolClosedError):  # its folder was removed
            found = check_book(workspace, enabled(settings.severity)).findings
            for path, group in groupby(found, lambda finding: finding.location.path):
                shown = [each.finding._replace(fix=None, basis=0) for each in folded(list(group))]
                results[path] = _Result(result_id((shown, settings.severity)), shown, settings)
    return results
