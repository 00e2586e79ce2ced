"""The types that declarations state, read from the text of their heads. That spares parsing their files."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from typing import ClassVar, NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.language import Language
from kwlsp.source.model import CALLABLES, TYPES, Kind
from kwlsp.source.written_types import Token, TypeParser, TypeShape, WrittenType

_NOT_A_BASE = re.compile(r"\b\w++=[\w.]*+|\b(?:extends|implements|with)\b|(?<!:):(?!:)|\+")
_INFERRED = frozenset({"auto", "var", "val", "let", "decltype", "Final", "_"})
_FIRST_PARAMETER = re.compile(r"<\s*(\w+)")
_MAX_HEAD_TOKENS = 40


class RecordField(NamedTuple):
    kind: Kind
    name: Span
    head: Span


class Parameter(NamedTuple):
    text: str
    is_optional: bool
    is_variadic: bool


class TypeReader:
    """Reads one file. By default a type follows its name, after `:` or `->`."""

    value_marks: tuple[str, ...] = (":",)  # what stands between a variable and its type
    result_marks: tuple[str, ...] = ("->", ":")  # what stands between the parameters and the result
    type_comes_first = False  # as in `int count`
    has_overloads = False
    values_are_first_items = False  # `a, ok := x` gives `a` the type of `x`.
    type_kinds = TYPES  # what a written type may name
    self_types: tuple[str, ...] = ("Self",)
    ignored = ""  # Text that matches this pattern is skipped like a comment.

    wrappers = re.compile(r"Optional")  # The members of their first argument are taken as their own.
    containers = re.compile(r"Array|List")  # An index or a loop gives their first argument.
    mappings = re.compile(r"Dictionary|Map")  # An index gives their second argument.
    # These are methods of library types. True means that one returns the content, and False the receiver's own type.
    accessors: ClassVar[Mapping[str, bool]] = {}

    def __init__(self, string: str, language: Language) -> None:
        self.string = string
        self.language = language
        ignored = [self.ignored, language.line_comment and rf"{re.escape(language.line_comment)}[^\n]*+"]
        if language.has_block_comments:
            ignored.append(r"/\*(?s:.*?)(?:\*/|\Z)")
        self._ignored = "|".join(filter(None, ignored)) or r"\s"
        self.parser = self._parser(string)

    def declared(self, kind: Kind, name: Span, head: Span) -> WrittenType | None:
        """The type of a value, the result of a function, or what an alias stands for."""
        written = self.type_after(kind, Span(name.end, head.end))
        if written is None and self.type_comes_first:
            written = self.type_before(name, head)
        return None if self.is_inferred(written) else written

    def is_inferred(self, written: WrittenType | None) -> bool:
        """Whether the type is left to the value."""
        while written and written.shape is TypeShape.POINTER:
            written = written.arguments[0]
        return written is None or (bool(written.name) and written.name[-1] in _INFERRED and not written.arguments)

    def type_after(self, kind: Kind, rest: Span) -> WrittenType | None:
        """The type in what follows a declared name."""
        marks = self.value_marks
        if kind in CALLABLES:
            parameters = self.parameter_list(rest)
            marks, rest = self.result_marks, Span(parameters.span.end if parameters else rest.end, rest.end)
        elif kind is Kind.ALIAS:
            marks = ("=",)
        for token in islice(self.parser.tokens(rest), _MAX_HEAD_TOKENS):
            if token.text in marks:
                return self.parser.leading(Span(token.span.end, rest.end))
            if token.text not in ("?", "!", "<", "[", "const", "noexcept", "async", "throws"):
                break
        return None

    def type_before(self, name: Span, head: Span) -> WrittenType | None:
        """The type in what leads up to a declared name. In `T *a, b` both names get the type `T`."""
        tokens = list(self.parser.tokens(Span(head.start, name.start)))
        while len(tokens) > 1 and tokens[-1].text == "::":  # the qualifier of `A<T>::f`
            del tokens[-3 if tokens[-2].text == "<" else -2 :]
        first_end = next((at for at, token in enumerate(tokens) if token.text in (",", "=")), None)
        if first_end:
            tokens = [token for token in tokens[:first_end] if token.text != "["][:-1]
        written = self.parser.of_tokens(tokens)
        return written.wrapped_in(TypeShape.ARRAY) if written and self.string.startswith("[", name.end) else written

    def bases(self, name: str, head: Span, written: str) -> list[WrittenType]:
        """The types that pass their members on to a type. `written` is what its declaration lists."""
        written = written.strip()
        if written.startswith("(") and written.endswith(")"):
            written = written[1:-1]
        listed = _NOT_A_BASE.sub(",", written)
        parser = self._parser(listed)
        return list(filter(None, map(parser.whole, parser.items(Span(0, len(listed))))))

    def embedded(self, head: Span, name: str) -> Span | None:
        """Where a type embeds another of this name, if that can be named like a field."""
        return None

    def is_wrapper(self, name: Span, head: Span) -> bool:
        """Whether an alias only adds to its first type parameter, as `type Saved<T> = T & { id: string }` does."""
        parameter = _FIRST_PARAMETER.match(self.string, name.end)
        written = self.declared(Kind.ALIAS, name, head) if parameter else None
        parts = written.arguments if written and written.shape is TypeShape.UNION else (written,)
        return any(parameter and part and part.name == (parameter[1],) for part in parts)

    @classmethod
    def wrapped(cls, written: WrittenType, through_arrow: bool) -> WrittenType | None:
        """The `T` of `Optional[T]` or `Box<T>`."""
        return written.arguments[0] if written.arguments and cls.wrappers.fullmatch(written.name[-1]) else None

    @classmethod
    def content(cls, written: WrittenType) -> WrittenType | None:
        """The `T` of `List<T>` or `Map<K, T>`."""
        if len(written.arguments) > 1 and cls.mappings.fullmatch(written.name[-1]):
            return written.arguments[1]
        return written.arguments[0] if written.arguments and cls.containers.fullmatch(written.name[-1]) else None

    def record_field(self, body: Span, name: str) -> RecordField | None:
        """A member that is written between the braces of a type or an object without a name."""
        for statement in self.statements(body):
            if token := self.field_name(statement, name):
                kind = Kind.METHOD if self.string.startswith(("(", "<"), token.span.end) else Kind.FIELD
                is_getter = statement[0].text == "get" and token != statement[0]
                head = Span(statement[0].span.start, statement[-1].span.end)
                return RecordField(Kind.PROPERTY if is_getter else kind, token.span, head)
        return None

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        """The token that declares `name` in one statement of a record."""
        if self.type_comes_first:
            return next((token for token in statement[1:] if token.text == name), None)
        words = list(takewhile(lambda token: token.is_word, statement))
        return next((word for word in words[-1:] if word.text == name), None)

    def statements(self, body: Span) -> Iterator[list[Token]]:
        """The tokens of each member in a body. Where the name comes first, a word on a new line starts a member."""
        statement: list[Token] = []
        for token in self.parser.tokens(body):
            is_end = self.ends_statement(token)
            if statement and (is_end or self._starts_statement(statement[-1], token)):
                yield statement
                statement = []
            if not is_end:
                statement.append(token)
        if statement:
            yield statement

    def ends_statement(self, token: Token) -> bool:
        return token.text == ";" or (token.text == "," and not self.type_comes_first)

    def parameter_list(self, rest: Span) -> Token | None:
        tokens = islice(self.parser.tokens(rest), _MAX_HEAD_TOKENS)
        return next((token for token in tokens if token.text == "("), None)

    def parameters(self, name: Span, head: Span) -> list[Parameter]:
        brackets = self.parameter_list(Span(name.end, head.end))
        parameters = []
        for item in self.parser.items(brackets.inside) if brackets else ():
            marks = [token.text for token in self.parser.tokens(item)]
            if marks != ["void"]:
                parameters.append(Parameter(item.of(self.string), "=" in marks or "?" in marks, "..." in marks))
        return parameters

    def _starts_statement(self, previous: Token, token: Token) -> bool:
        if self.type_comes_first or previous.text in (":", "|", "&", "=>") or token.text in ("|", "&"):
            return False
        return "\n" in self.string[previous.span.end : token.span.start]

    def _parser(self, string: str) -> TypeParser:
        return TypeParser(string, self._ignored, square_arguments=not self.language.has_angle_brackets)
