"""Findings as diagnostics. A client pulls them if it can, and is otherwise sent them."""

from lsprotocol import types

from kwlsp.server.diagnostics import client_pulls
from kwlsp.server.open_diagnostics import OpenFiles
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.workspace_diagnostics import ClosedFiles


def register(server: Server) -> None:
    session = server.session
    open_files, closed_files = OpenFiles(server), ClosedFiles(server)

    async def pull_document(params: types.DocumentDiagnosticParams) -> Json:
        report = await open_files.pull(session.path(params.text_document.uri))
        if report.id == params.previous_result_id:
            return Json({"kind": "unchanged", "resultId": report.id})
        return Json({"kind": "full", "resultId": report.id, "items": report.diagnostics.value})

    async def pull_workspace(params: types.WorkspaceDiagnosticParams) -> Json:
        return await closed_files.pull({previous.uri: previous.value for previous in params.previous_result_ids})

    def offer_pulling() -> None:
        if client_pulls(session):
            # Once Neovim is offered the workspace's diagnostics, it answers a refresh by pulling only those.
            offers_workspace = server.client_name != "Neovim"
            options = types.DiagnosticOptions(
                identifier="kwlsp", inter_file_dependencies=True, workspace_diagnostics=offers_workspace
            )
            server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)(pull_document)
            server.feature(types.WORKSPACE_DIAGNOSTIC)(pull_workspace)

    server.on_initialize.append(offer_pulling)
    server.on_indexed.append(closed_files.indexed)
    session.on_edit += [open_files.edited, closed_files.opened]
    session.on_close += [open_files.closed, closed_files.closed]
    session.on_change += [open_files.review, closed_files.configured]
