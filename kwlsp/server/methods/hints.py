"""`textDocument/inlayHint`."""

from lsprotocol import types

from kwlsp.base.text import Span
from kwlsp.features.hints import hints
from kwlsp.index.stages import DECLARATIONS
from kwlsp.server.refresh import Refresh
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_SECONDS = 10.0
_SECONDS_WHILE_INDEXING = 1.0  # The client is asked to refresh when the index is full, and gets the rest then.


def register(server: Server) -> None:
    refresh = Refresh(server, "inlay_hint", server.workspace_inlay_hint_refresh)

    @server.request(types.TEXT_DOCUMENT_INLAY_HINT)
    def _(session: SessionView, params: types.InlayHintParams) -> list[types.InlayHint] | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        refresh.is_shown = True
        span = Span(page.offset(params.range.start), page.offset(params.range.end))
        will_refresh = refresh.is_supported and not page.workspace.index.is_full(DECLARATIONS)
        return [
            types.InlayHint(session.position(hint.point), hint.label, padding_left=True)
            for hint in hints(page.workspace, page.file, span, _SECONDS_WHILE_INDEXING if will_refresh else _SECONDS)
        ]
