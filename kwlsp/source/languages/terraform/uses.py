"""Uses in Terraform."""

import re

from kwlsp.base.text import Span
from kwlsp.source.chains import Access
from kwlsp.source.uses import UseReader

_MAX_CHAIN = 300  # characters
_REVERSED_OPERAND = re.compile(r"\.([\w-]*+)")


class TerraformUseReader(UseReader):
    def chain(self, span: Span) -> list[Access]:
        """A name may hold a hyphen."""
        backwards = self.syntax.code[max(0, span.start - _MAX_CHAIN) : span.start][::-1]
        accesses = []
        at = 0
        while operand := _REVERSED_OPERAND.match(backwards, at):
            dot = span.start - at - 1
            at = operand.end()
            accesses.append(Access(".", Span(span.start - at, dot), dot))
        return accesses[::-1]
