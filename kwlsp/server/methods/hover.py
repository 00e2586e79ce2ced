"""`textDocument/hover`."""

from lsprotocol import types

from kwlsp.features.hover import hover
from kwlsp.features.in_source import hover_in_source
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_STYLES = {types.MarkupKind.Markdown: MARKDOWN, types.MarkupKind.PlainText: PLAIN}


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_HOVER)
    def _(session: SessionView, params: types.HoverParams) -> types.Hover | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        kind = session.markup_kind("text_document.hover.content_format")
        offset = document.offset(params.position)
        if document.is_markdown:
            result = hover(document.workspace, document.path, offset, _STYLES[kind])
        else:
            result = hover_in_source(document.workspace, document.file, offset, _STYLES[kind])
        return types.Hover(types.MarkupContent(kind, result.text), session.range(result.source)) if result else None
