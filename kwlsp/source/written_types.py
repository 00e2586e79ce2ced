"""Reads a type as the text writes it. One tolerant grammar serves every language, and needs no syntax tree."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from itertools import accumulate
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source.language import Language

# A stub of a standard library declares the types that its language writes with brackets or a star under these names.
ARRAY, MAP, POINTER = "__Array", "__Map", "__Pointer"

_MAX_DEPTH = 12
_MAX_LENGTH = 100_000  # characters
_MAX_ARGUMENT_TOKENS = 200
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_NULLS = frozenset({"None", "null", "undefined", "nil", "never"})
_QUALIFIERS = frozenset({"const", "volatile", "restrict", "__restrict", "__restrict__", "inline", "constexpr"})
_ENDS = frozenset({"=", ";", ",", "where"})
_CONTINUES = frozenset({"|", "&", "+", "?", ":", "=>", "extends"})
_MAPPED = lazy_regex(r"\s*+(?:[-+]?readonly\s++)?\[(\w++) in (?:keyof (\w++)\]|[^:]*+:\s*+(\w++)\[\1\])")
_INFER = lazy_regex(r"\binfer\s++(\w++)")


class Shape(StrEnum):
    NAMED = auto()
    TUPLE = auto()
    UNION = auto()
    INTERSECTION = auto()  # A list of bounds is one too.
    RECORD = auto()  # The members are written in place, between braces.
    FUNCTION = auto()  # The arguments are the parameters, and then the result.
    CLASS = auto()  # It is its argument itself, and not an instance of that: `type[T]`.
    MEMBER = auto()  # It is the member `name` of its argument, or an element if there is no name: `T["key"]`.
    TYPEOF = auto()  # It is the type of the value `name`.
    GUARD = auto()  # A function with this result tests whether its first argument has a type: `x is T`.
    CONDITIONAL = auto()  # The arguments are those of `A extends B ? C : D`, and `name` lists what B infers.


class WrittenType(NamedTuple):
    shape: Shape
    name: tuple[str, ...] = ()
    arguments: tuple["WrittenType | None", ...] = ()
    body: Span = Span(0, 0)  # of a record, without its braces

    def mentions(self, name: str) -> bool:
        return self.name == (name,) or any(each and each.mentions(name) for each in self.arguments)


def named(name: str, *arguments: WrittenType | None) -> WrittenType:
    return WrittenType(Shape.NAMED, (name,), arguments)


def joined(shape: Shape, parts: list[WrittenType | None]) -> WrittenType | None:
    """A union or an intersection of the parts that can have members."""
    known = tuple(each for each in parts if each and not (each.name and each.name[-1] in _NULLS))
    return WrittenType(shape, arguments=known) if len(known) > 1 else next(iter(known), None)


class Token(NamedTuple):
    """A word, a mark, a string, or a pair of brackets. For the last two, `text` is only the opening character."""

    text: str
    span: Span

    @property
    def inside(self) -> Span:
        return Span(self.span.start + 1, self.span.end - 1)

    @property
    def is_word(self) -> bool:
        return self.text[-1].isalnum() or self.text[-1] in "_$"


def split(tokens: list[Token], *marks: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in marks:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def partition(tokens: list[Token], *marks: str) -> tuple[list[Token], list[Token]]:
    """The tokens before the first of some marks, and those after it."""
    at = next((at for at, token in enumerate(tokens) if token.text in marks), len(tokens))
    return tokens[:at], tokens[at + 1 :]


class TypeParser:
    """Parses types in one text. Of several words in a row the last is the type, since modifiers and macros lead."""

    def __init__(self, string: str, language: Language) -> None:
        self._string = string
        self._language = language
        ignored = [r"\s", language.not_types, language.line_comment and rf"{re.escape(language.line_comment)}[^\n]*+"]
        if language.has_block_comments:
            ignored.append(r"/\*(?s:.*?)(?:\*/|\Z)")
        self._token = re.compile(
            rf"""(?:{"|".join(filter(None, ignored))})*+"""
            r"""(?:(?P<string>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
            r"|(?P<text>[\w$]++(?:(?:::|\.|\\)[\w$]++)*+|::|->|=>|\.\.\.|\S))"
        )

    def tokens(self, span: Span) -> Iterator[Token]:
        """The tokens of the outermost level, up to a bracket that closes it."""
        at, end = span.start, min(span.end, span.start + _MAX_LENGTH)
        while match := self._token.match(self._string, at, end):
            start, at = match.span(match.lastgroup or 0)
            text = match["text"] or self._string[start]
            if text in _CLOSERS:
                at = self._after_closer(text, at, end)
            elif text in (")", "]", "}"):
                return
            yield Token(text, Span(start, at))

    def items(self, span: Span) -> list[list[Token]]:
        """The parts of a list, between its commas."""
        return list(filter(None, split(list(self.tokens(span)), ",")))

    def whole(self, span: Span) -> WrittenType | None:
        return self.parse(list(self.tokens(span)))

    def leading(self, span: Span) -> WrittenType | None:
        """The type that a span starts with. It ends with its line, unless an operator carries it on."""
        tokens: list[Token] = []
        for token in self.tokens(span):
            if tokens and token.text not in _CONTINUES and tokens[-1].text not in _CONTINUES:
                is_body = token.text == "{" and tokens[-1].text not in ("struct", "interface", "is")
                if is_body or "\n" in self._string[tokens[-1].span.end : token.span.start]:
                    break
            if token.text in _ENDS or token.text == "`":
                break
            tokens.append(token)
        return self.parse(tokens)

    def parse(self, tokens: list[Token], depth: int = 0) -> WrittenType | None:
        if depth > _MAX_DEPTH or not tokens:
            return None
        depth += 1
        for at, token in enumerate(tokens[1:], 1):
            if token.text in ("=>", "->") and (brackets := [each for each in tokens[:at] if each.text == "("]):
                return self._function(brackets[-1], tokens[at + 1 :], depth)
            if token.text == "is":
                return WrittenType(Shape.GUARD, arguments=(self.parse(tokens[at + 1 :], depth),))
            if token.text == "extends" and any(each.text == "?" for each in tokens[at:]):
                return self._conditional(tokens[:at], tokens[at + 1 :], depth)
            if token.text in ("=>", ":", ";", "="):
                tokens = tokens[:at]
                break
        arms = (split(arm, "&", "+") for arm in split(tokens, "|"))
        return joined(
            Shape.UNION, [joined(Shape.INTERSECTION, [self._single(part, depth) for part in arm]) for arm in arms]
        )

    def _function(self, brackets: Token, result: list[Token], depth: int) -> WrittenType:
        return WrittenType(Shape.FUNCTION, arguments=(*self._list(brackets.inside, depth), self.parse(result, depth)))

    def _conditional(self, subject: list[Token], rest: list[Token], depth: int) -> WrittenType:
        pattern, branches = partition(rest, "?")
        open_tests = accumulate((token.text == "?") - (token.text == ":") for token in branches)
        at = next((at for at, count in enumerate(open_tests) if count < 0), len(branches))
        parts = subject, pattern, branches[:at], branches[at + 1 :]
        inferred = _INFER.findall(self._string, pattern[0].span.start, pattern[-1].span.end) if pattern else []
        return WrittenType(Shape.CONDITIONAL, tuple(inferred), tuple(self.parse(part, depth) for part in parts))

    def _single(self, tokens: list[Token], depth: int) -> WrittenType | None:
        """Read a type that has no operator between its parts."""
        tokens = [token for token in tokens if token.text not in _QUALIFIERS]
        written: WrittenType | None = None
        previous = ""
        for at, token in enumerate(tokens):
            rest = tokens[at + 1 :]
            if previous == "keyof":
                return None
            if token.text == "(" and previous in ("func", "fn", "Fn", "FnMut", "FnOnce"):
                return self._function(token, rest, depth)
            is_prefix = token.text == "[" and not self._language.has_angle_brackets  # as in `[]T` and `map[K]T`
            if is_prefix and any(each.is_word for each in rest):
                element = self.parse(rest, depth)
                return (
                    named(MAP, *self._list(token.inside, depth), element)
                    if previous == "map"
                    else named(ARRAY, element)
                )
            if token.is_word or token.text == "{":
                written = self._core(token, written if previous == "::" else None, previous)
            else:
                written = self._with_suffix(written, token, depth) if written else self._bracketed(token, depth)
            previous = token.text
        return self._special(written) if written else None

    def _core(self, token: Token, owner: WrittenType | None, previous: str) -> WrittenType | None:
        if token.text == "{":
            mapped = _MAPPED.match(self._string, *token.inside)  # It has the members of the type that it maps.
            return named(mapped[2] or mapped[3]) if mapped else WrittenType(Shape.RECORD, body=token.inside)
        parts = tuple(re.split(r"::|[.\\]", token.text))
        if owner:
            return WrittenType(Shape.MEMBER, parts, (owner,))
        written = WrittenType(Shape.TYPEOF if previous == "typeof" else Shape.NAMED, parts)
        return named("__Channel", written) if previous == "chan" else written

    def _with_suffix(self, written: WrittenType, token: Token, depth: int) -> WrittenType | None:
        inside = token.inside.of(self._string).strip() if token.text == "[" else ""
        if token.text == "<" or (inside and not self._language.has_angle_brackets):
            return written._replace(arguments=self._list(token.inside, depth))
        if token.text == "(" and self._language.type_comes_first:
            return WrittenType(Shape.FUNCTION, arguments=(*self._list(token.inside, depth), written))
        if inside and not self._language.type_comes_first:
            key = (inside[1:-1],) if inside[0] in "'\"" else ()
            return WrittenType(Shape.MEMBER, key, (written,)) if key or inside == "number" else None
        if token.text == "[":
            return named(ARRAY, written)
        return named(POINTER, written) if token.text == "*" and self._language.type_comes_first else written

    def _bracketed(self, token: Token, depth: int) -> WrittenType | None:
        if token.text in ("'", '"'):  # It is a forward reference, unless strings are types of their own.
            return None if self._language.has_angle_brackets else self.parse(list(self.tokens(token.inside)), depth)
        if token.text not in ("(", "["):
            return None
        items = self._list(token.inside, depth)
        if len(items) != 1:
            return WrittenType(Shape.TUPLE, arguments=items)
        if token.text == "(":
            return items[0]
        key, value = partition(list(self.tokens(token.inside)), ":")
        return named(MAP, self.parse(key, depth), items[0]) if value else named(ARRAY, items[0])

    def _special(self, written: WrittenType) -> WrittenType | None:
        """Give a generic type such as `Union[A, B]` the shape that it stands for."""
        form = self._language.special_types.get(written.name[-1]) if written.shape is Shape.NAMED else None
        arguments = written.arguments
        if form is None:
            return written
        if form == "unknown" or not arguments:
            return None
        if form == "union":
            return joined(Shape.UNION, list(arguments))
        if form == "first":
            return arguments[0]
        if form == "tuple" and arguments[1:] == (None,):  # as in `tuple[T, ...]`
            return named(ARRAY, arguments[0])
        if form == "procedure":
            return WrittenType(Shape.FUNCTION, arguments=(*arguments, None))
        if form == "callable":  # as in `Callable[[A, B], R]`
            return WrittenType(
                Shape.FUNCTION, arguments=(*(arguments[0].arguments if arguments[0] else ()), arguments[-1])
            )
        return WrittenType(Shape(form), arguments=arguments)

    def _list(self, span: Span, depth: int) -> tuple[WrittenType | None, ...]:
        """An item may be labelled, as in `(size: int)` and `<Item = T>`."""
        types = []
        for item in self.items(span):
            label, rest = partition(item, ":", "=")
            types.append(self.parse(rest if rest and len(label) <= 2 else item, depth))
        return tuple(types)

    def _after_closer(self, opener: str, start: int, end: int) -> int:
        """Where a pair of brackets ends. A `<` that nothing closes is only an operator."""
        depth, at, tokens = 1, start, 0
        while match := self._token.match(self._string, at, end):
            at, tokens = match.end(), tokens + 1
            depth += (match["text"] == opener) - (match["text"] == _CLOSERS[opener])
            if depth == 0:
                return at
            if opener == "<" and match["text"] == "{":
                at = self._after_closer("{", at, end)
            elif opener == "<" and tokens > _MAX_ARGUMENT_TOKENS:
                break
        return start if opener == "<" else end
