"""`textDocument/implementation`."""

from lsprotocol import types

from kwlsp.features.uses.for_editor import LIMITS, declarations_at, search_note
from kwlsp.features.uses.implementations import implementations
from kwlsp.features.uses.limits import OnProgress
from kwlsp.server.searching import search_request
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @search_request(server, types.TEXT_DOCUMENT_IMPLEMENTATION, "Finding implementations")
    def _(session: SessionView, params: types.ImplementationParams, report: OnProgress) -> list[types.Location] | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        workspace = document.workspace
        declarations = declarations_at(workspace, document.file, document.offset(params.position))
        if not declarations:
            return None
        found = implementations(workspace, declarations, LIMITS, report)
        if message := search_note(workspace, declarations[0].name, found):
            server.tell(message)
        return [session.location(each.shown.location) for each in found.certain] or None
