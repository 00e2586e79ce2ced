"""Turns findings into diagnostics, and sends them. The open and the closed files each have a module that uses this."""

from collections.abc import Mapping

from lsprotocol import types

from kwlsp.diagnostics.engine import enabled, findings, level
from kwlsp.diagnostics.freshness import RUN_GENERATE
from kwlsp.diagnostics.grouping import folded, unfolded
from kwlsp.diagnostics.model import Finding
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView
from kwlsp.vfs.disk import digest
from kwlsp.workspace.workspace import Workspace

REGENERATE = "Regenerate this page"
_UNNECESSARY = ("stale-keyword", "duplicate-keyword")  # Editors fade these out.


def client_pulls(session: SessionView) -> bool:
    return session.supports("text_document.diagnostic") is not None


def shows_related(session: SessionView) -> bool:
    kinds = ("publish_diagnostics", "diagnostic")
    return any(session.supports(f"text_document.{kind}.related_information") for kind in kinds)


def shown_findings(session: SessionView, of_file: list[Finding]) -> list[Finding]:
    """Many findings of one cause are folded into one, if the client can list the others under it."""
    return [group.finding for group in (folded if shows_related(session) else unfolded)(of_file)]


def is_checked(workspace: Workspace, path: str) -> bool:
    return bool(workspace.kind(path)) and not workspace.excluded(path)


def page_findings(workspace: Workspace, path: str) -> list[Finding]:
    return findings(workspace, path, enabled(workspace.settings.severity)) if is_checked(workspace, path) else []


def diagnostic(session: SessionView, finding: Finding, severity: Mapping[str, str]) -> types.Diagnostic:
    related = [types.DiagnosticRelatedInformation(session.location(place), text) for place, text in finding.related]
    fades = finding.code in _UNNECESSARY and session.supports("text_document.publish_diagnostics.tag_support")
    return types.Diagnostic(
        range=session.range(finding.location),
        message=finding.message.replace(RUN_GENERATE, f'use the quick fix "{REGENERATE}"'),
        severity=types.DiagnosticSeverity[level(finding, severity).title()],
        code=finding.code or None,
        source="kwlsp",
        tags=[types.DiagnosticTag.Unnecessary] if fades else None,
        related_information=related if related and shows_related(session) else None,
    )


def result_id(content: object) -> str:
    return f"{digest(repr(content)):x}"


def publish(server: Server, uri: str, diagnostics: Json, version: int | None = None) -> None:
    params = {"uri": uri, "diagnostics": diagnostics.value}
    if version is not None:
        params["version"] = version
    server.soon(lambda: server.protocol.send_json(method=types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params=params))


def ask_to_pull(server: Server) -> None:
    if server.session.supports("workspace.diagnostics.refresh_support"):
        server.soon(lambda: server.workspace_diagnostic_refresh(None))
