"""The types that declarations state, read from the text of their heads. That spares parsing their files."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.language import Language
from kwlsp.source.model import CALLABLES, TYPES, Kind
from kwlsp.source.written_types import (
    ARRAY,
    POINTER,
    Shape,
    Token,
    TypeParser,
    WrittenType,
    joined,
    named,
    partition,
    split,
)

# A stub declares these methods for `x[key]`, and for an `x.name` that its type does not list.
INDEX, ANY_MEMBER = "__index", "__getattr__"

_INFERRED = frozenset({"auto", "var", "val", "let", "decltype", "Final", "TypeAlias", "_"})
_MODIFIERS = frozenset({
    "template", "fun", "function", "val", "var", "public", "private", "protected", "static", "final", "default",
    "abstract", "synchronized",
})  # fmt: skip
_BEFORE_MARK = frozenset({"?", "!", "<", "[", "const", "noexcept", "async", "throws"})
_MAX_HEAD_TOKENS = 60


class TypeParameter(NamedTuple):
    name: str
    bound: WrittenType | None = None
    default: WrittenType | None = None
    is_implicit: bool = False  # Nothing introduces it, so it may be a parameter of the type around.


class Parameter(NamedTuple):
    name: str
    type: WrittenType | None  # of one argument, even if the parameter is variadic
    is_optional: bool = False
    is_variadic: bool = False


class Signature(NamedTuple):
    """What the head of any declaration states."""

    type: WrittenType | None = None  # of a value, of a function's result, or what an alias stands for
    type_parameters: tuple[TypeParameter, ...] = ()
    parameters: tuple[Parameter, ...] | None = None
    receiver: WrittenType | None = None  # the type that a method is written for, if it stands outside that type


class RecordField(NamedTuple):
    """A member that the outline of its file lacks."""

    kind: Kind
    name: Span
    head: Span
    type: WrittenType | None = None  # By default it is read from the head.


class TypeReader:
    """Reads one file."""

    def __init__(self, string: str, language: Language) -> None:
        self.string = string
        self.language = language
        self.parser = TypeParser(string, language)
        self._signatures: dict[tuple[Kind, Span], Signature] = {}

    def signature(self, kind: Kind, name: Span, head: Span) -> Signature:
        if (kind, name) not in self._signatures:
            self._signatures[kind, name] = self.read_signature(kind, name, head)
        return self._signatures[kind, name]

    def read_signature(self, kind: Kind, name: Span, head: Span) -> Signature:
        before = list(self.parser.tokens(Span(head.start, name.start)))
        after = list(islice(self.parser.tokens(Span(name.end, head.end)), _MAX_HEAD_TOKENS))
        is_annotated = bool(after) and after[0].text == ":" and any(token.text == "=" for token in after)
        is_function = kind in CALLABLES and not is_annotated  # `const f: Handler = () => {}` is read as a variable.
        marks = [token for token in after if token.text not in _BEFORE_MARK]
        brackets = next((token for token in marks[: None if is_function else 1] if token.text == "("), None)
        generics = self._generics(before, after, brackets, kind)
        rest = [token for token in after if token.span > brackets.span] if brackets else after
        written = self.type_after(kind, rest, head.end) if brackets or not is_function else None
        if written is None and self.language.type_comes_first:
            written = self._type_before(before, name)
        parameters = self.parameters(brackets.inside, is_function) if brackets else () if is_function else None
        receiver = self.receiver(before)
        if parameters and parameters[0].name in self.language.self_names:
            receiver, parameters = receiver or parameters[0].type, parameters[1:]
        if kind is Kind.ALIAS and parameters is not None:  # It is a delegate.
            written = WrittenType(Shape.FUNCTION, arguments=(*(each.type for each in parameters), written))
        type_parameters = self.type_parameters(generics, partition(after, "where")[1]) if generics else ()
        return Signature(None if self.is_inferred(written) else written, type_parameters, parameters, receiver)

    def is_inferred(self, written: WrittenType | None) -> bool:
        """Whether the type is left to the value."""
        while written and written.name == (POINTER,):
            written = written.arguments[0]
        return written is None or (bool(written.name) and written.name[-1] in _INFERRED and not written.arguments)

    def type_after(self, kind: Kind, rest: list[Token], end: int) -> WrittenType | None:
        """The type in what follows a declared name, or its parameters."""
        marks = [token for token in rest if token.text not in _BEFORE_MARK]
        if kind is Kind.ALIAS:
            marks = [token for token in marks if token.text == "="] or marks
        elif kind in TYPES or kind is Kind.CONSTRUCTOR or (kind not in CALLABLES and self.language.type_comes_first):
            return None
        is_marked = marks and marks[0].text in (":", "->", "=" if kind is Kind.ALIAS else "")
        return self.parser.leading(Span(marks[0].span.end, end)) if is_marked else None

    def receiver(self, before: list[Token]) -> WrittenType | None:
        """The type of `fun Type.name`, given the tokens before the name."""
        return (
            self.parser.parse(before[:-1]) if before and before[0].text != "this" and before[-1].text == "." else None
        )

    def type_parameters(self, brackets: Span, where: list[Token]) -> tuple[TypeParameter, ...]:
        """`where` is a clause that may give them further bounds."""
        constraints = [partition(clause, ":") for clause in split(where, ",", "where")]
        parameters = []
        for item in self.parser.items(brackets):
            declared, default = partition(item, "=")
            words, bound = partition(declared, ":", "extends")
            if not self.language.has_angle_brackets and not bound:
                words, bound = words[:1], words[1:]
            if words:
                more = (rest for subject, rest in constraints if [each.text for each in subject] == [words[-1].text])
                bounds = joined(Shape.INTERSECTION, [self.parser.parse(each) for each in (bound, *more)])
                parameters.append(TypeParameter(words[-1].text, bounds, self.parser.parse(default)))
        return tuple(parameters)

    def parameters(self, span: Span, are_named: bool = True) -> tuple[Parameter, ...]:
        """Unless they are named, an item may be a bare type, as in the variant `Circle(Point, f32)`."""
        items = [item for item in self.parser.items(span) if item[0].text not in ("void", "/") or item[1:]]
        return tuple(self._parameter(item, are_named) for item in items)

    def bases(self, name: Span, head: Span, written: str) -> list[WrittenType]:
        """The types that pass their members on to a type. `written` is what its declaration lists."""
        start = self.string.rfind(written, *head) if written else -1
        tokens = list(self.parser.tokens(Span(start, start + len(written)))) if start >= 0 else []
        if len(tokens) == 1 and tokens[0].text == "(":
            tokens = list(self.parser.tokens(tokens[0].inside))
        items = split([token for token in tokens if token.text != "("], ",", ":", "+", "extends", "implements", "with")
        listed = (partition(item, "by")[0] for item in items if all(token.text != "=" for token in item))
        return list(filter(None, map(self.parser.parse, listed)))

    def implicit_member(self, kind: Kind, name: Span, head: Span, member: str) -> RecordField | None:
        """A member that the text gives a type, and that the outline lacks."""
        is_signature = kind is Kind.INTERFACE and member in (INDEX, ANY_MEMBER, "__call__")
        body = self.body(name.end) if kind is Kind.ENUMERATOR else self.body(head.end) if is_signature else None
        return self.record_field(body, member) if body else None

    def body(self, start: int) -> Span | None:
        token = next(self.parser.tokens(Span(start, len(self.string))), None)
        return token.inside if token and token.text == "{" else None

    def record_field(self, body: Span, name: str) -> RecordField | None:
        """A member that is written between the braces of a type without a name."""
        for statement in self.statements(body):
            first, head = statement[0], Span(statement[0].span.start, statement[-1].span.end)
            if name in (INDEX, ANY_MEMBER) and first.text == "[" and ":" in first.span.of(self.string):
                result = self.parser.parse(partition(statement, ":")[1])
                return RecordField(Kind.FIELD, first.span, head, WrittenType(Shape.FUNCTION, arguments=(result,)))
            if name == "__call__" and first.text in ("(", "<"):
                return RecordField(Kind.METHOD, Span(head.start, head.start), head)
            if token := self.field_name(statement, name):
                kind = Kind.METHOD if self.string.startswith(("(", "<", "?("), token.span.end) else Kind.FIELD
                return RecordField(Kind.PROPERTY if first.text == "get" and token != first else kind, token.span, head)
        return None

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        """The token that declares `name` in one statement of a record."""
        if not self.language.type_comes_first:
            words = list(takewhile(lambda token: token.is_word, statement))
            return next((word for word in words[-1:] if word.text == name), None)
        pointers = (each for each in statement if each.text == "(" and self.string.startswith("*", each.inside.start))
        inner = [word for pointer in pointers for word in self.parser.tokens(pointer.inside)]
        return next((token for token in statement[1:] + inner if token.text == name), None)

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
        return token.text == ";" or (token.text == "," and not self.language.type_comes_first)

    def _generics(self, before: list[Token], after: list[Token], brackets: Token | None, kind: Kind) -> Span | None:
        """The list of type parameters, which follows the name, or a modifier as in `static <T> T first()`."""
        opener = "<" if self.language.has_angle_brackets else "["
        for previous, token in zip([None, *before], before, strict=False):
            if token.text == opener == "<" and (previous is None or previous.text in _MODIFIERS):
                return token.inside
        if kind in CALLABLES and brackets:
            return next((each.inside for each in after if each.text == opener and each.span < brackets.span), None)
        return (
            after[0].inside
            if kind in TYPES and after and after[0].text == opener and after[0].inside.of(self.string)
            else None
        )

    def _type_before(self, tokens: list[Token], name: Span) -> WrittenType | None:
        """The type in what leads up to a declared name. In `T *a, b` both names get the type `T`."""
        tokens = [token for token in tokens if token.text != "$"]
        while len(tokens) > 1 and tokens[-1].text == "::":  # the qualifier of `A<T>::f`
            del tokens[-3 if tokens[-2].text == "<" else -2 :]
        first, _ = partition(tokens, ",", "=")
        if len(first) < len(tokens):
            tokens = [token for token in first if token.text != "["][:-1]
        if not tokens or tokens[-1].text in _MODIFIERS:
            return None
        written = self.parser.parse(tokens)
        return named(ARRAY, written) if written and self.string.startswith("[", name.end) else written

    def _parameter(self, item: list[Token], is_named: bool) -> Parameter:
        declared, default = partition(item, "=")
        marks = {token.text for token in declared}
        if self.language.type_comes_first:
            has_name = len(declared) > 1 and declared[-1].is_word
            label, typed = (declared[-1:], declared[:-1]) if has_name else ([], declared)
            label = declared[:1] if declared and declared[0].text == "this" else label
        else:
            label, typed = partition(declared, ":")
            if not typed and not is_named:
                label, typed = [], label
        is_variadic = not marks.isdisjoint(("...", "vararg", "params")) or any(each.text == "*" for each in label)
        written = self.parser.parse([token for token in typed if token.text != "..."])
        if is_variadic and written and written.name == (ARRAY,):
            written = written.arguments[0]
        name = next((token.text for token in reversed(label) if token.is_word), "")
        return Parameter(name, written, bool(default) or any(each.text == "?" for each in label), is_variadic)

    def _starts_statement(self, previous: Token, token: Token) -> bool:
        if self.language.type_comes_first or previous.text in (":", "|", "&", "=>") or token.text in ("|", "&"):
            return False
        return "\n" in self.string[previous.span.end : token.span.start]
