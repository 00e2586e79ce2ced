"""What can be read from C, C++ and CUDA without a parser: comments, strings and the preprocessor's lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kwlsp.base.text import Span
from kwlsp.source.model import Declaration, Import, Kind, Role

_COMMENT = r"//(?:[^\n\\]++|\\.?)*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_STRING = (
    r'"(?<=R")(?P<mark>[^\s()\\"]{0,16})\(.*?(?:\)(?P=mark)"|\Z)'
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:(?<![0-9A-Fa-f]')|(?<=u8'))(?:[^'\\\n]|\\.){1,10}'"
)
_PROSE = re.compile(f"{_COMMENT}|{_STRING}", re.DOTALL)
_INCLUDE = re.compile(r'#[ \t]*(?:include(?:_next)?|import)[ \t]*[<"]([^>"\n]{1,500})[>"]')
_DIRECTIVE = re.compile(r"\n[ \t]*+(#[ \t]*+(\w*+)((?:[^\n\\]++|\\.?)*+))", re.DOTALL)
_DEFINE = re.compile(r"[\s\\]++([\w$]++)(\([^()]*+\))?")


def includes(string: str) -> list[Import]:
    found = []
    for include in _INCLUDE.finditer(string):
        before = string[max(0, include.start() - 80) : include.start()]
        if not before.rpartition("\n")[2].strip():
            found.append(Import(include[1], "*", "", Span._make(include.span(1))))
    return found


def prose(code: str) -> list[tuple[Span, Role]]:
    """Where the comments and strings are."""
    return [
        (Span(*found.span()), Role.COMMENT if found[0][0] == "/" else Role.STRING) for found in _PROSE.finditer(code)
    ]


def without_prose(code: str) -> str:
    """Comments become spaces and strings empty."""
    return _PROSE.sub(_blank_prose, code)


def directives(bare: str) -> Iterator[tuple[Span, str, str]]:
    """Each preprocessor line of code without prose: where it is, its keyword, and the rest."""
    for found in _DIRECTIVE.finditer(f"\n{bare}"):
        yield Span(found.start(1) - 1, found.end() - 1), found[2], found[3]


def macros(bare: str, string: str) -> Iterator[tuple[Declaration, Span]]:
    """Each `#define`, with the span of its parameters."""
    for extent, keyword, rest in directives(bare) if "define" in bare else ():
        if keyword == "define" and (found := _DEFINE.match(bare, extent.end - len(rest), extent.end)):
            span = Span(*found.span(1))
            end = extent.end - len(rest) + len(rest.rstrip())
            yield (
                Declaration(span.of(string), Kind.MACRO, (), span, Span(extent.start, end)),
                Span(span.end, found.end()),
            )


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
            marks = [*open_ifs.pop(), (span, rest)]
            if len(open_ifs) < 20:  # each level reads all that is inside it
                blanks += _dropped_branches(bare, marks)
    return blanked(bare, blanks)


def blanked(code: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += code[done:start], " " * (end - start)
            done = end
    return "".join([*pieces, code[done:]])


def _dropped_branches(bare: str, marks: list[tuple[Span, str]]) -> list[Span]:
    dead: list[Span] = []
    live: list[Span] = []
    for (line, condition), (following, _) in pairwise(marks):
        (dead if condition.strip() == "0" else live).append(Span(line.end, following.start))
    if len(live) > 1 and not all(_is_whole(branch.of(bare)) for branch in live):
        return dead + live[1:]
    return dead


def _is_whole(branch: str) -> bool:
    branch = _DIRECTIVE.sub("", branch).rstrip()
    balanced = branch.count("{") == branch.count("}") and branch.count("(") == branch.count(")")
    return balanced and (branch[-1:] in "," or ";" in branch or "}" in branch)


def _blank_prose(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == "/" or len(text) < 2:
        return " " * len(text)
    return f'"{" " * (len(text) - 2)}"'
