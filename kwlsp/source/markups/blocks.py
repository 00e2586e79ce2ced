"""Splits text into paragraphs, lists and code, by the conventions that all the markups share."""

import re
import textwrap
from collections.abc import Callable, Iterator

from kwlsp.source.markups.model import CodeBlock, DocBlock, ListItem, Paragraph, Prose

FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+(?=\w))([^`]*+)$")

_BULLET = re.compile(r"( *+)(?:[-*+•]|\(?(\d{1,2}|#)[.)]) ++(?=\S)")
_CODE_LINE = re.compile(r"[;{}]$|^\s*+(?:#include|#define|\$ |>>>)")
_LAID_OUT_LINE = re.compile(r"^\s*+(?:\||\+[-=]|={3,}+ ++=)|[^\s.:]   ++\S|[─│┌└├]")
_RULE = re.compile(r"(?<!\S)[-=~*#]{4,}+(?!\S)")  # It decorates a title.
_WORDS = re.compile(r"(?:[A-Za-z][a-z']*+[,.:]? ){4}")
_OTHER_LANGUAGE = re.compile(r"text|txt|none|plain|console|output|sh|bash|shell|json|toml|yaml|html|xml|math")
_MAX_LIST_DEPTH = 3


def read_blocks(text: str, prose: Callable[[str], Prose]) -> Iterator[DocBlock]:
    lines = text.split("\n")
    list_indents: list[int] = []  # of the open lists
    is_code_next = False
    at = 0
    while at < len(lines):
        line = lines[at]
        if not line.strip():
            at += 1
            continue
        announced, is_code_next = is_code_next, False
        if fence := FENCE.match(line):
            end = fence_end(lines, at)
            yield from code_block(lines[at + 1 : end], not _OTHER_LANGUAGE.match(fence[2].strip()))
            end += 1
        elif line.lstrip().startswith(">>>"):
            end = _next_line(lines, at, lambda other: not other.strip())
            yield from code_block(lines[at:end])
        elif (bullet := _BULLET.match(line)) and not announced:
            end = _paragraph_end(lines, at)
            list_indents = [*(each for each in list_indents if each < indent(line)), indent(line)]
            marker = f"{bullet[2].replace('#', '1')}." if bullet[2] else "-"
            written = "\n".join(lines[at:end])[bullet.end() :]
            is_code_next = written.endswith("::")
            yield ListItem(prose(_one_colon(written)), marker, min(len(list_indents) - 1, _MAX_LIST_DEPTH))
        elif _starts_indented_code(lines, at, announced):
            code_indent = list_indents[-1] + 4 if list_indents else 2
            end = indented_end(lines, at, min(indent(line), code_indent) - 1)
            yield from code_block(lines[at:end], not _is_laid_out(lines[at:end]))
        else:
            end = _paragraph_end(lines, at)
            list_indents = []
            is_code_next = lines[end - 1].endswith("::")
            yield from _paragraph(lines[at:end], prose)
        at = end


def code_block(lines: list[str], is_source: bool = True) -> list[DocBlock]:
    code = textwrap.dedent("\n".join(lines)).strip("\n")
    return [CodeBlock(code, is_source)] if code.strip() else []


def fenced(text: str) -> str:
    """Mark text as code for `read_blocks`."""
    return f"\n\n```\n{text}\n```\n\n"


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def indented_end(lines: list[str], at: int, margin: int) -> int:
    """Where the lines after `at` stop being blank or indented by more than `margin`."""
    return _next_line(lines, at, lambda line: bool(line.strip()) and indent(line) <= margin)


def fence_end(lines: list[str], at: int) -> int:
    """The line that closes the fence which line `at` opens."""
    marker = lines[at].lstrip()[:3]
    return _next_line(lines, at, lambda line: line.lstrip().startswith(marker))


def _next_line(lines: list[str], after: int, fits: Callable[[str], bool]) -> int:
    return next((at for at in range(after + 1, len(lines)) if fits(lines[at])), len(lines))


def _starts_indented_code(lines: list[str], at: int, announced: bool) -> bool:
    """After `::` any indented text is code. Elsewhere it must be indented by two, and must not read as prose."""
    if announced and indent(lines[at]):
        return True
    return indent(lines[at]) > 1 and not _is_prose(lines[at : _paragraph_end(lines, at)])


def _paragraph_end(lines: list[str], start: int) -> int:
    is_item = bool(_BULLET.match(lines[start]))
    for at in range(start + 1, len(lines)):
        line, before = lines[at], lines[at - 1]
        if not line.strip() or FENCE.match(line) or line.lstrip().startswith(">>>"):
            return at
        # A wrapped sentence may also put a dash or a number at the start of a line.
        if _BULLET.match(line) and (is_item or before.endswith((":", ".", "?")) or indent(line) > indent(before)):
            return at
        if _BULLET.match(line) and at + 1 < len(lines) and _BULLET.match(lines[at + 1]):
            return at
        if before.endswith(":") and indent(line) > indent(before) + 1 and not is_item:
            return at
    return len(lines)


def _paragraph(lines: list[str], prose: Callable[[str], Prose]) -> list[DocBlock]:
    if _is_laid_out(lines):
        start = next(at for at, line in enumerate(lines) if _LAID_OUT_LINE.search(line) or not _WORDS.search(line))
        return [*_paragraph(lines[:start], prose), *code_block(lines[start:], is_source=False)]
    if sum(bool(_CODE_LINE.search(line)) for line in lines) * 2 > len(lines) and not _is_prose(lines):
        return code_block(lines)
    read = prose(_one_colon(_RULE.sub("", "\n".join(lines))))
    return [Paragraph(read)] if read else []


def _is_laid_out(lines: list[str]) -> bool:
    """Whether the lines are a table or a drawing."""
    count = sum(bool(_LAID_OUT_LINE.search(line)) for line in lines)
    return count > 1 and count * 2 >= len(lines)


def _is_prose(lines: list[str]) -> bool:
    has_words = bool(_WORDS.search(" ".join(line.strip() for line in lines)) or re.search(r"`|\{@", lines[0]))
    return has_words and not lines[0].lstrip().startswith(("//", "#")) and not lines[-1].endswith((";", "{"))


def _one_colon(text: str) -> str:
    """In reST, `::` at the end of a paragraph announces code."""
    if not text.endswith("::"):
        return text
    return text[:-2] if text[-3:-2].isspace() or text.strip() == "::" else text[:-1]
