"""`workspace/symbol`."""

from collections.abc import Sequence

from lsprotocol import types
from lsprotocol.types import SymbolKind

from kwlsp.features.symbols import SymbolMatch, summary, symbols
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

# A client that knows only LSP's first 18 kinds is sent the last of each tuple.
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
    "table": (SymbolKind.Struct, SymbolKind.Class),
    "view": (SymbolKind.Struct, SymbolKind.Class),
    "cte": (SymbolKind.Variable,),
    "column": (SymbolKind.Field,),
    "module": (SymbolKind.Module,),
    "resource": (SymbolKind.Object, SymbolKind.Class),
    "output": (SymbolKind.Property,),
    "target": (SymbolKind.Function,),
    "option": (SymbolKind.Boolean,),
    "heading": (SymbolKind.String,),
    "label": (SymbolKind.Constant,),
    "key": (SymbolKind.Property,),
    "file": (SymbolKind.File,),
}
_WORD = SymbolKind.Key, SymbolKind.String
_MOST_SUMMARIES = 50  # A picker shows only the first results.


def register(server: Server) -> None:
    @server.request(types.WORKSPACE_SYMBOL)
    def _(session: SessionView, params: types.WorkspaceSymbolParams) -> Json:
        workspaces = session.workspaces.values()
        for workspace in workspaces:
            workspace.index.settle()
        results = [(symbol, workspace) for workspace in workspaces for symbol in symbols(workspace, params.query)]
        if len(workspaces) > 1:
            results.sort(key=lambda result: -result[0].score)
            # Nested folders find a symbol twice.
            results = list({(symbol.name, symbol.location): (symbol, at) for symbol, at in results}.values())
            del results[max(workspace.settings.max_symbols for workspace in workspaces) :]
        client_kinds = session.supports("workspace.symbol.symbol_kind.value_set")
        answer = [_information(session, symbol, symbol_kind(symbol.kind, client_kinds)) for symbol, _ in results]
        if session.supports_experimental("symbolSummaries"):
            for information, (symbol, workspace) in zip(answer[:_MOST_SUMMARIES], results, strict=False):
                if sentence := summary(workspace, symbol):
                    information["data"] = {"summary": sentence}
        return Json(answer)


def symbol_kind(kind: str, client_kinds: Sequence[SymbolKind] | None) -> SymbolKind:
    """Anything that is not a declaration's kind is shown as a mere word."""
    kinds = _KINDS.get(kind, _WORD)
    return kinds[0] if client_kinds and kinds[0] in client_kinds else kinds[-1]


def _information(session: SessionView, symbol: SymbolMatch, kind: SymbolKind) -> dict[str, object]:
    """Write a SymbolInformation as plain JSON, since 200 of lsprotocol's objects take a third of a search's time."""
    path, start, end = symbol.location
    span = {
        "start": {"line": start.line, "character": start.character(session.units)},
        "end": {"line": end.line, "character": end.character(session.units)},
    }
    location = {"uri": session.uri(path), "range": span}
    information: dict[str, object] = {"name": symbol.label, "kind": kind.value, "location": location}
    if symbol.container:
        information["containerName"] = symbol.container
    return information
