"""`textDocument/definition`."""

from lsprotocol import types

from kwlsp.features.definition import definition, whole_target
from kwlsp.features.in_source import definition_in_source
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DEFINITION)
    def _(session: SessionView, params: types.DefinitionParams) -> types.DefinitionResult:
        document = session.document(params.text_document.uri)
        if document is None:
            return None
        workspace, offset = document.workspace, document.offset(params.position)
        if document.is_markdown:
            result = definition(workspace, document.path, offset)
        else:
            result = definition_in_source(workspace, document.file, offset)
        if result is None:
            return None
        if not session.supports("text_document.definition.link_support"):
            return [session.location(location) for location in result.locations]
        source = session.range(result.source)
        return [
            types.LocationLink(
                target_uri=session.uri(location.path),
                target_range=session.range(whole_target(workspace, result, location)),
                target_selection_range=session.range(location),
                origin_selection_range=source,
            )
            for location in result.locations
        ]
