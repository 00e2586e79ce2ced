"""Leads from a source file back to the book. With the setting `source_files` off, none of it answers."""

from typing import NamedTuple

from kwlsp.base.text import Location, Span, normalize
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.features.hover import Hover
from kwlsp.features.name_references import References, of_name
from kwlsp.markdown.markup import MARKDOWN, Style, counted
from kwlsp.resolve import names
from kwlsp.resolve.cursor import word_at
from kwlsp.resolve.resolution import Resolution
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MOST_SHOWN = 5  # A hover names no more keyword files than this.


class PageAbout(NamedTuple):
    title: str
    path: str


def source_hover(workspace: Workspace, file: File, offset: int, style: Style = MARKDOWN) -> Hover | None:
    """Show only the pages about a declared name, since the language's own server shows its signature."""
    span, resolution = _resolve_word(workspace, file, offset)
    if not span or not resolution or not resolution.declarations:
        return None
    name = resolution.declarations[0].name
    docs_page = workspace.docs_page(resolution.declarations[0].location.path)
    listed = of_name(workspace, name, resolution, most=_MOST_SHOWN).locations
    blocks = []
    if docs_page:
        blocks.append(f"Docs page: {style.link(workspace.relative(docs_page), Location(docs_page))}")
    if listed:
        count = max(len(listed), workspace.queries.listed(name))
        blocks.append(f"{style.code(name)} is listed in {counted(count, 'keyword file')}:")
        lines = [style.link(workspace.relative(entry.path), entry) for entry in listed]
        if count > len(listed):
            lines.append(f"and {count - len(listed):,} more")
        blocks.append("\n".join(f"- {line}" for line in lines))
    return Hover(file.locate(span), normalize("\n\n".join(blocks))) if blocks else None


def source_references(workspace: Workspace, file: File, offset: int) -> References:
    span, resolution = _resolve_word(workspace, file, offset)
    if not span:
        return References([], [])
    # The language's own server lists the declarations.
    return of_name(workspace, span.of(file.string), resolution)._replace(declarations=[])


def pages_about(workspace: Workspace, source_path: str) -> list[PageAbout]:
    """Return a source file's docs page and keyword files."""
    if not workspace.settings.source_files:
        return []
    workspace.index.settle()
    docs_page = workspace.docs_page(source_path) or _docs_page_by_link(workspace, source_path)
    pages = [PageAbout("Docs page", docs_page)] if docs_page else []
    for path in workspace.queries.keyword_files(source_path):
        chain = workspace.chain(path)
        if chain and chain.subject == source_path:
            pages.append(PageAbout("Keyword file", path))
    return [page for page in pages if workspace.files.is_file(page.path)]


def _docs_page_by_link(workspace: Workspace, source_path: str) -> str | None:
    """A source without names has no keyword file, but its docs page links to it."""
    linking = (page for page in workspace.queries.linking(source_path) if page.endswith(DOCS_SUFFIX))
    return next((page for page in linking if (chain := workspace.chain(page)) and chain.subject == source_path), None)


def _resolve_word(workspace: Workspace, file: File, offset: int) -> tuple[Span | None, Resolution | None]:
    span = word_at(file.string, offset) if workspace.settings.source_files else None
    origin = workspace.source_of(file.path) if span else None
    if not span or not origin or not origin.source:
        return span, None
    workspace.index.settle()
    return span, names.in_code(workspace, origin, span.of(file.string), origin.source.use_at(span))
