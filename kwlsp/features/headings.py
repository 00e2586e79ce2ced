"""Finds the heading at an offset, or behind a link's fragment, and the Section Map rows that name it."""

from bisect import bisect_right
from collections.abc import Iterator

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book.keywords import SectionRow
from kwlsp.book.pages import KEYWORDS_SUFFIX, PageKind, is_markdown, page_kind, page_stem
from kwlsp.markdown.document import Document, Heading
from kwlsp.resolve.destinations import anchor, section
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_LINE_FRAGMENT = lazy_regex(r"L\d")


def heading_at(document: Document, offset: int) -> Heading | None:
    following = bisect_right(document.headings, offset, key=lambda heading: heading.span.start)
    if following and document.headings[following - 1].span.holds(offset):
        return document.headings[following - 1]
    return None


def heading_named(workspace: Workspace, file: File, fragment: str) -> Heading | None:
    """Return the heading that a fragment names, by its slug or by an id in it. A line number names none."""
    if not fragment or not is_markdown(file.path):
        return None
    span = anchor(workspace, file, fragment)
    if span is None or span == Span(0, 0):  # `#top` leads to the start of the page, whatever stands there.
        return None
    document = workspace.document(file)
    if fragment not in document.anchors and _LINE_FRAGMENT.match(fragment):
        return None
    return heading_at(document, span.start)


def section_rows_to(
    workspace: Workspace, pages: list[str], docs_page: File, heading: Heading
) -> Iterator[tuple[File, SectionRow]]:
    """Yield the Section Map rows that name a heading, from the docs page's own keyword file and from `pages`."""
    if page_kind(docs_page.path) is not PageKind.DOCS:
        return
    for path in dict.fromkeys([f"{page_stem(docs_page.path)}{KEYWORDS_SUFFIX}", *pages]):
        chain = workspace.chain(path) if page_kind(path) is PageKind.KEYWORDS else None
        if not chain or chain.docs_page != docs_page.path:
            continue
        page = workspace.files.read(path)
        if page and (keywords := workspace.keywords(page)):
            for row in keywords.section_rows:
                if section(workspace, docs_page, row.name) == heading.title:
                    yield page, row
