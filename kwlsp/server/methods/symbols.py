"""`workspace/symbol`."""

import heapq
from collections.abc import Sequence

from lsprotocol import types
from lsprotocol.types import SymbolKind

from kwlsp.features.symbols import symbols
from kwlsp.server.server import Server

# Each with the kind to send to a client that knows only the first 18.
_KINDS = {
    "class": (SymbolKind.Class,),
    "struct": (SymbolKind.Struct, SymbolKind.Class),
    "interface": (SymbolKind.Interface,),
    "enum": (SymbolKind.Enum,),
    "alias": (SymbolKind.TypeParameter, SymbolKind.Class),
    "namespace": (SymbolKind.Namespace,),
    "function": (SymbolKind.Function,),
    "macro": (SymbolKind.Constant,),
    "constant": (SymbolKind.Constant,),
    "variable": (SymbolKind.Variable,),
    "method": (SymbolKind.Method,),
    "constructor": (SymbolKind.Constructor,),
    "property": (SymbolKind.Property,),
    "field": (SymbolKind.Field,),
    "enumerator": (SymbolKind.EnumMember, SymbolKind.Constant),
}
_WORD = SymbolKind.Key, SymbolKind.String


def register(server: Server) -> None:
    session = server.session

    @server.request(types.WORKSPACE_SYMBOL)
    def _(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        workspaces = session.workspaces.values()
        for workspace in workspaces:
            workspace.index.settle()
        merged = heapq.merge(*(symbols(each, params.query) for each in workspaces), key=lambda symbol: symbol.rank)
        once = list({symbol.location: symbol for symbol in merged}.values())  # folders may be nested
        known = server.supports("workspace.symbol.symbol_kind.value_set")
        return [
            types.SymbolInformation(
                name=symbol.label,
                kind=symbol_kind(symbol.kind, known),
                location=session.location(symbol.location),
                container_name=symbol.container or None,
            )
            for symbol in once[: max((each.settings.max_symbols for each in workspaces), default=0)]
        ]


def symbol_kind(kind: str, known: Sequence[SymbolKind] | None) -> SymbolKind:
    """For a declaration's kind, or anything else for a mere word. `known` is what the client advertises."""
    choices = _KINDS.get(kind, _WORD)
    return choices[0] if known and choices[0] in known else choices[-1]
