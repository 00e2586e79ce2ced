"""Reads and writes `<!-- kwlsp: ignore CODE -->`, for the next line, and `<!-- kwlsp: ignore-file CODE -->`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.settings import SEVERITIES, unknown
from kwlsp.base.text import Span, printable
from kwlsp.diagnostics.model import NOTICE, Change, Finding, Fix
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.markdown.document import content_start

_COMMENT = lazy_regex(r"<!--\s*+kwlsp:\s*+(?P<command>[\w-]*+)")
_WORD = lazy_regex(r"(?:(?!--)[^\s,])++|--")
_COMMANDS = ("ignore", "ignore-file")
_INDENT = lazy_regex(r"[ \t>]*")
_BLANK_LINES = lazy_regex(r"\n[\s>]*+")  # A formatter puts a blank line after a comment.


def unsuppressed(page: CheckedPage, findings: list[Finding]) -> list[Finding]:
    """The findings that no comment suppresses, and a notice for each comment that cannot be understood."""
    if "<" not in page.own_text or "kwlsp:" not in page.own_text:  # Most pages fail the first, faster test.
        return findings
    in_file: set[str] = set()
    on_line: set[tuple[int, str]] = set()
    notices: list[Finding] = []
    line_of_comment: dict[int, int] = {}  # Comments in a stack all apply to the line below the last, so it goes first.
    for span in reversed(page.document.comments):
        comment = _COMMENT.match(page.string, *span)
        if not comment:
            continue
        following = _next_text(page, span)
        line = line_of_comment.get(following, page.file.line_at(following))
        line_of_comment[span.start] = line
        # A `--` ends the comment, or starts a reason.
        codes = list(takewhile(lambda word: word[0] != "--", _WORD.finditer(page.string, comment.end(), span.end)))
        if comment["command"] == "ignore-file":
            in_file.update(code[0] for code in codes)
        elif comment["command"] == "ignore":
            on_line.update((line, code[0]) for code in codes)
        notices += (page.finding(NOTICE, where, printable(problem)) for where, problem in _problems(comment, codes))
    findings = [finding for finding in findings if finding.code not in in_file]
    return [finding for finding in findings if (finding.location.start.line, finding.code) not in on_line] + notices


def suppression_fixes(page: CheckedPage, finding: Finding, for_its_line: bool) -> Iterator[Fix]:
    """The fixes that insert a comment to suppress a finding."""
    top = content_start(page.string)
    line = page.file.line_span(finding.location.start.line)
    text = line.of(page.string)
    in_fence = any(fence.content.start <= line.start < fence.content.end for fence in page.document.fences)
    may_be_table = "|" in text  # A comment would end a table.
    if for_its_line and top <= line.start and not in_fence and not may_be_table:
        indent = _INDENT.match(text)
        comment = f"{indent[0] if indent else ''}<!-- kwlsp: ignore {finding.code} -->\n"
        yield Fix(f"Ignore {finding.code} on this line", False, (Change(line.start, line.start, comment),))
    comment = f"<!-- kwlsp: ignore-file {finding.code} -->\n\n"
    yield Fix(f"Ignore {finding.code} in this file", False, (Change(top, top, comment),))


def _next_text(page: CheckedPage, comment: Span) -> int:
    """Where the first line after a comment that is not blank has its text."""
    blank = _BLANK_LINES.match(page.string, page.file.line_around(comment.end).end)
    return blank.end() if blank else len(page.string)


def _problems(comment: re.Match[str], codes: list[re.Match[str]]) -> Iterator[tuple[Span, str]]:
    command, span = comment["command"], Span(*comment.span("command"))
    if command not in _COMMANDS:
        yield span, unknown("comment", command[:80], _COMMANDS)
        return
    if not codes:
        yield span, f"say which finding to ignore, as in `{command} broken-link`"
    for code in codes:
        if code[0] not in SEVERITIES:
            yield Span(*code.span()), unknown("finding code", code[0][:80], SEVERITIES)
