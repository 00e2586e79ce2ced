"""Declarations in JavaScript and TypeScript."""

import re
from functools import cached_property

from kwlsp.base.text import ascii_words
from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Declaration, Kind

_ACCESSOR = re.compile(r"@[\w.]*property\b|\b[gs]et\s+$")
_EXPORT = re.compile(
    r"^[ \t]*+(?:export\b(?:\s++type)?|(?:module\.)?exports\b[.\w]*+)\s*+=?\s*+(\{[^{}]*+\}|[^{\n]*+)", re.M
)
_ONLY_NAMES = re.compile(r"[\w\s$,:;{}()]*+")


class JavaScriptDeclarationReader(DeclarationReader):
    methods_are_assignable = True

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        kind = super().kind(candidate, enclosure)
        return Kind.PROPERTY if kind is Kind.METHOD and _ACCESSOR.search(candidate.prefix) else kind

    def is_private(self, declaration: Declaration, prefix: str, enclosure: Enclosure) -> bool:
        """A module's names are private unless it exports them. A script, which exports nothing, shares them all."""
        if declaration.scope or enclosure.kind is not Kind.NAMESPACE or self._exported is None:
            return super().is_private(declaration, prefix, enclosure)
        line = self.string[max(0, declaration.extent.start - 200) : declaration.span.start].rpartition(";")[2]
        return "export" not in prefix + line.rpartition("\n")[2] and declaration.name not in self._exported

    @cached_property
    def _exported(self) -> set[str] | None:
        """The names that are exported apart from their declaration, as in `export { a, b }`."""
        statements = _EXPORT.findall(self.string)
        lists = [text for text in statements if _ONLY_NAMES.fullmatch(text) and not text.endswith(" ")]
        return set(ascii_words(" ".join(lists))) if statements else None
