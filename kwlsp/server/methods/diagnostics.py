"""Findings as diagnostics: pulled if the client can, else pushed."""

from lsprotocol import types

from kwlsp.server.diagnostics import OpenFiles, pulls, result_id
from kwlsp.server.server import Server
from kwlsp.server.workspace_diagnostics import ClosedFiles

Report = types.RelatedFullDocumentDiagnosticReport | types.RelatedUnchangedDocumentDiagnosticReport


def register(server: Server) -> None:
    session = server.session
    opened, closed = OpenFiles(server), ClosedFiles(server)

    def pull(params: types.DocumentDiagnosticParams) -> Report:
        diagnostics = opened.pulled(session.path(params.text_document.uri))
        result = result_id(diagnostics)
        if result == params.previous_result_id:
            return types.RelatedUnchangedDocumentDiagnosticReport(result_id=result)
        return types.RelatedFullDocumentDiagnosticReport(items=diagnostics, result_id=result)

    def initialize() -> None:
        if pulls(server):
            # Neovim, once offered the workspace's findings, answers a refresh by pulling only those.
            whole = server.client_name != "Neovim"
            options = types.DiagnosticOptions(
                identifier="kwlsp", inter_file_dependencies=True, workspace_diagnostics=whole
            )
            server.request(types.TEXT_DOCUMENT_DIAGNOSTIC, options)(pull)

            @server.feature(types.WORKSPACE_DIAGNOSTIC)
            async def _(params: types.WorkspaceDiagnosticParams) -> types.WorkspaceDiagnosticReport:
                return await closed.pulled({each.uri: each.value for each in params.previous_result_ids})

    server.on_initialize.append(initialize)
    server.on_indexed.append(lambda: server.post(closed.outdate))
    session.on_edit += opened.edited, closed.opened
    session.on_close += opened.closed, closed.closed
    session.on_change += opened.review, closed.configured
