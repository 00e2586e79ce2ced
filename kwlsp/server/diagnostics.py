"""The diagnostics of the open files, kept up to date with whatever they depend on."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from lsprotocol import types

from kwlsp.diagnostics.engine import enabled, findings, level
from kwlsp.diagnostics.grouping import folded
from kwlsp.diagnostics.model import Finding
from kwlsp.server.server import Server
from kwlsp.server.session import Buffer
from kwlsp.vfs.files import digest
from kwlsp.workspace.workspace import Workspace

_UNNECESSARY = ("stale-keyword", "duplicate-keyword")  # editors fade these out


class _Known(NamedTuple):
    diagnostics: list[types.Diagnostic]
    setting: object  # what they depend on besides files
    fingerprints: dict[str, int]


class OpenFiles:
    """Only the feature thread uses it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self._known: dict[str, _Known] = {}
        self._told: dict[str, list[types.Diagnostic]] = {}  # what the client has, or has been asked to pull
        self._edited: set[str] = set()
        self._round = 0

    def pulled(self, path: str) -> list[types.Diagnostic]:
        diagnostics = self._diagnostics(path)
        if path in self._session.buffers:
            self._told[path] = diagnostics
        return diagnostics

    def edited(self, path: str) -> None:
        if pulls(self._server):
            self._told.pop(path, None)  # the client will ask
        else:
            self._edited.add(path)
        self.review()

    def closed(self, path: str, buffer: Buffer) -> None:
        self._known.pop(path, None)
        self._edited.discard(path)
        if self._told.pop(path, None) and not pulls(self._server):
            publish(self._server, buffer.uri, [])
        self.review()

    def review(self) -> None:
        """Each step waits behind the messages that have come, and a new round ends the old: so bursts coalesce."""
        self._round += 1
        waiting = sorted(self._told if pulls(self._server) else self._session.buffers, key=self._edited.__contains__)
        self._server.post(partial(self._step, self._round, waiting))

    def _step(self, own_round: int, waiting: list[str]) -> None:
        if own_round == self._round and waiting:
            path = waiting.pop()
            try:
                self._server.post(
                    partial(self._tell, path, self._session.buffers[path].version, self._diagnostics(path))
                )
            finally:
                self._server.post(partial(self._step, own_round, waiting))

    def _tell(self, path: str, version: int, diagnostics: list[types.Diagnostic]) -> None:
        buffer, told = self._session.buffers.get(path), self._told.get(path, [])
        if not buffer or buffer.version != version:
            return
        workspace = self._session.workspace(path)
        # After an edit even the same diagnostics are sent again, as the client has moved or dropped the old ones.
        if diagnostics != told or (path in self._edited and workspace and _is_page(workspace, path)):
            self._told[path] = diagnostics
            if pulls(self._server):
                refresh(self._server)
            else:
                publish(self._server, buffer.uri, diagnostics, version)
        self._edited.discard(path)

    def _diagnostics(self, path: str) -> list[types.Diagnostic]:
        workspace = self._session.workspace(path)
        if workspace is None:
            return []
        known, setting = self._known.get(path), (workspace, workspace.settings, set(self._session.buffers))
        fingerprint = workspace.files.fingerprint
        if (
            known
            and known.setting == setting
            and all(fingerprint(each) == was for each, was in known.fingerprints.items())
        ):
            return known.diagnostics
        workspace.new_revision()
        found, severity = page_findings(workspace, path), workspace.settings.severity
        diagnostics = [diagnostic(self._server, shown.finding, severity) for shown in folded(found)]
        if path in self._session.buffers:
            self._known[path] = _Known(
                diagnostics, setting, {each: fingerprint(each) for each in workspace.files.touched}
            )
        return diagnostics


def pulls(server: Server) -> bool:
    return server.supports("text_document.diagnostic") is not None


def page_findings(workspace: Workspace, path: str) -> list[Finding]:
    return findings(workspace, path, enabled(workspace.settings.severity)) if _is_page(workspace, path) else []


def diagnostic(server: Server, finding: Finding, severity: Mapping[str, str]) -> types.Diagnostic:
    session = server.session
    related = [types.DiagnosticRelatedInformation(session.location(at), text) for at, text in finding.related]
    fades = finding.code in _UNNECESSARY and server.supports("text_document.publish_diagnostics.tag_support")
    return types.Diagnostic(
        range=session.range(finding.location),
        message=finding.message,
        severity=types.DiagnosticSeverity[level(finding, severity).title()],
        code=finding.code or None,
        source="kwlsp",
        tags=[types.DiagnosticTag.Unnecessary] if fades else None,
        related_information=related or None,
    )


def result_id(content: object) -> str:
    return f"{digest(repr(content)):x}"


def publish(server: Server, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
    params = types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
    server.soon(lambda: server.text_document_publish_diagnostics(params))


def refresh(server: Server) -> None:
    if server.supports("workspace.diagnostics.refresh_support"):
        server.soon(lambda: server.workspace_diagnostic_refresh(None))


def _is_page(workspace: Workspace, path: str) -> bool:
    return bool(workspace.kind(path)) and not workspace.excluded(path)
