"""`textDocument/documentLink` and `documentLink/resolve`."""

from lsprotocol import types

from kwlsp.base.text import Location
from kwlsp.features.document_links import document_links, resolve_link
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def _(session: SessionView, params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        uri = params.text_document.uri
        page = session.page(uri)
        if page is None:
            return None
        return [
            types.DocumentLink(
                range=session.range(link.source),
                target=_address(session, link.opens),
                data=None if link.opens else [uri, link.target],
            )
            for link in document_links(page.workspace, page.file)
        ]

    @server.request(types.DOCUMENT_LINK_RESOLVE)
    def resolve(session: SessionView, link: types.DocumentLink) -> types.DocumentLink:
        match link.data:
            case [str(uri), str(target)] if page := session.page(uri):
                link.target = _address(session, resolve_link(page.workspace, page.path, target))
        return link


def _address(session: SessionView, opens: Location | str | None) -> str | None:
    if not isinstance(opens, Location):
        return opens
    uri = session.uri(opens.path)
    return f"{uri}#L{opens.start.line + 1}" if opens.start.line else uri
