"""`textDocument/inlayHint`."""

import time

from lsprotocol import types

from kwlsp.base.text import Span
from kwlsp.features.hints import Hints, hints
from kwlsp.index.stages import DECLARATIONS
from kwlsp.server.refresh import Refresh
from kwlsp.server.server import Server

_TURN = 0.02  # seconds of work, after which other requests get their turn
_PATIENCE = 10.0
_PATIENCE_WHILE_INDEXING = 1.0  # for a client that will ask again


def register(server: Server) -> None:
    session = server.session
    refresh = Refresh(server, "inlay_hint", server.workspace_inlay_hint_refresh)

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def _(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        labels: dict[str, str] = {}
        began = time.monotonic()

        def turn() -> Hints | None:
            page = session.page(params.text_document.uri)
            if page is None:
                return None
            refresh.shown = True
            span = Span(page.offset(params.range.start), page.offset(params.range.end))
            found = hints(page.workspace, page.file, span, labels, _TURN)
            indexing = refresh.is_supported and not page.workspace.index.is_full(DECLARATIONS)
            late = time.monotonic() > began + (_PATIENCE_WHILE_INDEXING if indexing else _PATIENCE)
            return found._replace(complete=found.complete or late)

        while (found := await server.run(turn)) and not found.complete:
            pass
        if found is None:
            return None
        return [types.InlayHint(session.position(each.point), each.label, padding_left=True) for each in found.found]
