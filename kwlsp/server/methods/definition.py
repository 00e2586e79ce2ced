"""`textDocument/definition`."""

from lsprotocol import types

from kwlsp.features.definition import definition
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    def _(params: types.DefinitionParams) -> list[types.Location] | list[types.LocationLink] | None:
        page = session.page(params.text_document.uri)
        found = definition(page.workspace, page.path, page.offset(params.position)) if page else None
        if found is None:
            return None
        locations = [session.location(each) for each in found.locations]
        if not server.supports("text_document.definition.link_support"):
            return locations
        return [types.LocationLink(each.uri, each.range, each.range, session.range(found.source)) for each in locations]
