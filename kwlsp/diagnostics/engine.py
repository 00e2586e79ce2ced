"""All the findings of one page."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache

from kwlsp.base.text import Location, Span
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.diagnostics.model import NOTICE, Finding, Page
from kwlsp.diagnostics.rules.broken_fence import check_fence
from kwlsp.diagnostics.rules.entries import check_duplicates, check_sections, check_stale
from kwlsp.diagnostics.rules.links import check_links
from kwlsp.diagnostics.rules.mojibake import check_mojibake
from kwlsp.diagnostics.rules.subject_mismatch import check_subject
from kwlsp.diagnostics.suppression import unsuppressed
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import UnreadableError

_Check = Callable[[Page], Iterator[Finding]]

_LINK_CODES = ("broken-link", "broken-anchor", "case-mismatch")


def findings(reader: Reader, path: str, codes: Collection[str]) -> list[Finding]:
    """In the order of the text. Any Markdown file may be given."""
    try:
        page = Page(reader, reader.files.require(path))
    except UnreadableError as error:
        return [unreadable(path, str(error))] if "unreadable-file" in codes else []
    checks = _checks(page_kind(path), tuple(codes))
    found = unsuppressed(page, [finding for check in checks for finding in check(page) if finding.code in codes])
    return sorted(_one_per_cause(page, found), key=lambda it: (it.location.start, it.code)) if found else []


def unreadable(path: str, reason: str) -> Finding:
    message = f"This file cannot be read: {reason}; repair it, or name it in the `exclude` setting."
    return Finding("unreadable-file", Location(path), message)


def enabled(severity: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(code for code, level in severity.items() if level != "off")


def level(finding: Finding, severity: Mapping[str, str]) -> str:
    return "information" if finding.code == NOTICE else severity[finding.code]


@cache
def _checks(kind: PageKind | None, codes: tuple[str, ...]) -> list[_Check]:
    return [check for check, own, kinds in _CHECKS if (not kinds or kind in kinds) and not set(own).isdisjoint(codes)]


def _check_layout(page: Page) -> Iterator[Finding]:
    keywords = page.reader.keywords(page.file)
    if keywords and not keywords.known:
        message = "This keyword file is in no layout that kwlsp knows; list its entries as bullets, headings or rows."
        yield page.finding("unreadable-file", Span(0, page.file.line_span(0).end), message)


def _one_per_cause(page: Page, found: list[Finding]) -> list[Finding]:
    """A link that breaks because of mojibake, or of a header that names the wrong file, is left to that finding."""
    causes = [it.fix for it in found if it.fix and it.code in ("mojibake", "subject-mismatch")]
    if not causes:
        return found
    mended = bytearray(len(page.string) + 1)
    for fix in causes:
        for change in fix.changes:
            mended[change.start] = 1
    return [it for it in found if it.code not in _LINK_CODES or mended.find(1, *page.span(it)) < 0]


_CHECKS: list[tuple[_Check, tuple[str, ...], tuple[PageKind, ...]]] = [
    (check_links, _LINK_CODES, ()),
    (check_mojibake, ("mojibake",), ()),
    (check_fence, ("broken-fence",), (PageKind.DOCS,)),
    (check_subject, ("subject-mismatch",), (PageKind.KEYWORDS, PageKind.DOCS)),
    (check_sections, ("missing-section",), (PageKind.KEYWORDS,)),
    (check_stale, ("stale-keyword",), (PageKind.KEYWORDS,)),
    (check_duplicates, ("duplicate-keyword",), (PageKind.KEYWORDS,)),
    (_check_layout, ("unreadable-file",), (PageKind.KEYWORDS,)),
]
