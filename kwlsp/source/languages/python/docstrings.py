"""Finds a docstring after a head, or works out one that is assigned to `__doc__`. No code is run."""

import ast
import inspect
import re
from functools import lru_cache

from kwlsp.base.text import Span
from kwlsp.source.docs import Lookup
from kwlsp.source.languages.python.strings import STRING

_MAX_EXPRESSION = 50_000  # characters
_MAX_LOOKUPS = 30
_DOCSTRING = re.compile(rf"(?:\s++|#[^\n]*+)*+([rRuU]?)({STRING})[ \t]*+(?=[\n#;]|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"""\\(?:([\\'"])|\n)""")  # Others, such as `\t`, are clearer as they are written.
_ASSIGNMENT = re.compile(r"\n(\w++)\.__doc__ *+=(?!=)")
_IN_CLASS = re.compile(r"(?:\s++|#.*+)*+__doc__ *+=")
_NAME = re.compile(r"(?:@.*+\n)*+(?:(?:async )?def |class )?(\w++)")
_DOCUMENTING_CALL = re.compile(r"\w++ = (?=[\w.]*doc\w*+\()")  # as in `add = add_docstring(_add, "...")`
_VALUE = re.compile(r"\w++[^=\n]*+=")
_TOKEN = re.compile(rf"{STRING}|#[^\n]*+|\\\n|[()\[\]{{}}\n]", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{(\{)|\}(\})|\{(\w*+)\}")


def docstring(string: str, at: int) -> str:
    match = _DOCSTRING.match(string, at)
    if not match:
        return ""
    prefix, literal = match.groups()
    quotes = 3 if literal[:3] == literal[0] * 3 else 1
    text = literal[quotes:-quotes].removeprefix("\\\n")
    return inspect.cleandoc(text if prefix in ("r", "R") else _ESCAPE.sub(r"\1", text)).strip()


def assigned_doc(string: str, head: Span, lookup: Lookup) -> str:
    if match := _IN_CLASS.match(string, head.end) or _DOCUMENTING_CALL.match(string, head.start):
        start = match.end()
    else:
        name = _NAME.match(string, head.start) if string[head.start - 1 : head.start] in ("", "\n") else None
        start = _assignments(string).get(name[1], 0) if name else 0
    return inspect.cleandoc(_Evaluator(lookup).text(_expression(string, start))).strip() if start else ""


@lru_cache(maxsize=4)
def _assignments(string: str) -> dict[str, int]:
    """Where the value of each top-level `NAME.__doc__ = ...` starts."""
    return {match[1]: match.end() for match in _ASSIGNMENT.finditer(string)} if ".__doc__" in string else {}


def _expression(string: str, start: int) -> ast.expr | None:
    """Parse from `start` to the end of the statement."""
    depth, end = 0, min(len(string), start + _MAX_EXPRESSION)
    for token in _TOKEN.finditer(string, start, end):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            end = token.start()
            break
    try:
        return ast.parse(string[start:end].strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Evaluator:
    """Joins literals, f-strings and the strings that names hold. A part that cannot be known is left out."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._lookups_left = _MAX_LOOKUPS

    def text(self, node: ast.expr | None, depth: int = 0) -> str:
        def part(child: ast.expr | None) -> str:
            return self.text(child, depth + 1) if depth < _MAX_LOOKUPS else ""

        match node:
            case ast.Constant(value=str(value)):
                return value
            case ast.BinOp(op=ast.Add()):
                return part(node.left) + part(node.right)
            case ast.JoinedStr():
                return "".join(map(part, node.values))
            case ast.FormattedValue():
                return part(node.value)
            case ast.Name():
                return part(self._value(node.id))
            case ast.Attribute(attr="__doc__", value=ast.Name() | ast.Attribute()):
                found = self._declared(ast.unparse(node.value))
                return docstring(found[0], found[1].end) if found else ""
            case ast.Call(func=ast.Attribute(attr="format", value=template)):
                values = {name: part(value) for name, value in self._arguments(node).items()}
                filled = _PLACEHOLDER.sub(lambda it: it[1] or it[2] or values.get(it[3], ""), part(template))
                return filled[:_MAX_EXPRESSION]
            case ast.Call(args=[*_, last]) if re.search("doc|dedent", ast.unparse(node.func)):
                text = part(last)
                return text if " " in text else ""  # A single word is a name, and no documentation.
        return ""

    def _arguments(self, call: ast.Call) -> dict[str, ast.expr]:
        arguments = {}
        for keyword in call.keywords:
            if keyword.arg:
                arguments[keyword.arg] = keyword.value
            elif isinstance(keyword.value, ast.Name) and isinstance(table := self._value(keyword.value.id), ast.Dict):
                pairs = zip(table.keys, table.values, strict=True)
                arguments.update({str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)})
        return arguments

    def _value(self, name: str) -> ast.expr | None:
        found = self._declared(name)
        assignment = _VALUE.match(found[0], found[1].start) if found else None
        return _expression(assignment.string, assignment.end()) if assignment else None

    def _declared(self, name: str) -> tuple[str, Span] | None:
        self._lookups_left -= 1
        return self._lookup(name) if self._lookups_left >= 0 else None
