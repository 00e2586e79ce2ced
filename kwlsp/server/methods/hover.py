"""`textDocument/hover`."""

from lsprotocol import types

from kwlsp.features.from_source import source_hover
from kwlsp.features.hover import hover
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_HOVER)
    def _(params: types.HoverParams) -> types.Hover | None:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        markdown = types.MarkupKind.Markdown in (server.supports("text_document.hover.content_format") or ())
        style, kind = (MARKDOWN, types.MarkupKind.Markdown) if markdown else (PLAIN, types.MarkupKind.PlainText)
        offset = document.offset(params.position)
        if document.is_markdown:
            found = hover(document.workspace, document.path, offset, style)
        else:
            found = source_hover(document.workspace, document.file, offset, style)
        return types.Hover(types.MarkupContent(kind, found.text), session.range(found.source)) if found else None
