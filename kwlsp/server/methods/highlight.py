"""`textDocument/documentHighlight`."""

from lsprotocol import types

from kwlsp.features.highlight import highlights
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session, kinds = server.session, types.DocumentHighlightKind

    @server.request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def _(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        page = session.page(params.text_document.uri)
        found = highlights(page.workspace, page.file, page.offset(params.position)) if page else []
        return [
            types.DocumentHighlight(session.range(each.location), kinds.Write if each.is_heading else kinds.Text)
            for each in found
        ] or None
