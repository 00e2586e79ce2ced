"""Written types in Go, which follow their names with no mark between."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from kwlsp.base.text import Span
from kwlsp.source.model import CALLABLES, Kind
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import Token, WrittenType

_FURTHER_NAMES = re.compile(r"(?:\s*,\s*\w+)*+")


class GoTypeReader(TypeReader):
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
        return list(filter(None, map(self.parser.of_tokens, self._embedded_types(head))))

    def embedded(self, head: Span, name: str) -> Span | None:
        words = (tokens[0] for tokens in self._embedded_types(head))
        ends = (word.span.end for word in words if word.text.rpartition(".")[2] == name)
        return next((Span(end - len(name), end) for end in ends), None)

    def _embedded_types(self, head: Span) -> Iterator[list[Token]]:
        """An embedded type is a member that has no name."""
        body = next(self.parser.tokens(Span(head.end, len(self.string))), None)
        for statement in self.statements(body.inside) if body and body.text == "{" else ():
            tokens = [token for token in dropwhile(_is_star, statement) if token.text not in ("`", '"')]
            if len(tokens) == 1 or (len(tokens) == 2 and tokens[1].text == "["):
                yield tokens

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        return statement[0] if statement[0].text == name else None

    def ends_statement(self, token: Token) -> bool:
        return token.text == ";"


def _is_star(token: Token) -> bool:
    return token.text == "*"
