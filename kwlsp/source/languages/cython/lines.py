"""Splits Cython into logical lines, in which only the text outside brackets, strings and comments is left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import Span

STRING = (
    r"""(?P<quote>"{3}|'{3})(?:[^\\]|\\(?s:.))*?(?:(?P=quote)|\Z)"""
    r"""|"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?"""
)

_TOKEN = re.compile(
    rf"(?P<blank>#.*|\\\n)|(?P<string>{STRING})|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>\n)|[^#\\\"'(\[{{)\]}}\n]++|."
)


class LogicalLine(NamedTuple):
    indent: int
    span: Span
    text: str  # as long as the span

    def after(self, column: int) -> "LogicalLine":
        return LogicalLine(self.indent, Span(self.span.start + column, self.span.end), self.text[column:])


def logical_lines(code: str) -> Iterator[LogicalLine]:
    pieces: list[str] = []
    start = depth = 0
    for token in _TOKEN.finditer(code + "\n"):
        kind = token.lastgroup
        depth -= kind == "close" and depth > 0
        if kind == "end" and not depth:
            line = "".join(pieces).rstrip()
            if text := line.lstrip():
                indent = len(line) - len(text)
                yield LogicalLine(indent, Span(start + indent, start + len(line)), text)
            pieces, start = [], token.end()
        elif depth or kind == "blank":
            pieces.append(" " * len(token[0]))
        else:
            pieces.append('"' * len(token[0]) if kind == "string" else token[0])
        depth += kind == "open"
