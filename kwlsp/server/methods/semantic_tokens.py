"""`textDocument/semanticTokens/full` and `textDocument/semanticTokens/range`."""

from lsprotocol import types
from lsprotocol.types import SemanticTokenTypes as TokenType

from kwlsp.base.text import Span
from kwlsp.features.semantic_tokens import SemanticToken, semantic_tokens
from kwlsp.index.stages import DECLARATIONS
from kwlsp.server.refresh import Refresh
from kwlsp.server.server import Server
from kwlsp.server.view import RequestedFile, SessionView
from kwlsp.source.model import Kind

_SECONDS = 10.0
_SECONDS_WHILE_INDEXING = 1.0  # The client is asked to refresh when the index is full, and gets the rest then.

# Only standard types are used, because every theme has colours for those. Any other kind is a variable.
_TYPES = {
    None: TokenType.Comment,
    Kind.CLASS: TokenType.Class,
    Kind.STRUCT: TokenType.Struct,
    Kind.INTERFACE: TokenType.Interface,
    Kind.ENUM: TokenType.Enum,
    Kind.ALIAS: TokenType.Type,
    Kind.NAMESPACE: TokenType.Namespace,
    Kind.FUNCTION: TokenType.Function,
    Kind.MACRO: TokenType.Macro,
    Kind.CONSTANT: TokenType.Variable,
    Kind.VARIABLE: TokenType.Variable,
    Kind.METHOD: TokenType.Method,
    Kind.CONSTRUCTOR: TokenType.Method,
    Kind.PROPERTY: TokenType.Property,
    Kind.FIELD: TokenType.Property,
    Kind.ENUMERATOR: TokenType.EnumMember,
    Kind.TABLE: TokenType.Struct,
    Kind.VIEW: TokenType.Struct,
    Kind.COLUMN: TokenType.Property,
    Kind.MODULE: TokenType.Namespace,
    Kind.RESOURCE: TokenType.Class,
    Kind.TARGET: TokenType.Function,
    Kind.KEY: TokenType.Property,
}
_LEGEND = types.SemanticTokensLegend(
    token_types=[token_type.value for token_type in dict.fromkeys(_TYPES.values())],
    token_modifiers=[types.SemanticTokenModifiers.Readonly.value],
)


def register(server: Server) -> None:
    refresh = Refresh(server, "semantic_tokens", server.workspace_semantic_tokens_refresh)

    def answer(page: RequestedFile, span: Span) -> types.SemanticTokens | None:
        refresh.is_shown = True
        will_refresh = refresh.is_supported and not page.workspace.index.is_full(DECLARATIONS)
        tokens = semantic_tokens(page.workspace, page.file, span, _SECONDS_WHILE_INDEXING if will_refresh else _SECONDS)
        return None if tokens is None else types.SemanticTokens(_encoded(page, tokens))

    @server.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    def _(session: SessionView, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        page = session.page(params.text_document.uri)
        return answer(page, Span(0, len(page.file.string))) if page else None

    @server.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
    def _(session: SessionView, params: types.SemanticTokensRangeParams) -> types.SemanticTokens | None:
        page = session.page(params.text_document.uri)
        return answer(page, Span(page.offset(params.range.start), page.offset(params.range.end))) if page else None


def _encoded(page: RequestedFile, tokens: list[SemanticToken]) -> list[int]:
    """LSP wants five numbers for each token, with its position counted from the token before it."""
    data = []
    previous_line = previous_start = 0
    for location, kind in tokens:
        line, start = location.start.line, location.start.character(page.units)
        data += [
            line - previous_line,
            start - previous_start if line == previous_line else start,
            location.end.character(page.units) - start,
            _LEGEND.token_types.index(_TYPES.get(kind, TokenType.Variable).value),
            int(kind is Kind.CONSTANT),  # The only modifier, `readonly`, is the lowest bit.
        ]
        previous_line, previous_start = line, start
    return data
