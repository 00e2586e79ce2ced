"""`textDocument/references`."""

from lsprotocol import types

from kwlsp.features.references import references, references_in_source
from kwlsp.features.uses.limits import OnProgress
from kwlsp.server.searching import search_request
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @search_request(server, types.TEXT_DOCUMENT_REFERENCES, "Finding references")
    def _(session: SessionView, params: types.ReferenceParams, report: OnProgress) -> list[types.Location] | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        find = references if document.is_markdown else references_in_source
        result = find(document.workspace, document.file, document.offset(params.position), report)
        if result.note:
            server.tell(result.note)
        declarations = result.declarations if params.context.include_declaration else []
        return [session.location(location) for location in (*declarations, *result.uses, *result.locations)] or None
