"""`textDocument/documentSymbol`."""

from collections.abc import Iterator

from lsprotocol import types

from kwlsp.features.outline import SECTION, WORD, OutlineSymbol, outline
from kwlsp.server.methods.symbols import symbol_kind
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def _(session: SessionView, params: types.DocumentSymbolParams) -> types.DocumentSymbolResult:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        symbols = outline(page.workspace, page.file)
        if session.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
            return [_nested(session, symbol) for symbol in symbols]
        return list(_flat(session, params.text_document.uri, symbols, None))


def _nested(session: SessionView, symbol: OutlineSymbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=symbol.name,
        kind=_kind(session, symbol),
        detail=None if symbol.kind in (SECTION, WORD) else symbol.kind,
        range=session.range(symbol.extent),
        selection_range=session.range(symbol.location),
        children=[_nested(session, child) for child in symbol.children] or None,
    )


def _flat(
    session: SessionView, uri: str, symbols: list[OutlineSymbol], container: str | None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        location, kind = types.Location(uri, session.range(symbol.extent)), _kind(session, symbol)
        yield types.SymbolInformation(name=symbol.name, kind=kind, location=location, container_name=container)
        yield from _flat(session, uri, symbol.children, symbol.name)


def _kind(session: SessionView, symbol: OutlineSymbol) -> types.SymbolKind:
    if symbol.kind == SECTION:
        return types.SymbolKind.String  # Editors give Markdown's headings this kind.
    return symbol_kind(symbol.kind, session.supports("text_document.document_symbol.symbol_kind.value_set"))
