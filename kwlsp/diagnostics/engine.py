"""Runs the rules on pages."""

from collections.abc import Collection, Iterator, Mapping

from kwlsp.book.pages import page_kind
from kwlsp.diagnostics.links import LINK_CODES
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import rule_for, unreadable_file
from kwlsp.diagnostics.safety import trustworthy
from kwlsp.diagnostics.suppression import unsuppressed
from kwlsp.pages.reader import Reader
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import File


def findings(reader: Reader, path: str, codes: Collection[str]) -> list[Finding]:
    """The findings with these codes in any Markdown file, in the order of the text."""
    return dict(findings_by_page(reader, [path], codes))[path]


def findings_by_page(reader: Reader, pages: list[str], codes: Collection[str]) -> Iterator[tuple[str, list[Finding]]]:
    """Yield each page with its `findings`, in any order."""
    for group in reader.files.read_in_groups(pages):
        for path, file in group.items():
            if isinstance(file, UnreadableError):
                yield path, unreadable_file.failure(path, str(file), codes)
        yield from _check_group(reader, [file for file in group.values() if isinstance(file, File)], codes)


def enabled(severity: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(code for code, level in severity.items() if level != "off")


def level(finding: Finding, severity: Mapping[str, str]) -> str:
    return "information" if finding.code == NOTICE else severity[finding.code]


def _check_group(reader: Reader, files: list[File], codes: Collection[str]) -> Iterator[tuple[str, list[Finding]]]:
    """Each rule goes through all the pages in turn, which keeps its code in the CPU's caches and saves a tenth."""
    checks = [(CheckedPage(reader, file, codes), list[Finding]()) for file in files]
    kinds = [page_kind(file.path) for file in files]
    for rule in map(rule_for, codes):
        due = [each for each, kind in zip(checks, kinds, strict=True) if not rule.kinds or kind in rule.kinds]
        for need in rule.needs:
            for page, _ in due:
                getattr(page, need)
        for page, reported in due:
            reported += rule.check(page)
    for page, reported in checks:
        yield page.path, _shown(page, reported)


def _shown(page: CheckedPage, reported: list[Finding]) -> list[Finding]:
    reported = unsuppressed(page, reported)
    if not reported:
        return []
    reported = _one_per_cause(page, reported)
    return sorted(trustworthy(page, reported), key=lambda finding: (finding.location.start, finding.code))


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
