"""`textDocument/documentHighlight`."""

from lsprotocol import types
from lsprotocol.types import DocumentHighlightKind

from kwlsp.features.highlight import highlights
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def _(session: SessionView, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        result = []
        for highlight in highlights(page.workspace, page.file, page.offset(params.position)):
            kind = DocumentHighlightKind.Write if highlight.is_heading else DocumentHighlightKind.Text
            result.append(types.DocumentHighlight(session.range(highlight.location), kind))
        return result or None
