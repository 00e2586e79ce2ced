"""`textDocument/references`."""

from lsprotocol import types

from kwlsp.features.from_source import source_references
from kwlsp.features.references import references
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_REFERENCES)
    def _(session: SessionView, params: types.ReferenceParams) -> list[types.Location] | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        find = references if document.is_markdown else source_references
        result = find(document.workspace, document.file, document.offset(params.position))
        if result.note:
            server.tell(result.note)
        declarations = result.declarations if params.context.include_declaration else []
        return [session.location(location) for location in (*declarations, *result.locations)] or None
