"""Runs the rules on one page."""

from collections.abc import Collection, Mapping
from functools import cache

from kwlsp.book.pages import PageKind, page_kind
from kwlsp.diagnostics.links import LINK_CODES
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule, rule_for, unreadable_file
from kwlsp.diagnostics.safety import trustworthy
from kwlsp.diagnostics.suppression import unsuppressed
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import UnreadableError


def findings(reader: Reader, path: str, codes: Collection[str]) -> list[Finding]:
    """The findings with these codes in any Markdown file, in the order of the text."""
    try:
        page = CheckedPage(reader, reader.files.require(path), codes)
    except UnreadableError as error:
        return unreadable_file.failure(path, str(error), codes)
    reported: list[Finding] = []
    for rule in _rules(page_kind(path), tuple(codes)):
        reported += rule.check(page)
    reported = unsuppressed(page, reported)
    if not reported:
        return []
    reported = _one_per_cause(page, reported)
    return sorted(trustworthy(page, reported), key=lambda finding: (finding.location.start, finding.code))


def enabled(severity: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(code for code, level in severity.items() if level != "off")


def level(finding: Finding, severity: Mapping[str, str]) -> str:
    return "information" if finding.code == NOTICE else severity[finding.code]


@cache
def _rules(kind: PageKind | None, codes: tuple[str, ...]) -> list[Rule]:
    return [rule for rule in map(rule_for, codes) if not rule.kinds or kind in rule.kinds]


def _one_per_cause(page: CheckedPage, reported: list[Finding]) -> list[Finding]:
    """Drop the finding about a link that only breaks because of another fault, such as mojibake in its path."""
    causes = [finding.fix for finding in reported if finding.fix and rule_for(finding.code).breaks_links]
    if not causes:
        return reported
    rewritten = bytearray(len(page.string) + 1)
    for fix in causes:
        for change in fix.changes:
            rewritten[change.start] = 1
    return [
        finding for finding in reported if finding.code not in LINK_CODES or rewritten.find(1, *page.span(finding)) < 0
    ]
