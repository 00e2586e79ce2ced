"""Blanks all of a Python file that cannot hold a declaration or an import. Offsets stay the same."""

import re
from dataclasses import dataclass

from kwlsp.source.languages.python.strings import STRING


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?:[^()\[\]{{}}"'#]++|{STRING}|#[^\n]*+{inner})*+[)\]}}]"""


def _nesting_f_string(quote: str, other: str) -> str:
    """The pattern of an f-string up to a field that is not closed before the string's own quote or line end."""
    prefix = rf"{quote}(?:(?<=\b[fFtT].)|(?<=\b[fFtT][rR].)|(?<=\b[rR][fFtT].))"
    alternatives = []
    for rest, character in ((quote * 2, rf"(?!{quote * 3})[^{{}}]"), (f"(?!{quote * 2})", rf"[^{{}}{quote}\n]")):
        code = rf"(?:{other}(?:(?!{other}){character})*+{other}|(?![{other}#]){character}|(?<=:)#)"
        field = rf"\{{(?:{code}|\{{{code}*+\}})*+\}}"
        alternatives.append(rf"{rest}(?:\\[^{{]|{character}|\{{\{{|\}}|{field})*+\{{")
    return f"{prefix}(?:{'|'.join(alternatives)})"


_NESTING_F_STRINGS = re.compile(_nesting_f_string('"', "'")), re.compile(_nesting_f_string("'", '"'))
_BLANKABLE = re.compile(rf"""(?=[("'#\[{{\\])(?:{_brackets(9)}|{STRING}|#[^\n]*+|\\\n)""", re.DOTALL)
_BEFORE_NAMES = re.compile(r"\bimport[\s\\]*+\Z")
_AFTER_TARGETS = re.compile(r"[ \t]*=(?!=)")
_DEFINITION = re.compile(r"(?:async\s+)?(?:(?P<function>def)|class)\b")
_DECLARES = re.compile(r"^@|^type \w|\bimport\b|\b(?:self|cls)\.\w+ *[=:,)\]](?!=)")
_CLAUSE = re.compile(r"(?:async|if|elif|else|try|except|finally|while|for|with|match|case)\b(?:[^:]++|:=)*+:")


@dataclass(slots=True)
class _Suite:
    """The body of a function, a class or the module."""

    depth: int  # the indentation of its `def` or `class`
    is_function: bool
    margin: str = ""  # the indentation of its first statement


def outline(code: str) -> str:
    """Since Python 3.12 an f-string may hold its own quote. No pattern finds its end, so such code is left whole."""
    if any(pattern.search(code) for pattern in _NESTING_F_STRINGS):
        return code
    return _without_plain_statements(_BLANKABLE.sub(_emptied, code))


def _emptied(match: re.Match[str]) -> str:
    """What is left of a comment, a line continuation, a string or a pair of brackets."""
    text = match[0]
    first, size = text[0], len(text)
    if first in "#\\":
        return " " * size
    if size < 4:
        return text.replace("\n", " ")
    if first in "\"'":
        return f"{first}{' ' * (size - 2)}{first}"
    if _holds_names(match):
        return re.sub(r"#.*|\n", lambda gap: " " * len(gap[0]), text)
    return f"{first}_{' ' * (size - 3)}{text[-1]}"


def _holds_names(brackets: re.Match[str]) -> bool:
    """Whether brackets hold imported names, or the targets of an assignment as in `(a, b) = ...`."""
    code, start = brackets.string, brackets.start()
    before = code[max(0, start - 80) : start]
    if "import" in before and _BEFORE_NAMES.search(before):
        return True
    return before[-1:] in " \n\t;" and bool(_AFTER_TARGETS.match(code, brackets.end()))


def _without_plain_statements(code: str) -> str:
    """Blank the statements in functions that declare nothing. With brackets and strings emptied, each is one line.

    Those that stay are moved out of their `if` or `with`. A function's first and last statements get a stand-in, so
    that its body starts and ends where it did.
    """
    lines = code.split("\n")
    suite = _Suite(-1, is_function=False)
    suites = [suite]
    blanked: tuple[int, str] | None = None  # the number and text of the previous statement, if it was blanked
    for number, line in enumerate([*lines, "_"]):  # The extra line closes the last function.
        text = line.lstrip()
        if not text:
            continue
        depth = len(line) - len(text)
        if blanked and depth <= suite.depth:
            last_number, last_line = blanked
            lines[last_number] = _stand_in(last_line, suite.margin)
        blanked = None
        while depth <= suite.depth:
            suites.pop()
            suite = suites[-1]
        definition = _DEFINITION.match(text)
        if suite.is_function:
            is_first = not suite.margin
            if is_first:
                suite.margin = line[:depth]
            if kept := text if definition else _declaring_statement(text):
                lines[number] = _indented(kept, len(line), suite.margin)
            elif is_first:
                lines[number] = _stand_in(line, suite.margin)
            else:
                lines[number] = " " * len(line)
                blanked = number, line
        if definition:
            suite = _Suite(depth, is_function=bool(definition["function"]))
            suites.append(suite)
    return "\n".join(lines)


def _declaring_statement(text: str) -> str:
    """The statement if it may import, decorate or set a field. A clause such as `else:` before it becomes `_;`."""
    if not (text[0] in "@t" or "self." in text or "cls." in text or "import" in text):
        return ""
    clause = _CLAUSE.match(text)
    statement = "_;".ljust(clause.end()) + text[clause.end() :] if clause else text
    return statement if _DECLARES.search(statement) else ""


def _stand_in(line: str, margin: str) -> str:
    """An empty statement that starts and ends where the one on `line` does."""
    size, end = len(line.strip()), len(line.rstrip())
    statement = f"({' ' * (size - 2)})" if size > 1 else "_"
    return _indented(statement, end, margin).ljust(len(line))


def _indented(text: str, end: int, margin: str) -> str:
    """`text`, ending at column `end` and yet indented by `margin`: a line break takes up the space that is left."""
    width = end - len(text)
    indentation = f"\n{margin}" if width > len(margin) else margin[:width]
    return indentation.rjust(width) + text
