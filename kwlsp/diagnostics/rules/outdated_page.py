"""`outdated-page`: the subject has changed since the page was made, or is gone.

kwlsp's pages record a checksum of their subject. Any other docs page is compared by its embedded copy. A subject gets
one finding: on its docs page, or else on its keyword file.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Span
from kwlsp.book.comparing import changed_line
from kwlsp.book.mark import read_mark, text_sum
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, PageKind
from kwlsp.diagnostics.freshness import deleted_subject, obsolete_message, remedy
from kwlsp.diagnostics.links import faulty_links
from kwlsp.diagnostics.misreading import is_misread, repaired
from kwlsp.diagnostics.model import Finding, Related
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.pages.chain import Chain
from kwlsp.vfs.files import File


class _SubjectChange(NamedTuple):
    line: Span | None  # the first line of the copy that differs, if there is a copy


def check(page: CheckedPage) -> Iterator[Finding]:
    chain = _chain(page)
    if not chain or not chain.subject:
        return
    is_docs_page = page.path.endswith(DOCS_SUFFIX)
    if not page.reader.files.node(chain.subject):
        other = _other_page(page, chain)
        if (is_docs_page or not other) and deleted_subject(page) and not _is_reported_as_link(page, other):
            yield _finding(page, chain.subject, obsolete_message(page, chain.subject), [])
        return
    change = _change(page, chain)
    if not change:
        return
    if not is_docs_page and (docs := _other_page(page, chain)) and _change(docs, chain):
        return  # The docs page gets the finding.
    related = [page.related(change.line, "the copy differs from here on")] if change.line else []
    related.append(Related(Location(chain.subject), "the subject"))
    message = f"{page.quoted_path(chain.subject)} has changed since this page was made; {remedy(page)}."
    yield _finding(page, chain.subject, message, related)


def _finding(page: CheckedPage, subject: str, message: str, related: list[Related]) -> Finding:
    return page.finding("outdated-page", page.title, message, page.reader.relative(subject), subject, related=related)


def _chain(page: CheckedPage) -> Chain | None:
    """A docs page has the chain of the keyword file beside it, which the other rules work out anyway."""
    reader = page.reader
    if page.path.endswith(DOCS_SUFFIX):
        keyword_file = page.path.removesuffix(DOCS_SUFFIX) + KEYWORDS_SUFFIX
        chain = reader.chain(keyword_file) if reader.files.is_file(keyword_file) else None
        if chain and chain.subject and page.path.endswith(paths.name(chain.subject) + DOCS_SUFFIX):
            return chain
    return reader.chain(page.path)


def _change(page: CheckedPage, chain: Chain) -> _SubjectChange | None:
    mark = read_mark(page.string)
    recorded = mark.subject if mark else ""
    if not recorded and not page.copy:
        return None
    subject = page.reader.files.read(chain.subject) if chain.subject else None
    if not subject or (recorded and _is_made_of(recorded, subject)):
        return None
    line = None
    if page.copy:
        # A subject inside the book may be the generator's own log, which grows after its page is made.
        is_in_book = paths.within(subject.path, chain.book) and paths.parent(subject.path) != paths.parent(page.path)
        line = changed_line(page.string, page.copy, subject.string, may_have_grown=not is_in_book)
    if line and not recorded and _may_be_misread(page, subject, line):
        return None
    return _SubjectChange(line) if line or recorded else None


def _may_be_misread(page: CheckedPage, subject: File, line: Span) -> bool:
    """Whether the generator may have decoded the subject differently, which is no change to it."""
    text = line.of(page.string)
    if is_misread(page.file) or "\ufffd" in text:
        return not text.isascii()
    if not subject.is_unicode:
        return text.encode("ascii", "ignore") in subject.string.encode("ascii", "ignore")
    intended = repaired(text).removeprefix("\ufeff")
    return intended != text and intended in subject.string


def _other_page(page: CheckedPage, chain: Chain) -> CheckedPage | None:
    """Return the subject's keyword file for its docs page, and the reverse."""
    is_docs_page = page.path.endswith(DOCS_SUFFIX)
    path = page.path.removesuffix(DOCS_SUFFIX) + KEYWORDS_SUFFIX if is_docs_page else chain.docs_page
    file = page.reader.files.read(path) if path else None
    return CheckedPage(page.reader, file) if file else None


def _is_reported_as_link(page: CheckedPage, other: CheckedPage | None) -> bool:
    if "broken-link" not in page.codes:
        return False
    name = paths.name(deleted_subject(page) or "")
    faults = (faulty.fault for each in filter(None, (page, other)) for faulty in faulty_links(each, "broken-link"))
    return any(paths.name(fault.path) == name for fault in faults)


def _is_made_of(recorded: str, subject: File) -> bool:
    """A mark has the checksum of what pages may quote of the subject, which is usually all of it."""
    if recorded == subject.parsed(_text_sum):
        return True
    from kwlsp.pages.quoting import for_page  # It is slow to import.

    return recorded == text_sum(for_page(subject))


def _text_sum(file: File) -> str:
    return text_sum(file.string)


RULE = Rule("A page is older than its subject", check, (PageKind.KEYWORDS, PageKind.DOCS))
