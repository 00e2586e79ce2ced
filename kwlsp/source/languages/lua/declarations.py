"""Declarations in Lua."""

import re
from functools import cached_property

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Declaration, Form, Kind, Visibility

_RETURNED = re.compile(r"^return +(?:setmetatable *\( *)?(\w+)", re.MULTILINE)
_MAX_ALIASES = 1000  # characters of one statement


class LuaDeclarationReader(DeclarationReader):
    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        declaration = super().declare(candidate, enclosures)
        if declaration is None or not _is_local(candidate):
            return declaration
        if candidate.kind is Kind.VARIABLE and self._is_alias(candidate):
            return None
        return declaration._replace(visibility=max(declaration.visibility, Visibility.FILE))

    def enclosure(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Enclosure:
        """The table that a file returns is its module, so the members of that table are at the top level."""
        enclosure = super().enclosure(candidate, enclosures)
        if "qualifier" in candidate.match.nodes and enclosure.scope[:1] == self._module_table:
            return enclosure._replace(scope=enclosure.scope[1:])
        return enclosure

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        return Kind.METHOD if candidate.prefix.endswith(":") else super().kind(candidate, enclosure)

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        """A function without a body is an empty one."""
        return Form.FORWARD if "forward" in candidate.match.settings else Form.BODY

    def _is_alias(self, candidate: CapturedName) -> bool:
        """`local insert = table.insert` works as an import, and declares nothing."""
        end = min(candidate.extent.end, candidate.span.end + _MAX_ALIASES)
        _, _, values = self.string[candidate.span.end : end].partition("=")
        return any(value.rpartition(".")[2].strip() == candidate.name for value in values.split(","))

    @cached_property
    def _module_table(self) -> tuple[str, ...]:
        return tuple(_RETURNED.findall(self.string)[-1:])


def _is_local(candidate: CapturedName) -> bool:
    statement = candidate.match.nodes[candidate.kind.value].parent
    return candidate.prefix.startswith("local ") or (statement is not None and statement.type == "variable_declaration")
