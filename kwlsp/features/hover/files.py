"""The hover of a file or a page. Kinds and summaries come from the origin, never from the page."""

from collections import Counter
from collections.abc import Iterator

from kwlsp.base.text import TOP, Location
from kwlsp.book.copies import blank_copy
from kwlsp.book.pages import PageKind, is_markdown
from kwlsp.features.hover.parts import joined, name_list, quoted_line
from kwlsp.markdown.markup import Style, counted, first_paragraph, size
from kwlsp.pages.origin import Origin
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.source.markups.excerpt import shortened_prose
from kwlsp.source.markups.writer import DocWriter
from kwlsp.source.model import MEMBERS, NOT_CODE, TYPES, Form, Kind, Visibility
from kwlsp.vfs.disk import Node, UnreadableError
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAIN_DECLARATIONS = 8
_LONGEST_SUMMARY = 500
_PAGES = {
    PageKind.KEYWORDS: "keyword file",
    PageKind.DOCS: "docs page",
    PageKind.FOLDER: "folder page",
    PageKind.INDEX: "index of keywords",
}


def describe_file(workspace: Workspace, place: Location, style: Style) -> str:
    path = place.path
    name, node = style.code(workspace.relative(path)), workspace.files.node(path)
    if not workspace.files.inside(path) or node is Node.SPECIAL:
        return joined([f"{name} is outside the workspace, or not a regular file."])
    if node is Node.FOLDER:
        return joined([f"{name} · folder · {counted(len(workspace.files.listing(path)), 'item')}"])
    if node is None:
        return joined([f"{name} is missing.", *_about_origin(workspace, path, style)])
    try:
        file = workspace.files.require(path)
    except UnreadableError as error:
        return joined([f"{name} · {size(workspace.files.size(path))} · {error}"])
    kind, language = workspace.kind(path), language_of(path, file.string)
    if kind:
        type_ = _PAGES[kind]
    elif language:
        type_ = language.name
    else:
        type_ = "Markdown" if is_markdown(path) else "text"
    last_line = file.line(file.line_count - 1)
    lines = counted(file.line_count if last_line else file.line_count - 1, "line")
    blocks = [f"{name} · {type_} · {size(workspace.files.size(path))} · {lines}"]
    if place.start != TOP:
        blocks.append(style.block(quoted_line(workspace, file, place), language.fence if language else ""))
    if workspace.chain(path) and kind:
        blocks += _about_origin(workspace, path, style)
    elif origin := workspace.source_of(path):
        blocks += _summary(workspace, origin, style)
    return joined(blocks)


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
        yield from _summary(workspace, origin, style)
    elif file:
        text, copy = workspace.quotable(file), workspace.copy(file)
        if said := _opening(blank_copy(text, copy) if copy else text):
            yield f"The page says: “{style.text(said)}”"


def _summary(workspace: Workspace, origin: Origin, style: Style) -> Iterator[str]:
    if not origin.language:
        return
    declarations = workspace.outlines.declared(origin.file.path)
    reader = DocReader.of(origin.language)
    comment = reader.summary(workspace.quotable(origin), min((each.head.start for each in declarations), default=0))
    yield DocWriter(style, origin.language.fence).prose(shortened_prose(reader.read(comment).summary, _LONGEST_SUMMARY))
    if names := main_declarations(declarations):
        kinds = {each.kind for each in declarations}
        if kinds - NOT_CODE:
            verb = "Declares"
        elif Kind.KEY in kinds:
            verb = "Has the keys"
        else:
            verb = "Has the sections"
        yield f"{verb} {name_list(names, _MAIN_DECLARATIONS, style)}."


def main_declarations(declarations: list[LocatedDeclaration]) -> list[str]:
    """The names of a file's outer declarations. Public ones come first, and of those the types with most members."""
    member_counts = Counter(each.scope for each in declarations)
    named = [
        each
        for each in declarations
        if each.kind is not Kind.NAMESPACE
        and each.form is not Form.FORWARD
        and each.visibility is not Visibility.FUNCTION
    ]

    def order(declaration: LocatedDeclaration) -> tuple[bool, bool, int, bool]:
        is_type = declaration.kind in TYPES
        members = member_counts[*declaration.scope, declaration.name] if is_type else 0
        return declaration.name.startswith("_"), not is_type, -members, declaration.kind is not Kind.FUNCTION

    outer = [each for each in named if each.kind not in MEMBERS] or [each for each in named if not each.scope] or named
    return list(dict.fromkeys(each.name for each in sorted(outer, key=order)))


def _opening(markdown: str) -> str:
    """The first paragraph of prose."""
    paragraphs = (each.strip() for each in markdown[:60_000].split("\n\n"))
    return first_paragraph(next((each for each in paragraphs if each[:1].isalpha()), ""), 300)
