"""Hover: what a name, a link or a title stands for. Kinds and summaries come from the origin, never from the page."""

from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import TOP, Location, normalize
from kwlsp.book.pages import PageKind, is_markdown
from kwlsp.index.stages import KEYWORDS
from kwlsp.markdown.markup import MARKDOWN, Style, counted, first_paragraph, shortened, size
from kwlsp.pages.links import link_path
from kwlsp.pages.origin import Origin
from kwlsp.resolve.cursor import Name, Pointer, cursor
from kwlsp.resolve.destinations import destination
from kwlsp.resolve.lookup import entry_named, resolve
from kwlsp.resolve.names import Resolution, Word
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind, Visibility
from kwlsp.vfs.disk import Node, UnreadableError
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAIN_DECLARATIONS = 8
_OVERLOADS = 3
_WORDS = {
    Word.TEMPLATE: "a template word: the generator wrote it on the page, and it is nowhere in {origin}",
    Word.COMMENT: "a word in a comment",
    Word.STRING: "a word in a string",
    Word.KEYWORD: "a language keyword",
    Word.LOCAL: "a local variable or parameter",
    Word.MEMBER: "a member or argument name, of something whose type is not known here",
    Word.OUTSIDE: "imported from outside the workspace",
    Word.UNRESOLVED: "used in the code, and declared in no file that it includes or imports",
    Word.TEXT: "a word in the text",
    Word.PAGE: "a word on a page about {origin}, which is missing",
    Word.ABSENT: "listed here, but not a word of {origin}",
}
_PAGES = {
    PageKind.KEYWORDS: "keyword file",
    PageKind.DOCS: "docs page",
    PageKind.FOLDER: "folder page",
    PageKind.INDEX: "index of keywords",
}


class Hover(NamedTuple):
    source: Location
    text: str


def hover(workspace: Workspace, path: str, offset: int, style: Style = MARKDOWN) -> Hover | None:
    page = workspace.files.read(path)
    found = cursor(workspace, page, offset) if page else None
    if not page or not found:
        return None
    if isinstance(found, Name):
        resolution = resolve(workspace, page, found)
        text = describe(workspace, resolution, path, style) if resolution else ""
    elif isinstance(found, Pointer):
        text = describe_file(workspace, found.place, style)
    else:
        written = link_path(workspace.top, path, found.target)
        place = destination(workspace, path, found.target) or (Location(written) if written else None)
        text = describe_file(workspace, place, style) if place else ""
    return Hover(page.locate(found.span), text) if text else None


def describe(workspace: Workspace, resolution: Resolution, page: str | None, style: Style) -> str:
    """`page` is where the name stands."""
    if resolution.declarations:
        blocks = list(_declaration(workspace, resolution, style))
        place = resolution.declarations[0].location
        footer = [_link(workspace, place, style), *_docs_link(workspace, place.path, page, style)]
    elif resolution.word is None:
        blocks, footer = [describe_file(workspace, resolution.locations[0], style)], []
    else:
        blocks = list(_word(workspace, resolution, resolution.word, page, style))
        footer = [_link(workspace, resolution.seen, style)] if resolution.seen else []
    if count := workspace.queries.listed(resolution.name):
        so_far = "" if workspace.index.is_full(KEYWORDS) else " so far"
        footer.append(f"listed in {counted(count, 'keyword file')}{so_far}")
    return _joined([*blocks, " · ".join(footer)])


def describe_file(workspace: Workspace, place: Location, style: Style) -> str:
    path = place.path
    name, node = style.code(workspace.relative(path)), workspace.files.node(path)
    if not workspace.files.inside(path) or node is Node.SPECIAL:
        return _joined([f"{name} is outside the workspace, or not a regular file."])
    if node is Node.FOLDER:
        return _joined([f"{name} · folder · {counted(len(workspace.files.listing(path)), 'item')}"])
    if node is None:
        return _joined([f"{name} is missing.", *_about_origin(workspace, path, style)])
    try:
        file = workspace.files.require(path)
    except UnreadableError as error:
        return _joined([f"{name} · {size(workspace.files.size(path))} · {error}"])
    kind, language = workspace.kind(path), language_of(path, file.string)
    type_ = _PAGES[kind] if kind else language.name if language else "Markdown" if is_markdown(path) else "text"
    lines = counted(file.line_count - (not file.line(file.line_count - 1)), "line")
    blocks = [f"{name} · {type_} · {size(workspace.files.size(path))} · {lines}"]
    if place.start != TOP:
        blocks.append(style.block(_line(file, place), language.fence if language else ""))
    if workspace.chain(path) and kind:
        blocks += _about_origin(workspace, path, style)
    elif origin := workspace.source_of(path):
        blocks += _summary(origin, style)
    return _joined(blocks)


