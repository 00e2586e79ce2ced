"""`textDocument/foldingRange`. It folds whole lines, which every client supports."""

from lsprotocol import types

from kwlsp.features.folding import folds
from kwlsp.features.limits import MOST_ITEMS
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def _(session: SessionView, params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        most = session.supports("text_document.folding_range.range_limit") or MOST_ITEMS
        comment = types.FoldingRangeKind.Comment
        return [
            types.FoldingRange(fold.first_line, fold.last_line, kind=comment if fold.is_comment else None)
            for fold in folds(page.workspace, page.file, most)
        ]
