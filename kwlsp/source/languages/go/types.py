"""Written types in Go, which follow their names with no mark between."""

import re
from itertools import dropwhile, islice

from kwlsp.base.text import Span
from kwlsp.source.model import CALLABLES, Kind
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import Token, WrittenType

_FURTHER_NAMES = re.compile(r"(?:\s*,\s*\w+)*+")


class GoTypeReader(TypeReader):
    bases_are_fields = True
    values_are_first_items = True
    self_types = ()

    def type_after(self, kind: Kind, rest: Span) -> WrittenType | None:
        if kind in CALLABLES:
            parameters = self.parameter_list(rest)
            return self.parser.leading(Span(parameters.span.end, rest.end)) if parameters else None
        names = _FURTHER_NAMES.match(self.string, *rest)
        start = names.end() if names else rest.start
        if kind is Kind.ALIAS and self.string.startswith(" =", start):
            start += 2
        return self.parser.leading(Span(start, rest.end))

    def bases(self, name: str, head: Span, written: str) -> list[WrittenType]:
        """An embedded type is a member that has no name."""
        body = next(islice(self.parser.tokens(Span(head.end, len(self.string))), 1), None)
        bases = []
        for statement in self.statements(body.inside) if body and body.text == "{" else ():
            tokens = [token for token in dropwhile(_is_star, statement) if token.text not in ("`", '"')]
            if len(tokens) == 1 or (len(tokens) == 2 and tokens[1].text == "["):
                bases.append(self.parser.of_tokens(tokens))
        return list(filter(None, bases))

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        return statement[0] if statement[0].text == name else None

    def ends_statement(self, token: Token) -> bool:
        return token.text == ";"


def _is_star(token: Token) -> bool:
    return token.text == "*"