def _declaration(workspace: Workspace, resolution: Resolution, style: Style) -> Iterator[str]:
    first = resolution.declarations[0]
    same = [
        each
        for each in resolution.declarations
        if (each.scope, each.location.path) == (first.scope, first.location.path)
    ]
    signatures, docs = zip(*map(workspace.outlines.signature_and_doc, same[:_OVERLOADS]), strict=True)
    language = language_of(first.origin)
    yield style.block("\n".join(dict.fromkeys(signatures)), language.fence if language else "")
    yield " · ".join([f"{first.kind.value} {style.code(first.qualified(workspace.root))}", *_notes(resolution, first)])
    yield style.text(first_paragraph(next(filter(None, docs), "")))
    if first.location.path != first.origin:
        yield f"Read from its embedded copy: {style.code(workspace.relative(first.origin))} is missing."


def _notes(resolution: Resolution, first: LocatedDeclaration) -> Iterator[str]:
    if first.form is Form.FORWARD:
        yield "only forward-declared"
    if len(resolution.declarations) > 1:
        yield counted(len(resolution.declarations), "declaration")


def _word(workspace: Workspace, resolution: Resolution, word: Word, page: str | None, style: Style) -> Iterator[str]:
    chain = workspace.chain(page) if page else None
    if chain is None:
        page = resolution.locations[0].path
        chain = workspace.chain(page)
    origin = style.code(workspace.relative(chain.origin)) if chain and chain.origin else "its source"
    if word is Word.ABSENT and chain and page and not workspace.origin(page):
        yield from _unknown(workspace, resolution.name, page, style)
        return
    yield f"{style.code(resolution.name)} is {_WORDS[word].format(origin=origin)}."
    file = workspace.files.read(resolution.seen.path) if resolution.seen else None
    if file and resolution.seen:
        language = language_of(file.path)
        yield style.block(_line(file, resolution.seen), language.fence if language else "")


def _unknown(workspace: Workspace, name: str, page: str, style: Style) -> Iterator[str]:
    """All that can be said of an entry whose origin is not there."""
    chain, file = workspace.chain(page), workspace.files.read(page)
    entry = entry_named(workspace, file, name) if file else None
    claim = f" The page's own label for it is “{style.text(entry.kind)}”." if entry and entry.kind else ""
    if not chain or not chain.origin:
        yield f"{style.code(name)} is listed here, but the page does not say which file it indexes.{claim}"
        return
    yield f"{style.code(name)} is listed for {style.code(workspace.relative(chain.origin))}.{claim}"
    wanted = dict.fromkeys([chain.origin, *chain.pages])
    missing = [style.code(workspace.relative(path)) for path in wanted if not workspace.files.is_file(path)]
    yield f"Its declaration is unknown. Missing from the workspace: {', '.join(missing)}."


def _about_origin(workspace: Workspace, page: str, style: Style) -> Iterator[str]:
    chain, origin = workspace.chain(page), workspace.origin(page)
    if not chain or not chain.origin:
        return
    name = workspace.relative(chain.origin)
    if origin and not origin.is_copy:
        language = f" ({origin.language.name})" if origin.language else ""
        yield f"About {style.link(name, Location(origin.path))}{language}."
    else:
        yield f"About {style.code(name)}, which is missing{'; this is from its embedded copy' if origin else ''}."
    file = workspace.files.read(page)
    if origin:
        yield from _summary(origin, style)
    elif file and (said := _opening(workspace.without_copy(file))):
        yield f"The page says: “{style.text(said)}”"


def _summary(origin: Origin, style: Style) -> Iterator[str]:
    if not origin.source:
        yield style.text(_opening(origin.string) if is_markdown(origin.path) else "")
        return
    yield style.text(first_paragraph(origin.source.summary))
    outer = [
        each
        for each in origin.source.declarations
        if each.kind is not Kind.NAMESPACE
        and each.form is not Form.FORWARD
        and each.visibility is not Visibility.FUNCTION
    ]
    outer = [each for each in outer if each.kind not in MEMBERS] or outer
    outer.sort(key=lambda it: (it.name.startswith("_"), it.kind not in TYPES, it.kind is not Kind.FUNCTION))
    if names := list(dict.fromkeys(each.name for each in outer)):
        more = f" and {len(names) - _MAIN_DECLARATIONS:,} more" if len(names) > _MAIN_DECLARATIONS else ""
        yield f"Declares {', '.join(map(style.code, names[:_MAIN_DECLARATIONS]))}{more}."


def _opening(markdown: str) -> str:
    """The first paragraph of prose."""
    paragraphs = (each.strip() for each in markdown[:60_000].split("\n\n"))
    return first_paragraph(next((each for each in paragraphs if each[:1].isalpha()), ""), 300)


def _docs_link(workspace: Workspace, source_path: str, near: str | None, style: Style) -> list[str]:
    page = workspace.docs_page(source_path, near)
    return [style.link("docs page" if style is MARKDOWN else workspace.relative(page), Location(page))] if page else []


def _link(workspace: Workspace, place: Location, style: Style) -> str:
    return style.link(f"{workspace.relative(place.path)}:{place.start.line + 1}", place)


def _line(file: File, place: Location) -> str:
    line, start = file.line(place.start.line), max(0, place.start.column - 120)
    if language := language_of(file.path):
        line = DocReader.of(language).shown_line(line)
    return ("…" if line[:start].strip() else "") + shortened(line[start : start + 400].strip(), 200)


def _joined(blocks: list[str]) -> str:
    return normalize("\n\n".join(filter(None, blocks)))
