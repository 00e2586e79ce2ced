"""Signatures and doc comments, read from the text around a declaration."""

import inspect
import re
import textwrap
from collections.abc import Iterator

from kwlsp.base.text import Span, line_start
from kwlsp.source.languages import Language
from kwlsp.source.model import Declaration, Kind
from kwlsp.source.python_outline import STRING

_WIDTH = 100
_MAX_LINES = 8
_MAX_HEAD = 4000
_MAX_ATTRIBUTES = 100
_LITERAL = r'"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\''
_COMMENTS = {
    "//": re.compile(rf"({_LITERAL})|[ \t]*+(?://.*|/\*(?s:.*?)(?:\*/|\Z))"),
    "#": re.compile(rf"({_LITERAL})|(?:^|[ \t]++)#.*", re.MULTILINE),
}
_DECORATORS = re.compile(
    r"\A(?:\s*+@(?!interface)[\w.]++(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))? *+(?:(?:#|//).*)?\n)++"
)
_INITIALIZERS = re.compile(r"(\)[\w\s]*+):(?!:).*", re.DOTALL)
_DOCSTRING = re.compile(rf"(?:\s++|#[^\n]*+)*+[rRuU]?({STRING})[ \t]*+(?=[\n#;]|\Z)", re.DOTALL)
_ATTRIBUTE_LINE = re.compile(r"@\w.*|#\[.*|\[\[.*\]\]|template\s*<.*>|[A-Z_][A-Z0-9_]{3,}(?:\(.*\))?|__\w+(?:\(.*\))?")
_MARKER = re.compile(r"^[ \t]*(?://[/!]?<?|#+:?|/\*[*!]?<?|\*(?!/)(?=\s|$))|[ \t]*\*+/[ \t]*$", re.MULTILINE)
_NOT_PROSE = re.compile(
    r"\s*(?:[-=*/#~_+ ]{4,}$|!/|-\*-|(?:NOLINT|clang-format|IWYU|eslint|prettier-ignore|noqa|shellcheck|@flow|@ts-|@jsx"
    r"|(?:mypy|pylint|flake8|ruff|pyright|type|fmt|isort|go|vim|(?:en)?coding|pyrefly):|pyre-|\+build|<reference ))"
)
# A title between two rules. A sentence in such a box is prose.
_BANNER = re.compile(r"\s*+[-=*/#~_+]{4,}+ *+\n[ \t]*+(?:\S++ ++){0,4}\S*[^\s.] *+\n[ \t]*+[-=*/#~_+]{4,}+ *+\n")
_LICENCE = re.compile(r"copyright|\(c\) \d|©|\blicen[sc]ed?\b|SPDX-|all rights reserved", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s++|#\s*+pragma .*|#ifndef (\w+)\n#define \1\b.*|['\"]use strict['\"];?)*+")


def signature(string: str, head: Span, declaration: Declaration, language: Language) -> str:
    """A declaration's head on one line if that fits, else on its own lines, and a few at most."""
    lead = _lead(string, head.start) or ""
    if language.family != "c" or not re.fullmatch(r"[\w\s]*", lead):  # else macros that the parser did not see
        lead = " " * len(lead)
    text = lead + string[head.start : min(head.end, head.start + _MAX_HEAD)]
    text = _COMMENTS[language.comment].sub(r"\1", _DECORATORS.sub("", text))
    if language.family == "c" and declaration.kind is Kind.CONSTRUCTOR:
        text = _INITIALIZERS.sub(r"\1", text)
    lines = [line.rstrip(" \t\\") for line in textwrap.dedent(text).rstrip(" \t\n\\;:,{").split("\n")]
    lines = [line for line in lines if line]
    flat = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", " ".join(" ".join(lines).split())).removesuffix(" =>")
    if len(flat) <= _WIDTH and not any(line.endswith(("{", "{|")) for line in lines):  # line ends may part members
        return flat
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [re.sub(r"\S.*", "…", lines[_MAX_LINES - 1])]
    return "\n".join(line if len(line) <= 2 * _WIDTH else f"{line[:_WIDTH]}…" for line in lines).strip()


def doc(string: str, head: Span, language: Language) -> str:
    """The docstring after a head, else the comment above it, else the one at the end of its line."""
    if language.family == "python" and (text := _docstring(string, head.end)):
        return text
    text = _cleaned("\n".join(reversed(list(_comment_above(string, head.start, language)))))
    if text and not (_LICENCE.search(text) and line_start(string, head.start) < len(text) * 2 + 100):
        return text
    after = re.compile(rf"[ \t,;]*+({language.comment}.*|/\*.*?\*/)").match(string, head.end, head.end + _MAX_HEAD)
    return _cleaned(after[1]) if after else ""


def summary(string: str, language: Language, first_declaration: int) -> str:
    """What a file says of itself at its top. A comment right above the first declaration is that one's."""
    if language.family == "python" and (text := _docstring(string, 0)) and not _LICENCE.search(text[:200]):
        return text
    marker = language.comment
    comment = re.compile(rf"/\*(?s:.*?)\*/|{marker}.*(?:\n[ \t]*+{marker}.*)*+")
    at = 0
    while (preamble := _PREAMBLE.match(string, at)) and (found := comment.match(string, preamble.end())):
        at = found.end()
        text = _cleaned(found[0])
        is_attached = _leads_to(string[at : max(at, first_declaration)]) and not found[0].startswith("//!")
        if text and not is_attached and not _LICENCE.search(text):
            return text
    return ""


def _leads_to(gap: str) -> bool:
    """Whether only attributes stand between a comment and a declaration."""
    _, *lines = gap.split("\n", 20)
    return bool(lines) and "\n" not in lines[-1] and all(_ATTRIBUTE_LINE.fullmatch(line.strip()) for line in lines[:-1])


def _docstring(string: str, at: int) -> str:
    found = _DOCSTRING.match(string, at)
    if not found:
        return ""
    quotes = 3 if found[1].startswith(('"""', "'''")) else 1
    return inspect.cleandoc(found[1][quotes:-quotes].removeprefix("\\\n")).strip()


def _comment_above(string: str, start: int, language: Language) -> Iterator[str]:
    """Its lines, from the last."""
    lead = _lead(string, start)
    if lead is None or re.search(r"[;{,(]", lead):  # not the first thing on its line
        return
    end = start - len(lead) - 1
    marker, seen, attributes = language.comment, False, 0
    while end > 0:
        begin = line_start(string, end)
        line = string[begin:end].strip()
        if marker == "//" and line.endswith("*/") and not line.startswith("//"):
            opening = string.rfind("/*", 0, end)
            if not seen and opening >= 0 and not string[line_start(string, opening) : opening].strip():
                yield string[line_start(string, opening) : end]
            return
        if line.startswith(marker) and not (language.family == "rust" and line.startswith("//!")):  # the module's
            seen = True
            yield line
        elif seen or not _ATTRIBUTE_LINE.fullmatch(line) or (attributes := attributes + 1) > _MAX_ATTRIBUTES:
            return
        end = begin - 1


def _cleaned(comment: str) -> str:
    text = _MARKER.sub("", comment)
    banner = _BANNER.match(text)
    return (banner and _prose(text[banner.end() :])) or _prose(text)


def _prose(text: str) -> str:
    lines = [line.rstrip() for line in text.split("\n")]
    return inspect.cleandoc("\n" + "\n".join(line for line in lines if not _NOT_PROSE.match(line))).strip()


def _lead(string: str, offset: int) -> str | None:
    """What stands before `offset` on its line. None if that is long, as in a minified script."""
    lead = string[max(0, offset - _WIDTH) : offset].rpartition("\n")[2]
    return lead if len(lead) < _WIDTH else None
