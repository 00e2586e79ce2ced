"""`textDocument/references`."""

from lsprotocol import types

from kwlsp.features.from_source import source_references
from kwlsp.features.references import references
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_REFERENCES)
    def _(params: types.ReferenceParams) -> list[types.Location] | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        find = references if document.is_markdown else source_references
        found = find(document.workspace, document.file, document.offset(params.position))
        if found.note:
            server.tell(found.note)
        declarations = found.declarations if params.context.include_declaration else []
        return [session.location(each) for each in (*declarations, *found.locations)] or None
