"""What can be read from C, C++ and CUDA without a parser: comments, strings and the preprocessor's lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.model import Import, Role

_COMMENT = r"//(?:[^\n\\]++|\\.?)*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_STRING = (
    r'"(?<=R")(?P<mark>[^\s()\\"]{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:(?<![0-9A-Fa-f]')|(?<=u8'))(?:[^'\\\n]|\\.){1,10}'"
)
_COMMENT_OR_STRING = re.compile(f"{_COMMENT}|{_STRING}", re.DOTALL)
_INCLUDE = re.compile(r'#[ \t]*(?:include(?:_next)?|import)[ \t]*[<"]([^>"\n]{1,500})[>"]')
_DIRECTIVE = re.compile(r"\n[ \t]*+(#[ \t]*+(\w*+)((?:[^\n\\]++|\\.?)*+))", re.DOTALL)
_DEFINE = re.compile(r"[\s\\]++([\w$]++)(\([^()]*+\))?")
_MAX_IF_DEPTH = 20  # Each level reads all the code inside it again.


class Macro(NamedTuple):
    name: Span
    parameters: Span
    extent: Span


def includes(string: str) -> list[Import]:
    imports = []
    for include in _INCLUDE.finditer(string):
        before = string[max(0, include.start() - 80) : include.start()]
        starts_line = not before.rpartition("\n")[2].strip()
        if starts_line:
            imports.append(Import(include[1], "*", "", Span(*include.span(1))))
    return imports


def comments_and_strings(code: str) -> Iterator[tuple[Span, Role]]:
    for match in _COMMENT_OR_STRING.finditer(code):
        yield Span(*match.span()), Role.COMMENT if match[0][0] == "/" else Role.STRING


def without_comments_and_strings(code: str) -> str:
    """The bare code, in which comments are spaces and strings hold only spaces."""
    return _COMMENT_OR_STRING.sub(_blank_comment_or_string, code)


def directives(bare: str) -> Iterator[tuple[Span, str, str]]:
    """Each preprocessor line of the bare code: where it is, its keyword, and the rest."""
    for match in _DIRECTIVE.finditer(f"\n{bare}"):
        yield Span(match.start(1) - 1, match.end() - 1), match[2], match[3]


def macros(bare: str) -> Iterator[Macro]:
    """Each `#define` of the bare code."""
    for line, keyword, rest in directives(bare):
        rest_start = line.end - len(rest)
        if keyword == "define" and (match := _DEFINE.match(bare, rest_start, line.end)):
            name = Span(*match.span(1))
            yield Macro(name, Span(name.end, match.end()), Span(line.start, rest_start + len(rest.rstrip())))


def without_directives(bare: str) -> str:
    """Blank the preprocessor's lines. All branches of an `#if` stay, unless together they would be no valid code."""
    blanks: list[Span] = []
    open_ifs: list[list[tuple[Span, str]]] = []
    for span, keyword, rest in directives(bare):
        blanks.append(span)
        if keyword.startswith("if"):
            open_ifs.append([(span, rest)])
        elif keyword.startswith("el") and open_ifs:
            open_ifs[-1].append((span, rest))
        elif keyword == "endif" and open_ifs:
            lines = [*open_ifs.pop(), (span, rest)]
            if len(open_ifs) < _MAX_IF_DEPTH:
                blanks += _dropped_branches(bare, lines)
    return blanked(bare, blanks)


def blanked(code: str, spans: list[Span]) -> str:
    """The code with spaces in place of `spans`, which may overlap."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += code[done:start], " " * (end - start)
            done = end
    return "".join([*pieces, code[done:]])


def _dropped_branches(bare: str, lines: list[tuple[Span, str]]) -> list[Span]:
    """The branches of one `#if` to blank, given each of its lines with the condition on it."""
    dead: list[Span] = []
    live: list[Span] = []
    for (line, condition), (following, _) in pairwise(lines):
        (dead if condition.strip() == "0" else live).append(Span(line.end, following.start))
    if len(live) > 1 and not all(_is_whole(branch.of(bare)) for branch in live):
        return dead + live[1:]
    return dead


def _is_whole(branch: str) -> bool:
    """Whether a branch holds whole statements or list items, so that the next branch can follow it."""
    branch = _DIRECTIVE.sub("", branch).rstrip()
    balanced = branch.count("{") == branch.count("}") and branch.count("(") == branch.count(")")
    return balanced and (branch[-1:] in "," or ";" in branch or "}" in branch)


def _blank_comment_or_string(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "/" or len(text) < 2:
        return " " * len(text)
    return f'"{" " * (len(text) - 2)}"'
