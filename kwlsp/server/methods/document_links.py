"""`textDocument/documentLink` and `documentLink/resolve`."""

from lsprotocol import types

from kwlsp.base.text import Location
from kwlsp.features.document_links import document_links, opened
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    def address(opens: Location | str | None) -> str | None:
        if not isinstance(opens, Location):
            return opens
        return session.uri(opens.path) + (f"#L{opens.start.line + 1}" if opens.start.line else "")

    @server.request(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def _(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        uri = params.text_document.uri
        page = session.page(uri)
        if page is None:
            return None
        return [
            types.DocumentLink(session.range(it.source), address(it.opens), data=None if it.opens else [uri, it.target])
            for it in document_links(page.workspace, page.file)
        ]

    @server.request(types.DOCUMENT_LINK_RESOLVE)
    def resolve(link: types.DocumentLink) -> types.DocumentLink:
        match link.data:
            case [str(uri), str(target)] if page := session.page(uri):
                link.target = address(opened(page.workspace, page.path, target))
        return link
