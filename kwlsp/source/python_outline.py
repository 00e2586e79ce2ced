"""Python with everything blanked that cannot hold a declaration or an import. Offsets stay as they were."""

import re

STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\\?\Z)'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\\?\Z)"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?"
)


def outline(code: str) -> str:
    return _DULL_FUNCTION.sub(_placeholder, _BULK.sub(_emptied, code))


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?:[^()\[\]{{}}"'#]++|{STRING}|#[^\n]*+{inner})*+[)\]}}]"""


_BULK = re.compile(rf"""(?=[("'#\[{{\\])(?:{_brackets(9)}|{STRING}|#[^\n]*+|\\\n)""", re.DOTALL)
_ASSIGNED = re.compile(r" *=(?!=)")
# Once brackets and strings are emptied, a statement is a line. A dull one neither defines, imports nor sets a field.
_DULL = r"(?!(?:async +)?def\b|class\b|@|from\b|import\b|[^\n]*?\b(?:self|cls)\.\w+ *[=:,)\]](?!=))"
_DULL_FUNCTION = re.compile(
    rf"\n([ \t]*+)(?:async +)?def [^\n]*: *\n(?: *\n)*+(\1[ \t]++)"
    rf"((?:{_DULL}[^\n]++(?:\n(?: *\n)*+\1[ \t]++|(?=\n|\Z)))++)(?=\n|\Z)"
)


def _emptied(found: re.Match[str]) -> str:
    text = found[0]
    first, size = text[0], len(text)
    if first in "#\\":
        return " " * size
    if size < 4:
        return text.replace("\n", " ")
    if first in "\"'":
        return f"{first}{' ' * (size - 2)}{first}"
    code, start = found.string, found.start()
    if code[start - 1 : start] in " \n\t" and (
        code.endswith("import ", 0, start) or _ASSIGNED.match(code, found.end())
    ):
        return re.sub(r"#.*|\n", lambda gap: " " * len(gap[0]), text)  # imported names, or `(a, b) = ...`
    return f"{first}_{' ' * (size - 3)}{text[-1]}"


def _placeholder(found: re.Match[str]) -> str:
    # The last statement ends where the function does, so the stand-in must end there too.
    body = found[3]
    size = len(body.rstrip())
    if size < 2:
        return found[0]
    return f"{found[0][: -len(body)]}({' ' * (size - 2)}){' ' * (len(body) - size)}"
