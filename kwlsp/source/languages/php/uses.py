"""Uses in PHP."""

from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.chains import Access, chain_before
from kwlsp.source.model import Role
from kwlsp.source.uses import Classification, UseReader


class PhpUseReader(UseReader):
    def classify(self, span: Span) -> Classification:
        classification = super().classify(span)
        is_variable = self.string.endswith("$", 0, span.start) and not self.string.endswith("::$", 0, span.start)
        if is_variable and classification.role in (Role.NAME, Role.MEMBER) and not self.outline.is_declaration(span):
            return Classification(Role.LOCAL)
        qualifier = classification.qualifier
        return Classification(Role.MEMBER) if qualifier and qualifier[0].startswith("$") else classification

    def whole_word(self, span: Span) -> Span:
        return Span(span.start - self.string.endswith("$", 0, span.start), span.end)

    def chain(self, span: Span) -> list[Access]:
        accesses = chain_before(self._dotted, span.start - self.string.endswith("::$", 0, span.start))
        return [access for access in accesses if access.operand.start < access.operand.end or access.operator != "."]

    def is_access(self, access: Access) -> bool:
        return super().is_access(access._replace(operator="."))

    @cached_property
    def _dotted(self) -> str:
        """In PHP a dot joins strings, and a backslash joins the parts of a name. `?->` counts as `->`."""
        return self.syntax.code.replace(".", "+").replace("\\", ".").replace("?->", " ->")
