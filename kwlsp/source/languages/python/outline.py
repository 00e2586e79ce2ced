"""Python with everything blanked that cannot hold a declaration or an import. Offsets stay as they were."""

import re
from dataclasses import dataclass

from kwlsp.source.languages.python.strings import STRING


def outline(code: str) -> str:
    return _without_dull_lines(_BULK.sub(_emptied, code))


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?:[^()\[\]{{}}"'#]++|{STRING}|#[^\n]*+{inner})*+[)\]}}]"""


_BULK = re.compile(rf"""(?=[("'#\[{{\\])(?:{_brackets(9)}|{STRING}|#[^\n]*+|\\\n)""", re.DOTALL)
_ASSIGNED = re.compile(r" *=(?!=)")
_DEFINITION = re.compile(r"(?:async\s+)?(?:(def)|class)\b")
_TELLING = re.compile(r"^@|^type \w|\bimport\b|\b(?:self|cls)\.\w+ *[=:,)\]](?!=)")
_CLAUSE = re.compile(r"(?:async|if|elif|else|try|except|finally|while|for|with|match|case)\b(?:[^:]++|:=)*+:")


@dataclass(slots=True)
class _Block:
    depth: int  # of its `def` or `class`
    is_function: bool
    margin: str = ""  # of its first statement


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


def _without_dull_lines(code: str) -> str:
    """With brackets and strings emptied, a statement is a line. A function keeps those that define, import or set a
    field, out of their `if` or `with`; and stand-ins for its first and last, so that its body stays where it was."""
    lines = code.split("\n")
    blocks = [block := _Block(-1, is_function=False)]
    blanked: tuple[int, str] | None = None  # the number and text of the statement before, if it is gone
    for number, line in enumerate([*lines, "_"]):
        if not (text := line.lstrip()):
            continue
        depth = len(line) - len(text)
        if blanked and depth <= block.depth:
            lines[blanked[0]] = _stand_in(blanked[1], block.margin)
        blanked = None
        while depth <= block.depth:
            blocks.pop()
            block = blocks[-1]
        defined = _DEFINITION.match(text)
        if block.is_function:
            is_first, block.margin = not block.margin, block.margin or line[:depth]
            if kept := text if defined else _telling(text):
                lines[number] = _moved(kept, len(line), block.margin)
            elif is_first:
                lines[number] = _stand_in(line, block.margin)
            else:
                lines[number], blanked = " " * len(line), (number, line)
        if defined:
            blocks.append(block := _Block(depth, is_function=bool(defined[1])))
    return "\n".join(lines)


def _telling(text: str) -> str:
    """The statement, with `_;` for an `else:` or the like before it, if it may import, decorate or set a field."""
    if not (text[0] in "@t" or "self." in text or "cls." in text or "import" in text):
        return ""
    clause = _CLAUSE.match(text)
    statement = "_;".ljust(clause.end()) + text[clause.end() :] if clause else text
    return statement if _TELLING.search(statement) else ""


def _stand_in(line: str, margin: str) -> str:
    size, end = len(line.strip()), len(line.rstrip())
    return _moved(f"({' ' * (size - 2)})" if size > 1 else "_", end, margin).ljust(len(line))


def _moved(text: str, end: int, margin: str) -> str:
    """`text` up to `end`, indented by `margin`: a line end goes into the space before it."""
    spare = end - len(text) - len(margin)
    return (f"\n{margin}" if spare > 0 else margin[: end - len(text)]).rjust(end - len(text)) + text
