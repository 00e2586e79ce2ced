"""`<!-- kwlsp: ignore CODE -->` for the next line, and `<!-- kwlsp: ignore-file CODE -->`."""

import re

from kwlsp.base.settings import SEVERITIES, unknown
from kwlsp.base.text import Span, printable
from kwlsp.diagnostics.model import NOTICE, Change, Finding, Fix, Page
from kwlsp.markdown.document import content_start

_COMMENT = re.compile(r"<!--\s*+kwlsp:\s*+([\w-]*+)")
_WORD = re.compile(r"(?:(?!--)[^\s,])++|--")
_COMMANDS = ("ignore", "ignore-file")
_INDENT = re.compile(r"[ \t>]*")
_BLANK = re.compile(r"\n[\s>]*+")  # a formatter puts a blank line after a comment
_WHOLE_FILE = -1


def unsuppressed(page: Page, findings: list[Finding]) -> list[Finding]:
    """With a notice for each comment that cannot be understood."""
    if "<" not in page.own_text or "kwlsp:" not in page.own_text:  # one character is found far sooner
        return findings
    silent: set[tuple[int, str]] = set()
    notices: list[Finding] = []
    stacked: dict[int, int] = {}  # from a comment's start to the line that it is for, as is one above it
    for span in reversed(page.reader.document(page.file).comments):
        comment = _COMMENT.match(page.string, *span)
        if not comment:
            continue
        text = _BLANK.match(page.string, page.file.line_span(page.file.line_at(span.end)).end)
        start = text.end() if text else len(page.string)
        line = stacked[span.start] = stacked.get(start, page.file.line_at(start))
        codes = _codes(page, Span(comment.end(), span.end))
        silent.update(
            (_WHOLE_FILE if comment[1] == "ignore-file" else line, code[0]) for code in codes if comment[1] in _COMMANDS
        )
        problems = [
            (it.span(), unknown("finding code", it[0][:80], SEVERITIES)) for it in codes if it[0] not in SEVERITIES
        ]
        if comment[1] not in _COMMANDS:
            problems = [(comment.span(1), unknown("comment", comment[1][:80], _COMMANDS))]
        elif not codes:
            problems = [(comment.span(1), f"say which finding to ignore, as in `{comment[1]} broken-link`")]
        notices += (page.finding(NOTICE, Span(*where), printable(problem)) for where, problem in problems)
    kept = [it for it in findings if silent.isdisjoint([(_WHOLE_FILE, it.code), (it.location.start.line, it.code)])]
    return kept + notices


def silencers(page: Page, finding: Finding, single: bool) -> list[Fix]:
    """The comments that would silence a finding; one on its own line only if it stands for a `single` one."""
    top = content_start(page.string)
    comment = f"<!-- kwlsp: ignore-file {finding.code} -->\n\n"
    fixes = [Fix(f"Ignore {finding.code} in this file", False, (Change(top, top, comment),))]
    line = page.file.line_span(finding.location.start.line)
    text = line.of(page.string)
    fenced = any(it.content.start <= line.start < it.content.end for it in page.reader.document(page.file).fences)
    if single and "|" not in text and not fenced and top <= line.start:  # a comment would end a table
        indent = _INDENT.match(text)
        comment = f"{indent[0] if indent else ''}<!-- kwlsp: ignore {finding.code} -->\n"
        fixes.insert(0, Fix(f"Ignore {finding.code} on this line", False, (Change(line.start, line.start, comment),)))
    return fixes


def _codes(page: Page, span: Span) -> list[re.Match[str]]:
    """Up to the end of the comment, or to a `--` that a reason follows."""
    words = list(_WORD.finditer(page.string, *span))
    return words[: next((number for number, word in enumerate(words) if word[0] == "--"), None)]
