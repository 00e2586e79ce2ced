"""`workspace/willRenameFiles`."""

from collections.abc import Callable

from lsprotocol import types

from kwlsp.base.text import Edit
from kwlsp.features.moves import STAGE, edits_for_moves
from kwlsp.index.indexer import Progress
from kwlsp.server.progress import Phase, request_progress
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

# Pages link to source files too, so a move of any file matters.
_ANY_FILE = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")


def register(server: Server) -> None:
    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions([_ANY_FILE]))
    async def _(params: types.RenameFilesParams) -> Json:
        with request_progress(server, "Updating links", {STAGE: Phase("pages")}) as bar:
            return await server.run_to_json(lambda session: _workspace_edit(session, params, bar.report))


def _workspace_edit(
    session: SessionView, params: types.RenameFilesParams, report: Callable[[Progress], None]
) -> types.WorkspaceEdit | None:
    moves = {session.path(file.old_uri): session.path(file.new_uri) for file in params.files}
    edits: list[Edit] = []
    for workspace in session.workspaces.values():
        proposed = edits_for_moves(workspace, moves, report)
        # Folders may be nested, and the innermost decides what a link from the root means.
        own = {path for path in {edit.location.path for edit in proposed} if session.workspace(path) is workspace}
        edits += (edit for edit in proposed if edit.location.path in own)
    return session.workspace_edit(edits) if edits else None
