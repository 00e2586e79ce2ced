"""Document symbols: a page's real sections, with its entries or its embedded copy's declarations under them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span
from kwlsp.book.keywords import Keywords
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.markup import shortened
from kwlsp.resolve import imports
from kwlsp.resolve.names import bare
from kwlsp.source.model import Form
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

SECTION = "section"
WORD = "word"

_ENTRY = 7  # the level below every heading
_DEEPEST = 30
_LONGEST_NAME = 200


class Part(NamedTuple):
    name: str
    kind: str  # `SECTION`, `WORD` or a declaration's `Kind`
    span: Span  # the name
    extent: Span
    level: int  # it can be inside a part of a lower level only


class Symbol(NamedTuple):
    name: str
    kind: str
    location: Location  # of its name
    extent: Location
    children: list["Symbol"]


def outline(workspace: Workspace, page: File) -> list[Symbol]:
    page = beginning(page)
    source_path = workspace.source_path(page.path) if page_kind(page.path) is PageKind.KEYWORDS else None
    top: list[Symbol] = []
    around: list[tuple[Part, Symbol]] = []
    for part in parts(workspace, page):
        while around and not (around[-1][0].level < part.level and part.extent.end <= around[-1][0].extent.end):
            around.pop()
        # What the page says that an entry is, is often wrong.
        own = workspace.outlines.named(source_path, bare(part.name)) if source_path and part.kind == WORD else []
        kind = imports.best(own)[0].kind.value if own else part.kind
        symbol = Symbol(shortened(part.name, _LONGEST_NAME), kind, page.locate(part.span), page.locate(part.extent), [])
        (around[-1][1].children if around else top).append(symbol)
        if len(around) < _DEEPEST:
            around.append((part, symbol))
    return top


def parts(workspace: Workspace, page: File) -> list[Part]:
    """In the page's order. Where there are too many, the innermost are left out."""
    found = {part.extent.start: part for part in _sections(workspace, page)}
    keywords = workspace.keywords(page)
    inner = list(_entries(page, keywords, found) if keywords else _declarations(workspace, page))
    kept = sorted([*found.values(), *inner], key=lambda part: part.level)[:MOST_ITEMS]
    return sorted((part for part in kept if part.name.strip()), key=lambda part: (part.extent.start, part.level))


def _sections(workspace: Workspace, page: File) -> Iterator[Part]:
    ends = [len(page.string)] * _ENTRY  # by level, where the next heading that closes it starts
    for heading in reversed(workspace.document(page).headings):
        extent = _trimmed(page, heading.span.start, ends[heading.level], heading.span)
        yield Part(heading.text, SECTION, heading.title, extent, heading.level)
        ends[heading.level :] = [heading.span.start] * (_ENTRY - heading.level)


def _entries(page: File, keywords: Keywords, sections: dict[int, Part]) -> Iterator[Part]:
    """An entry that is a heading takes the place of its section."""
    for entry in islice(keywords.entries, MOST_ITEMS):
        section = sections.get(page.line_span(page.line_at(entry.span.start)).start)
        if section and section.span.holds(entry.span.start):
            del sections[section.extent.start]
            yield section._replace(name=entry.name, kind=WORD, span=entry.span)
        else:
            yield Part(entry.name, WORD, entry.span, _trimmed(page, *entry.extent, entry.span), _ENTRY)


def _declarations(workspace: Workspace, page: File) -> Iterator[Part]:
    origin = workspace.source_of(page.path) if workspace.copy(page) else None
    if not origin or not origin.is_copy or not origin.source:
        return
    for each in origin.source.declarations:
        span = Span(origin.start + each.span.start, origin.start + each.span.end)
        start, end = origin.start + each.extent.start, min(origin.start + each.extent.end, len(page.string))
        if each.form is not Form.FORWARD and span.end <= end:
            yield Part(each.name, each.kind.value, span, _trimmed(page, start, end, span), _ENTRY + len(each.scope))


def _trimmed(page: File, start: int, end: int, name: Span) -> Span:
    """Without the blank lines at its end, and with all of its name."""
    return Span(min(start, name.start), max(name.end, start + len(page.string[start:end].rstrip())))
