"""`textDocument/definition`."""

from lsprotocol import types

from kwlsp.features.definition import definition, whole_target
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    def _(session: SessionView, params: types.DefinitionParams) -> types.DefinitionResult:
        page = session.page(params.text_document.uri)
        result = definition(page.workspace, page.path, page.offset(params.position)) if page else None
        if page is None or result is None:
            return None
        if not session.supports("text_document.definition.link_support"):
            return [session.location(location) for location in result.locations]
        source = session.range(result.source)
        return [
            types.LocationLink(
                target_uri=session.uri(location.path),
                target_range=session.range(whole_target(page.workspace, result, location)),
                target_selection_range=session.range(location),
                origin_selection_range=source,
            )
            for location in result.locations
        ]
