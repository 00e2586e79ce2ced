"""`workspace/symbol`."""

import heapq
from collections.abc import Sequence

from lsprotocol import types
from lsprotocol.types import SymbolKind

from kwlsp.features.symbols import Symbol, symbols
from kwlsp.server.server import Server
from kwlsp.server.session import Session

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
    def _(params: types.WorkspaceSymbolParams) -> list[dict[str, object]]:
        workspaces = session.workspaces.values()
        for workspace in workspaces:
            workspace.index.settle()
        merged = heapq.merge(*(symbols(each, params.query) for each in workspaces), key=lambda symbol: symbol.rank)
        once = list({symbol.location: symbol for symbol in merged}.values())  # folders may be nested
        known = server.supports("workspace.symbol.symbol_kind.value_set")
        most = max((each.settings.max_symbols for each in workspaces), default=0)
        kinds = {kind: symbol_kind(kind, known).value for kind in {symbol.kind for symbol in once}}
        return [_information(session, symbol, kinds[symbol.kind]) for symbol in once[:most]]


def symbol_kind(kind: str, known: Sequence[SymbolKind] | None) -> SymbolKind:
    """For a declaration's kind, or anything else for a mere word. `known` is what the client advertises."""
    choices = _KINDS.get(kind, _WORD)
    return choices[0] if known and choices[0] in known else choices[-1]


def _information(session: Session, symbol: Symbol, kind: int) -> dict[str, object]:
    """A SymbolInformation as plain JSON: 200 of lsprotocol's objects would take a third of the answer's time."""
    path, start, end = symbol.location
    span = {
        "start": {"line": start.line, "character": start.character(session.units)},
        "end": {"line": end.line, "character": end.character(session.units)},
    }
    container = {"containerName": symbol.container} if symbol.container else {}
    return {
        "name": symbol.label,
        "kind": kind,
        "location": {"uri": session.uri(path), "range": span},
        **container,
    }
