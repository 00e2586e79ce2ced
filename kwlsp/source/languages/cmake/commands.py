"""Splits a CMake file into commands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import Span

COMMENT = r"#\[(?P<level>=*+)\[(?s:.*?)(?:\](?P=level)\]|\Z)|#.*"
QUOTED = r'"(?:[^"\\]++|\\(?s:.))*+"?'

_TOKEN = re.compile(
    rf"{COMMENT}|(?P<open>\()|(?P<close>\))"
    rf'|(?P<word>{QUOTED}|\[(?P<equals>=*+)\[(?s:.*?)(?:\](?P=equals)\]|\Z)|(?:[^\s()#"\\]++|\\.)++)'
)


class CMakeCommand(NamedTuple):
    name: str  # in lower case
    arguments: list[Span]  # without their quotes
    extent: Span


def commands(string: str) -> Iterator[CMakeCommand]:
    name = Span(0, 0)
    arguments: list[Span] = []
    depth = 0
    for token in _TOKEN.finditer(string):
        if token["word"] and depth:
            is_quoted = len(token[0]) > 1 and token[0].startswith('"')
            arguments.append(Span(token.start() + is_quoted, token.end() - is_quoted))
        elif token["word"]:
            name = Span(*token.span())
        elif token["open"]:
            depth += 1
        elif token["close"] and depth:
            depth -= 1
            if not depth:
                yield CMakeCommand(name.of(string).lower(), arguments, Span(name.start, token.end()))
                arguments = []
