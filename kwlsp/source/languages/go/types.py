"""Written types in Go, which follow their names with no mark between."""

from collections.abc import Iterator
from itertools import pairwise

from kwlsp.base.text import Span
from kwlsp.source.model import Kind
from kwlsp.source.types import Parameter, RecordField, Signature, TypeParameter, TypeReader
from kwlsp.source.written_types import Token, WrittenType

_TYPE_KEYWORDS = "func", "map", "chan", "struct", "interface"


class GoTypeReader(TypeReader):
    def read_signature(self, kind: Kind, name: Span, head: Span) -> Signature:
        """A method names the type parameters of its type in its receiver."""
        signature = super().read_signature(kind, name, head)
        arguments = signature.receiver.arguments if signature.receiver else ()
        parameters = tuple(TypeParameter(each.name[0]) for each in arguments if each and each.name)
        return signature._replace(type_parameters=parameters or signature.type_parameters)

    def type_after(self, kind: Kind, rest: list[Token], end: int) -> WrittenType | None:
        while rest[1:] and rest[0].text == ",":  # as in `width, height int`
            rest = rest[2:]
        if kind is Kind.ALIAS and rest and rest[0].text == "[" and " " in rest[0].span.of(self.string):
            rest = rest[1:]  # These are type parameters, and not the length of an array.
        if kind is Kind.ALIAS and rest and rest[0].text == "=":
            rest = rest[1:]
        return self.parser.leading(Span(rest[0].span.start, end)) if rest else None

    def receiver(self, before: list[Token]) -> WrittenType | None:
        return self.parser.whole(before[-1].inside) if before and before[-1].text == "(" else None

    def parameters(self, span: Span, are_named: bool = True) -> tuple[Parameter, ...]:
        """A name without a type has that of the next parameter, unless no parameter has a name."""
        items = self.parser.items(span)
        has_names = any(len(item) > 1 and item[0].is_word and item[0].text not in _TYPE_KEYWORDS for item in items)
        parameters: list[Parameter] = []
        for item in reversed(items):
            name, typed = (item[0].text, item[1:]) if has_names else ("", item)
            written = self.parser.parse(typed) if typed or not parameters else parameters[0].type
            parameters.insert(0, Parameter(name, written, is_variadic=any(each.text == "..." for each in item)))
        return tuple(parameters)

    def bases(self, name: Span, head: Span, written: str) -> list[WrittenType]:
        return list(filter(None, map(self.parser.parse, self._embedded_types(head))))

    def implicit_member(self, kind: Kind, name: Span, head: Span, member: str) -> RecordField | None:
        """An embedded type can be named like a field."""
        for tokens in self._embedded_types(head) if kind is Kind.STRUCT and member in self.string else ():
            if tokens[0].text.rpartition(".")[2] == member:
                span = Span(tokens[0].span.end - len(member), tokens[0].span.end)
                return RecordField(Kind.FIELD, span, span, self.parser.parse(tokens))
        return None

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        names = [
            statement[0],
            *(token for mark, token in pairwise(statement) if mark.text == ","),
        ]
        return next((token for token in names if token.text == name), None)

    def ends_statement(self, token: Token) -> bool:
        return token.text == ";"

    def _embedded_types(self, head: Span) -> Iterator[list[Token]]:
        """An embedded type is a member that has no name."""
        body = self.body(head.end)
        for statement in self.statements(body) if body else ():
            tokens = [token for token in statement[statement[0].text == "*" :] if token.text not in ("`", '"')]
            if len(tokens) == 1 or (len(tokens) == 2 and tokens[1].text == "["):
                yield tokens
