"""`textDocument/codeLens` in source files, and the command `kwlsp.openPage`."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from kwlsp.base import paths
from kwlsp.base.text import Location
from kwlsp.book.pages import is_markdown
from kwlsp.features.from_source import pages_about
from kwlsp.server.refresh import Refresh
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_OPEN_PAGE = "kwlsp.openPage"


def register(server: Server) -> None:
    refresh = Refresh(server, "code_lens", server.workspace_code_lens_refresh)

    @server.request(types.TEXT_DOCUMENT_CODE_LENS)
    def _(session: SessionView, params: types.CodeLensParams) -> list[types.CodeLens] | None:
        path = session.path(params.text_document.uri)
        workspace = session.workspace(path)
        if workspace is None or is_markdown(path) or not session.supports("window.show_document.support"):
            return None
        refresh.is_shown = True
        first_line = session.range(Location(path))
        return [
            types.CodeLens(first_line, types.Command(page.title, _OPEN_PAGE, arguments=[session.uri(page.path)]))
            for page in pages_about(workspace, path)
        ]

    @server.command(_OPEN_PAGE)
    async def open_page(*arguments: Any) -> None:
        uri = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], str) else ""
        page = await server.run(lambda session: session.page(uri)) if paths.from_uri(uri) else None
        if page is None or not page.workspace.files.inside(page.path):
            raise JsonRpcInvalidParams(f"{_OPEN_PAGE} takes the URI of one Markdown file of the workspace")
        if server.session.supports("window.show_document.support"):
            await server.window_show_document_async(types.ShowDocumentParams(paths.to_uri(page.path), take_focus=True))
