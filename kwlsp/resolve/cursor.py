"""What the cursor is on."""

from bisect import bisect_right
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span
from kwlsp.book.keywords import Entry, Keywords
from kwlsp.markdown.document import Link, LinkKind
from kwlsp.resolve.destinations import named_file, section
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_IDENTIFIER = lazy_regex(r"[\w$]+")
_QUALIFIER = lazy_regex(r"(?:[\w$]+(?:::|\.))+\Z")
_MAX_NAME = 300  # A name may reach this many characters to each side of the cursor.
_MAX_MARKUP_BEFORE = 6  # characters
_MAX_MARKUP_AFTER = 2


class Mention(NamedTuple):
    """An entry, or a word in a code span or an embedded copy."""

    span: Span
    text: str
    entry: Entry | None = None
    in_copy: bool = False
    qualifier: str = ""  # in a code span, as written: `torch.nn.`


class Pointer(NamedTuple):
    """Text that stands for a place, and is no link: a title, a file's name in a code span, a Section Map row."""

    span: Span
    place: Location


def cursor(workspace: Workspace, page: File, offset: int) -> Mention | Link | Pointer | None:
    """What a page has at an offset. `lookup.resolve` says what that refers to."""
    keywords = workspace.keywords(page)
    if keywords and (listed := _entry_or_section_row(workspace, page, keywords, offset)):
        return listed
    copy = workspace.copy(page)
    if copy and copy.content.holds(offset):
        word = word_at(page.string, offset)
        return Mention(word, word.of(page.string), in_copy=True) if word else None
    document = workspace.document_near(page, Span(offset, offset))
    links = [link for link in document.links if link.span.start <= offset < link.span.end]
    if links and links[-1].kind is not LinkKind.UNDEFINED:
        return links[-1]
    chain = workspace.chain(page.path)
    title = next((heading for heading in document.headings[:1] if heading.level == 1), None)
    if chain and chain.subject and title and title.span.holds(offset):
        return Pointer(title.title, Location(chain.subject))
    span = next((span for span in document.code_spans if span.holds(offset)), None)
    if span is None:
        return None
    if path := named_file(workspace, page.path, span.of(page.string).strip()):
        return Pointer(span, Location(path))
    if word := word_at(page.string, offset):
        qualifier = _QUALIFIER.search(page.string, max(span.start, word.start - _MAX_NAME), word.start)
        return Mention(word, word.of(page.string), qualifier=qualifier[0] if qualifier else "")
    return None


def entry_at(keywords: Keywords, offset: int) -> Entry | None:
    """The entry whose name, or the markup before it, the offset is on."""
    entries = keywords.entries
    at = bisect_right(entries, offset, key=lambda entry: entry.span.start)
    if at and entries[at - 1].span.holds(offset):
        return entries[at - 1]
    near = entries[max(at - 1, 0) : at + 1]
    return next((entry for entry in near if _on_markup(entry, offset)), None)


def word_at(string: str, offset: int) -> Span | None:
    words = _IDENTIFIER.finditer(string, max(0, offset - _MAX_NAME), offset + _MAX_NAME)
    return next((Span(*word.span()) for word in words if word.start() <= offset <= word.end()), None)


def _on_markup(entry: Entry, offset: int) -> bool:
    """Whether the offset is on what may mark the name up, such as the `- **` before it or the `**` after it."""
    start = max(entry.extent.start, entry.span.start - _MAX_MARKUP_BEFORE)
    end = min(entry.extent.end - 1, entry.span.end + _MAX_MARKUP_AFTER)
    return start <= offset <= end


def _entry_or_section_row(
    workspace: Workspace, page: File, keywords: Keywords, offset: int
) -> Mention | Pointer | None:
    if entry := entry_at(keywords, offset):
        return Mention(entry.span, entry.name, entry)
    row = next((row for row in keywords.section_rows if row.extent.start <= offset < row.extent.end), None)
    chain = workspace.chain(page.path)
    if row and chain and chain.docs_page and page.line_at(offset) == page.line_at(row.span.start):
        docs_page = workspace.files.read(chain.docs_page)
        heading = section(workspace, docs_page, row.name) if docs_page else None
        if docs_page and heading:
            return Pointer(row.span, docs_page.locate(heading))
    return None
