"""`textDocument/foldingRange`."""

from lsprotocol import types

from kwlsp.features.folding import folds
from kwlsp.features.limits import MOST_ITEMS
from kwlsp.server.server import Server


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def _(params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        page = server.session.page(params.text_document.uri)
        if page is None:
            return None
        most = server.supports("text_document.folding_range.range_limit") or MOST_ITEMS
        # Whole lines only, which every client takes.
        return [
            types.FoldingRange(each.first, each.last, kind=types.FoldingRangeKind.Comment if each.is_comment else None)
            for each in folds(page.workspace, page.file, most)
        ]
