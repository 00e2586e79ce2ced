"""`workspace/willRenameFiles`."""

from lsprotocol import types

from kwlsp.features.moves import relinked
from kwlsp.server.server import Server

_ANY_FILE = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")  # pages link to sources too


def register(server: Server) -> None:
    session = server.session

    @server.request(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions([_ANY_FILE]))
    def _(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        moves = {session.path(each.old_uri): session.path(each.new_uri) for each in params.files}
        # Folders may be nested, and the innermost says what a link from the root means.
        edits = [
            edit
            for workspace in session.workspaces.values()
            for edit in relinked(workspace, moves)
            if session.workspace(edit.location.path) is workspace
        ]
        return server.workspace_edit(edits) if edits else None
