"""`textDocument/definition`."""

from lsprotocol import types

from kwlsp.features.definition import definition
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    def _(session: SessionView, params: types.DefinitionParams) -> types.DefinitionResult:
        page = session.page(params.text_document.uri)
        result = definition(page.workspace, page.path, page.offset(params.position)) if page else None
        if result is None:
            return None
        targets = [session.location(location) for location in result.locations]
        if not session.supports("text_document.definition.link_support"):
            return targets
        source = session.range(result.source)
        return [types.LocationLink(target.uri, target.range, target.range, source) for target in targets]
