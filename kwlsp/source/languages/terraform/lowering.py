"""The inputs and outputs of a module, and the variables that a `.tfvars` file sets."""

from kwlsp.base.text import Span
from kwlsp.source.expressions import Expression, Member, Name, Usage
from kwlsp.source.lowering import ExpressionReader
from kwlsp.source.model import Kind


class TerraformExpressionReader(ExpressionReader):
    def of_word(self, span: Span) -> Expression:
        word = span.of(self.string)
        for match in self.uses.matches(span):
            if match.span("variable") == span:
                return Name(("var", word))
            if match.span("input") == span:
                module = Name(("module", self.text(match.nodes["module"])))
                return Member(module, word, Usage(frozenset({Kind.VARIABLE})))
        plain = super().of_word(span)
        if isinstance(plain, Name) and len(plain.parts) == 3 and plain.parts[0] == "module":
            return Member(Name(plain.parts[:2]), word, Usage(frozenset({Kind.OUTPUT})))
        return plain
