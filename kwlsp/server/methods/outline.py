"""`textDocument/documentSymbol`."""

from collections.abc import Iterator

from lsprotocol import types

from kwlsp.features.outline import SECTION, WORD, Symbol, outline
from kwlsp.server.methods.symbols import symbol_kind
from kwlsp.server.server import Server


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def _(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        page = session.page(params.text_document.uri)
        if page is None:
            return None
        known = server.supports("text_document.document_symbol.symbol_kind.value_set")

        def kind(symbol: Symbol) -> types.SymbolKind:
            # Editors give Markdown's headings this kind.
            return types.SymbolKind.String if symbol.kind == SECTION else symbol_kind(symbol.kind, known)

        def nested(symbol: Symbol) -> types.DocumentSymbol:
            return types.DocumentSymbol(
                name=symbol.name,
                kind=kind(symbol),
                detail=None if symbol.kind in (SECTION, WORD) else symbol.kind,
                range=session.range(symbol.extent),
                selection_range=session.range(symbol.location),
                children=[*map(nested, symbol.children)] or None,
            )

        def flat(symbols: list[Symbol], container: str | None) -> Iterator[types.SymbolInformation]:
            for each in symbols:
                place = types.Location(params.text_document.uri, session.range(each.extent))
                yield types.SymbolInformation(name=each.name, kind=kind(each), location=place, container_name=container)
                yield from flat(each.children, each.name)

        found = outline(page.workspace, page.file)
        if server.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
            return [*map(nested, found)]
        return [*flat(found, None)]
