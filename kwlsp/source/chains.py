"""Dotted names and written types, read from the text."""

import re
from typing import NamedTuple

from kwlsp.base.text import Span

_REACH = 300  # how far back a chain is followed
# Matched against reversed text.
_LINK = re.compile(
    r"\s*+(?:etalpmet\s*+|~)?(::|>-|\.(?!\.)[?!]?)\s*+(?:>(?:[^<>;]++|>(?:[^<>;]++|>[^<>;]*+<)*+<)*+<(?:::)?)?([\w$]*+)"
)
_ARGUMENTS = re.compile(r"<[^<>]*+>|\[[^\[\]]*+\]|\([^()]*+\)")
_PATH = re.compile(r"(?<![\w'])[^\W\d][\w$]*+(?:(?:::|\.)[\w$]++)*+")
_NOISE = re.compile(
    r"const|volatile|struct|class|enum|typename|mut|dyn|impl|final|readonly|None|null|undefined"
    r"|public|private|protected|virtual|extends|implements"
)
_NOT_QUALIFIERS = frozenset(
    {"return", "const", "else", "case", "new", "using", "typename", "public", "struct", "class"}
)


class Link(NamedTuple):
    """One step to the left in `a.b::c->d`."""

    operator: str
    operand: Span  # empty where that is no plain name: `f().x`, `::x`
    at: int  # where the operator is


def chain(code: str, start: int) -> list[Link]:
    """What stands before the name at `start`, leftmost first."""
    links = []
    backwards, at = code[max(0, start - _REACH) : start][::-1], 0
    while found := _LINK.match(backwards, at):
        at = found.end()
        operator = "->" if found[1] == ">-" else "::" if found[1] == "::" else "."
        operand = Span(start - at, start - found.start(2))
        if operator == "::" and (
            operand.of(code) in _NOT_QUALIFIERS or backwards[found.end(1) : found.end(1) + 1].isspace()
        ):
            operand = Span(operand.end, operand.end)
        links.append(Link(operator, operand, start - found.start(1) - 1))
        if operand.start == operand.end:
            break
    return links[::-1]


def type_names(written: str) -> list[tuple[str, ...]]:
    """The types in `const a::B<C>&` or `(A, b.B[C], metaclass=M)`, without their arguments."""
    written = written.strip()[:2000]
    if written.startswith("(") and written.endswith(")"):
        written = written[1:-1]
    written = re.sub(r"#.*|//.*|/\*.*?\*/|\b\w++=[\w.]*+", "", written)
    for _ in range(8):
        written = _ARGUMENTS.sub("", written)
    return [tuple(re.split(r"::|\.", path)) for path in _PATH.findall(written) if not _NOISE.fullmatch(path)]
