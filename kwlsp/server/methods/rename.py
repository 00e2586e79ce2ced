"""`textDocument/rename` and `textDocument/prepareRename`."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.base.text import printable
from kwlsp.features.rename import RefusedError, renamable, rename
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        with _refusing():
            found = renamable(page.workspace, page.file, page.offset(params.position))
        name = " ".join(found.span.of(found.file.string).split("\n"))
        return types.PrepareRenamePlaceholder(session.range(found.source), name)

    @server.request(types.TEXT_DOCUMENT_RENAME)
    def _(params: types.RenameParams) -> types.WorkspaceEdit | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        others = [each for each in session.workspaces.values() if each is not page.workspace]
        with _refusing():
            edits = rename(page.workspace, page.file, page.offset(params.position), params.new_name, others)
        return server.workspace_edit(edits)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        message = printable(str(error)).replace("](", "] (")
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value) from None
