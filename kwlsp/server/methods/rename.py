"""`textDocument/rename` and `textDocument/prepareRename`."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.features.rename import RenameError, prepare_rename, rename
from kwlsp.server.server import Server, as_plain_message
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(session: SessionView, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        with _as_request_failure():
            target = prepare_rename(page.workspace, page.file, page.offset(params.position))
        name = target.span.of(target.file.string).replace("\n", " ")
        return types.PrepareRenamePlaceholder(session.range(target.source), name)

    @server.request(types.TEXT_DOCUMENT_RENAME)
    def _(session: SessionView, params: types.RenameParams) -> types.WorkspaceEdit | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        others = [workspace for workspace in session.workspaces.values() if workspace is not page.workspace]
        with _as_request_failure():
            edits = rename(page.workspace, page.file, page.offset(params.position), params.new_name, others)
        return session.workspace_edit(edits)


@contextmanager
def _as_request_failure() -> Iterator[None]:
    try:
        yield
    except RenameError as error:
        raise JsonRpcException(as_plain_message(str(error)), types.LSPErrorCodes.RequestFailed.value) from None
