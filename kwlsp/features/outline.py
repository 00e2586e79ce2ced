"""Document symbols: a page's own sections, with its entries or its embedded copy's declarations under them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span
from kwlsp.book.keywords import Keywords
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.markup import shortened
from kwlsp.pages.origin import Origin
from kwlsp.pages.spellings import spellings
from kwlsp.resolve.names import bare
from kwlsp.resolve.referent import best
from kwlsp.source.model import Form
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

SECTION = "section"
WORD = "word"

_ENTRY_LEVEL = 7  # Markdown's headings have the levels 1 to 6.
_DEEPEST = 30
_LONGEST_NAME = 200


class PagePart(NamedTuple):
    name: str
    kind: str  # It is `SECTION`, `WORD` or a declaration's `Kind`.
    name_span: Span
    extent: Span
    level: int

    def contains(self, later: "PagePart") -> bool:
        return self.level < later.level and later.extent.end <= self.extent.end


class OutlineSymbol(NamedTuple):
    name: str
    kind: str
    location: Location  # This is where its name stands.
    extent: Location
    children: list["OutlineSymbol"]


def outline(workspace: Workspace, page: File) -> list[OutlineSymbol]:
    page = beginning(page)
    origin = workspace.origin(page.path) if page_kind(page.path) is PageKind.KEYWORDS else None
    top: list[OutlineSymbol] = []
    parents: list[PagePart] = []
    siblings = [top]  # It holds the children of the page, and then those of each of `parents`.
    for part in page_parts(workspace, page):
        while parents and not parents[-1].contains(part):
            parents.pop()
            siblings.pop()
        name, kind = shortened(part.name, _LONGEST_NAME), _kind(workspace, page, origin, part)
        symbol = OutlineSymbol(name, kind, page.locate(part.name_span), page.locate(part.extent), [])
        siblings[-1].append(symbol)
        if len(parents) < _DEEPEST:
            parents.append(part)
            siblings.append(symbol.children)
    return top


def page_parts(workspace: Workspace, page: File) -> list[PagePart]:
    """Return the parts in the page's order. Where there are too many, the innermost are left out."""
    sections = {section.extent.start: section for section in _sections(workspace, page)}
    keywords = workspace.keywords(page)
    inner = list(_entries(page, keywords, sections) if keywords else _declarations(workspace, page))
    outermost = sorted([*sections.values(), *inner], key=lambda part: part.level)[:MOST_ITEMS]
    return sorted((part for part in outermost if part.name.strip()), key=lambda part: (part.extent.start, part.level))


def _kind(workspace: Workspace, page: File, origin: Origin | None, part: PagePart) -> str:
    """An entry's kind comes from the origin, since what the page says of it is often wrong."""
    if origin and part.kind == WORD:
        for name in spellings(origin, workspace.keywords(page), bare(part.name)):
            if declarations := workspace.outlines.named(origin.file.path, name):
                return best(declarations)[0].kind.value
    return part.kind


def _sections(workspace: Workspace, page: File) -> Iterator[PagePart]:
    ends = [len(page.string)] * _ENTRY_LEVEL  # A section ends where the next heading of its level or a higher starts.
    for heading in reversed(workspace.document(page).headings):
        extent = _extent(page, heading.span.start, ends[heading.level], heading.span)
        yield PagePart(heading.text, SECTION, heading.title, extent, heading.level)
        for level in range(heading.level, _ENTRY_LEVEL):
            ends[level] = heading.span.start


def _entries(page: File, keywords: Keywords, sections: dict[int, PagePart]) -> Iterator[PagePart]:
    """An entry that is a heading takes the place of its section, which is removed from `sections`."""
    for entry in islice(keywords.entries, MOST_ITEMS):
        section = sections.get(page.line_span(page.line_at(entry.span.start)).start)
        if section and section.name_span.holds(entry.span.start):
            del sections[section.extent.start]
            yield section._replace(name=entry.name, kind=WORD, name_span=entry.span)
        else:
            yield PagePart(entry.name, WORD, entry.span, _extent(page, *entry.extent, entry.span), _ENTRY_LEVEL)


def _declarations(workspace: Workspace, page: File) -> Iterator[PagePart]:
    origin = workspace.source_of(page.path) if workspace.copy(page) else None
    if not origin or not origin.is_copy or not origin.source:
        return
    for declaration in origin.source.declarations:
        name_span, whole = declaration.span.moved(origin.start), declaration.extent.moved(origin.start)
        end = min(whole.end, len(page.string))
        if declaration.form is not Form.FORWARD and name_span.end <= end:
            extent, level = _extent(page, whole.start, end, name_span), _ENTRY_LEVEL + len(declaration.scope)
            yield PagePart(declaration.name, declaration.kind.value, name_span, extent, level)


def _extent(page: File, start: int, end: int, name: Span) -> Span:
    """Leave out the blank lines at the end, and take in all of the name."""
    while end > start and page.string[end - 1].isspace():
        end -= 1
    return Span(min(start, name.start), max(name.end, end))
