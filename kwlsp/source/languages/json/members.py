"""Finds where the members of JSON objects are written. Comments, trailing commas and errors do not stop it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kwlsp.base.text import Span

STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"

_TOKEN = re.compile(
    rf"(?P<key>(?>{STRING}))\s*+:|(?P<open>[{{\[])|(?P<close>[}}\]])|{COMMENT}|(?P<value>{STRING}|[\w.+-]++)"
)


class JsonMember(NamedTuple):
    path: tuple[str, ...]  # the keys as written, ending with its own
    key: Span  # with its quotes
    value: Span
    parent: int  # where its object starts


@dataclass
class _Container:
    start: int
    path: tuple[str, ...]
    key: Span | None = None  # the key whose value comes next


def members(string: str, max_depth: int) -> Iterator[JsonMember]:
    """Yield each member when its value ends."""
    containers = [_Container(0, ())]
    for token in _TOKEN.finditer(string):
        container = containers[-1]
        if token.lastgroup == "key":
            container.key = Span(*token.span("key")) if len(container.path) < max_depth else None
        elif token.lastgroup == "open":
            containers.append(_Container(token.start(), _path(container, string)))
        elif token.lastgroup == "value" and container.key:
            yield from _finish(container, Span(*token.span()), string)
        elif token.lastgroup == "close" and len(containers) > 1:
            containers.pop()
            yield from _finish(containers[-1], Span(container.start, token.end()), string)
    while len(containers) > 1:  # The text was cut short.
        start = containers.pop().start
        yield from _finish(containers[-1], Span(start, len(string)), string)


def _path(container: _Container, string: str) -> tuple[str, ...]:
    """The path of the value that comes next in a container."""
    if container.key is None:
        return container.path
    return (*container.path, container.key.of(string)[1:-1])


def _finish(container: _Container, value: Span, string: str) -> Iterator[JsonMember]:
    if container.key:
        yield JsonMember(_path(container, string), container.key, value, container.start)
        container.key = None
