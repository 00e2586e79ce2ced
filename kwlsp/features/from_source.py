"""The way back from a source file to the book. With `source_files` off, none of it answers."""

from kwlsp.base.text import Location, Span, normalize
from kwlsp.features.hover import Hover
from kwlsp.features.references import References, of_name
from kwlsp.markdown.markup import MARKDOWN, Style, counted
from kwlsp.resolve import names
from kwlsp.resolve.cursor import word_at
from kwlsp.resolve.names import Resolution
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_SHOWN = 5  # keyword files in a hover


def source_hover(workspace: Workspace, file: File, offset: int, style: Style = MARKDOWN) -> Hover | None:
    """A declared name's pages, and no more: the language's own server has the signature."""
    span, resolution = _name(workspace, file, offset)
    if not span or not resolution or not resolution.declarations:
        return None
    name = resolution.declarations[0].name
    docs_page = workspace.docs_page(resolution.declarations[0].location.path)
    listed = of_name(workspace, name, resolution, most=_SHOWN).locations
    blocks = []
    if docs_page:
        blocks.append(f"Docs page: {style.link(workspace.relative(docs_page), Location(docs_page))}")
    if listed:
        count = max(len(listed), workspace.queries.listed(name))
        blocks.append(f"{style.code(name)} is listed in {counted(count, 'keyword file')}:")
        lines = [style.link(workspace.relative(each.path), each) for each in listed]
        lines += [f"and {count - len(listed):,} more"] if count > len(listed) else []
        blocks.append("\n".join(f"- {line}" for line in lines))
    return Hover(file.locate(span), normalize("\n\n".join(blocks))) if blocks else None


def source_references(workspace: Workspace, file: File, offset: int) -> References:
    span, resolution = _name(workspace, file, offset)
    found = of_name(workspace, span.of(file.string), resolution) if span else References([], [])
    return found._replace(declarations=[])  # the language's own server lists them


def own_pages(workspace: Workspace, path: str) -> list[tuple[str, str]]:
    """What to call a source's docs page and keyword files, and their paths."""
    if not workspace.settings.source_files:
        return []
    workspace.index.settle()
    chains = ((page, workspace.chain(page)) for page in workspace.queries.keyword_files(path))
    pages = [("Keyword file", page) for page, chain in chains if chain and chain.subject == path]
    docs_page = workspace.docs_page(path)
    return [each for each in [("Docs page", docs_page or ""), *pages] if each[1] and workspace.files.is_file(each[1])]


def _name(workspace: Workspace, file: File, offset: int) -> tuple[Span | None, Resolution | None]:
    span = word_at(file.string, offset) if workspace.settings.source_files else None
    origin = workspace.source_of(file.path) if span else None
    if not span or not origin or not origin.source:
        return span, None
    workspace.index.settle()
    return span, names.in_code(workspace, origin, span.of(file.string), origin.source.use_at(span))
