"""`textDocument/hover`."""

from lsprotocol import types

from kwlsp.features.hover import hover
from kwlsp.features.prose import MARKDOWN, PLAIN
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_HOVER)
    def _(params: types.HoverParams) -> types.Hover | None:
        page = session.page(params.text_document.uri)
        markdown = types.MarkupKind.Markdown in (server.supports("text_document.hover.content_format") or ())
        style, kind = (MARKDOWN, types.MarkupKind.Markdown) if markdown else (PLAIN, types.MarkupKind.PlainText)
        found = hover(page.workspace, page.path, page.offset(params.position), style) if page else None
        return types.Hover(types.MarkupContent(kind, found.text), session.range(found.source)) if found else None
