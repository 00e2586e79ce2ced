"""What a Terraform file declares. A scope is what an expression writes before the name, as in `var.region`."""

from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.model import Declaration, Import, Kind, Parts
from kwlsp.source.scanning import Scanned, nested
from kwlsp.source.syntax import QueryMatch, span_of

# Each type of block has a kind and a scope.
_WITH_ONE_LABEL = {
    "variable": (Kind.VARIABLE, "var"),
    "output": (Kind.OUTPUT, "output"),
    "module": (Kind.MODULE, "module"),
}
_WITH_TWO_LABELS = {"resource": (), "data": ("data",), "ephemeral": ("ephemeral",)}


class TerraformReader(DeclarationReader):
    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        found: list[Scanned] = []
        imports = []
        for match in self.syntax.declaration_matches(self.syntax.code):
            block_type = self._text(match, "type")
            if "block" in match.nodes:
                found += self._block(block_type, match)
            elif block_type == "locals":
                name, extent = span_of(match.nodes["name"]), span_of(match.nodes["attribute"])
                found.append(Scanned(name.of(self.string), Kind.CONSTANT, name, extent, qualifier=("local",)))
            elif block_type == "module" and self._text(match, "name") == "source":
                imports.append(Import(self._text(match, "value"), "", "", self._unquoted(match, "value")))
        return nested(found), imports

    def _block(self, block_type: str, match: QueryMatch) -> Iterator[Scanned]:
        extent = span_of(match.nodes["block"])
        if block_type in _WITH_ONE_LABEL and match.nodes["first"].type != "block_start":
            kind, scope = _WITH_ONE_LABEL[block_type]
            yield Scanned(self._text(match, "first"), kind, self._unquoted(match, "first"), extent, qualifier=(scope,))
        elif block_type in _WITH_TWO_LABELS and match.nodes["second"].type in ("string_lit", "identifier"):
            qualifier = (*_WITH_TWO_LABELS[block_type], self._text(match, "first"))
            name = self._unquoted(match, "second")
            yield Scanned(name.of(self.string), Kind.RESOURCE, name, extent, qualifier=qualifier)

    def _text(self, match: QueryMatch, capture: str) -> str:
        return self._unquoted(match, capture).of(self.string)

    def _unquoted(self, match: QueryMatch, capture: str) -> Span:
        span = span_of(match.nodes[capture])
        is_quoted = span.end - span.start > 1 and self.string[span.start] == '"'
        return Span(span.start + 1, span.end - 1) if is_quoted else span
