"""Reads a type as the text writes it. One tolerant grammar serves every language, and needs no syntax tree."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from kwlsp.base.text import Span

_MAX_DEPTH = 8
_MAX_LENGTH = 100_000  # characters
_MAX_ARGUMENT_TOKENS = 200
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_NULLS = frozenset({"None", "null", "undefined", "nil"})
_QUALIFIERS = frozenset({"const", "volatile", "restrict", "__restrict", "__restrict__", "inline", "constexpr"})
_ENDS = frozenset({"=", ";", ":", "=>", "where", "is"})


class TypeShape(Enum):
    NAMED = auto()
    POINTER = auto()
    ARRAY = auto()
    TUPLE = auto()
    UNION = auto()  # It is also an intersection, or a list of bounds.
    RECORD = auto()  # The members are written in place, between braces.


class WrittenType(NamedTuple):
    shape: TypeShape
    name: tuple[str, ...] = ()
    arguments: tuple["WrittenType | None", ...] = ()
    body: Span = Span(0, 0)  # of a record, without its braces

    def wrapped_in(self, shape: TypeShape) -> "WrittenType":
        return WrittenType(shape, arguments=(self,))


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


class TypeParser:
    """Parses types in one file. Of several words in a row the last is the type, since modifiers and macros lead."""

    def __init__(self, string: str, ignored: str, square_arguments: bool) -> None:
        """`ignored` is the pattern of comments. With `square_arguments`, `a[b]` gives `a` the argument `b`."""
        self._string = string
        self._square_arguments = square_arguments
        self._token = re.compile(
            rf"""(?:\s|{ignored})*+(?:(?P<string>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
            r"|(?P<text>[\w$]++(?:(?:::|\.)[\w$]++)*+|::|->|=>|\.\.\.|\S))"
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

    def items(self, span: Span) -> list[Span]:
        """The parts of a list, between its commas."""
        items: list[Span] = []
        is_open = False
        for token in self.tokens(span):
            if token.text != ",":
                items.append(Span(items.pop().start, token.span.end) if is_open else token.span)
            is_open = token.text != ","
        return items

    def leading(self, span: Span) -> WrittenType | None:
        """The type that a span starts with. It ends with its line, unless an operator carries it on."""
        tokens: list[Token] = []
        for token in self.tokens(span):
            if tokens and token.text not in ("|", "&") and tokens[-1].text not in ("|", "&"):
                is_body = token.text == "{" and tokens[-1].text not in ("struct", "interface")
                if is_body or "\n" in self._string[tokens[-1].span.end : token.span.start]:
                    break
            if token.text == "=>":
                return None
            if token.text in _ENDS or token.text in (",", "`"):
                break
            tokens.append(token)
        return self.of_tokens(tokens)

    def whole(self, span: Span, depth: int = 0) -> WrittenType | None:
        """The type that fills a span, up to a mark such as `=`. Unlike in `leading`, it may take several lines."""
        tokens = []
        for token in self.tokens(span):
            if token.text in _ENDS:
                break
            tokens.append(token)
        return self.of_tokens(tokens, depth)

    def of_tokens(self, tokens: list[Token], depth: int = 0) -> WrittenType | None:
        if depth > _MAX_DEPTH:
            return None
        parts: list[list[Token]] = [[]]
        for token in tokens:
            if token.text in ("|", "&", "+"):
                parts.append([])
            else:
                parts[-1].append(token)
        alternatives = filter(None, (self._single(part, depth + 1) for part in parts))
        known = tuple(each for each in alternatives if not (each.name and each.name[-1] in _NULLS))
        return WrittenType(TypeShape.UNION, arguments=known) if len(known) > 1 else next(iter(known), None)

    def _single(self, tokens: list[Token], depth: int) -> WrittenType | None:
        """Read a type that is not a union."""
        written: WrittenType | None = None
        brackets = 0  # Square brackets that a type follows make an array of it, as in `[]T` and `map[K]T`.
        previous = ""
        for token in tokens:
            if token.text in _QUALIFIERS:
                continue
            if token.is_word or token.text == "{":
                before = written.name if written and previous == "::" else ()
                written = self._core(token, before)
                for _ in range(min(brackets, _MAX_DEPTH)):
                    written = written.wrapped_in(TypeShape.ARRAY)
            elif written:
                written = self._with_suffix(written, token, depth)
            else:
                written = self._bracketed(token, depth)
            brackets += token.text == "["
            previous = token.text
        return written

    def _core(self, token: Token, qualifier: tuple[str, ...]) -> WrittenType:
        if token.text == "{":
            return WrittenType(TypeShape.RECORD, body=token.inside)
        return WrittenType(TypeShape.NAMED, (*qualifier, *re.split(r"::|\.", token.text)))

    def _with_suffix(self, written: WrittenType, token: Token, depth: int) -> WrittenType | None:
        is_filled = token.text == "[" and bool(token.inside.of(self._string).strip())
        if token.text == "<" or (is_filled and self._square_arguments):
            return written._replace(arguments=self._list(token.inside, depth))
        if is_filled:  # It takes a member's type, as in `T["key"]`.
            return None
        if token.text in ("[", "..."):
            return written.wrapped_in(TypeShape.ARRAY)
        return written.wrapped_in(TypeShape.POINTER) if token.text == "*" else written

    def _bracketed(self, token: Token, depth: int) -> WrittenType | None:
        if token.text in ("'", '"'):
            return self.whole(token.inside, depth)
        if token.text not in ("(", "["):
            return None
        items = self._list(token.inside, depth)
        if len(items) != 1:
            return WrittenType(TypeShape.TUPLE, arguments=items)
        return items[0] if token.text == "(" else WrittenType(TypeShape.ARRAY, arguments=items)

    def _list(self, span: Span, depth: int) -> tuple[WrittenType | None, ...]:
        return tuple(self.whole(item, depth) for item in self.items(span))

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
