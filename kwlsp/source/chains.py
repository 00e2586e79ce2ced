"""Reads qualified names and written types from the text, without a syntax tree."""

import re
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span

_MAX_CHAIN = 300  # characters
_MAX_TYPE = 2000  # characters
_MAX_BRACKET_DEPTH = 8
# A chain is read from right to left, so this pattern is matched against reversed text: `>-` is `->`.
_REVERSED_ACCESS = lazy_regex(
    r"\s*+(?:etalpmet\s*+|~)?"  # the `template` of `x.template f`, or the `~` of a destructor
    r"(?P<operator>::|>-|\.(?!\.)[?!]?)\s*+"
    r"(?:>(?:[^<>;]++|>(?:[^<>;]++|>[^<>;]*+<)*+<)*+<(?:::)?)?"  # the operand's type arguments
    r"(?P<operand>[\w$]*+)"
)
_OPERATORS = {">-": "->", "::": "::"}  # Any other, such as `?.`, counts as `.`.
_COMMENT_OR_KEYWORD_ARGUMENT = lazy_regex(r"#.*|//.*|/\*.*?\*/|\b\w++=[\w.]*+")
_ARGUMENTS = lazy_regex(r"<[^<>]*+>|\[[^\[\]]*+\]|\([^()]*+\)")
_PATH = lazy_regex(r"(?<![\w'])[^\W\d][\w$]*+(?:(?:::|\.)[\w$]++)*+")
_NOT_A_TYPE = lazy_regex(
    r"const|volatile|struct|class|enum|typename|mut|dyn|impl|final|readonly|None|null|undefined"
    r"|public|private|protected|virtual|extends|implements"
)
_NOT_A_QUALIFIER = lazy_regex(r"return|const|else|case|new|using|typename|public|struct|class")


class Access(NamedTuple):
    """One operand of `a.b::c->d`, with the operator after it."""

    operator: str
    operand: Span  # It is empty where the operand is no plain name, as in `f().x` and `::x`.
    at: int  # where the operator is


def chain_before(code: str, start: int) -> list[Access]:
    """The accesses that lead to the name at `start`, leftmost first."""
    accesses = []
    backwards = code[max(0, start - _MAX_CHAIN) : start][::-1]
    at = 0
    while match := _REVERSED_ACCESS.match(backwards, at):
        at = match.end()
        operator = _OPERATORS.get(match["operator"], ".")
        operand = Span(start - at, start - match.start("operand"))
        before_operator = backwards[match.end("operator") : match.end("operator") + 1]
        if operator == "::" and (before_operator.isspace() or _NOT_A_QUALIFIER.fullmatch(operand.of(code))):
            operand = Span(operand.end, operand.end)  # `return ::x` names the global `x`.
        accesses.append(Access(operator, operand, start - match.start("operator") - 1))
        if operand.start == operand.end:
            break
    return accesses[::-1]


def type_names(written: str) -> list[tuple[str, ...]]:
    """The types in `const a::B<C>&` or `(A, b.B[C], metaclass=M)`, without their arguments."""
    written = written.strip()[:_MAX_TYPE]
    if written.startswith("(") and written.endswith(")"):
        written = written[1:-1]
    written = _COMMENT_OR_KEYWORD_ARGUMENT.sub("", written)
    for _ in range(_MAX_BRACKET_DEPTH):
        written = _ARGUMENTS.sub("", written)
    return [tuple(re.split(r"::|\.", path)) for path in _PATH.findall(written) if not _NOT_A_TYPE.fullmatch(path)]
