"""The results of `show`: what a name refers to, and each of its definitions."""

from typing import NotRequired

from kwlsp.base.text import Location, Span, line_start, whole_lines
from kwlsp.features.hover.members import members_of
from kwlsp.index.ranking import FILE, WORD
from kwlsp.markdown.markup import PLAIN
from kwlsp.pages.origin import Origin
from kwlsp.resolve import names
from kwlsp.resolve.documentation import documentation
from kwlsp.resolve.lookup import anywhere, on_page
from kwlsp.resolve.referent import name_span
from kwlsp.resolve.resolution import Resolution
from kwlsp.results.places import JsonPlace, json_place
from kwlsp.source.docs import DocReader
from kwlsp.source.markups.excerpt import excerpt
from kwlsp.source.markups.model import DocComment
from kwlsp.source.markups.writer import DocWriter
from kwlsp.source.model import TYPES
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


class JsonDefinition(JsonPlace):
    end_line: int
    kind: str  # a declaration's `Kind`, or "file" or "word"
    qualified_name: str
    signature: str
    doc: str
    constructors: NotRequired[list[str]]  # Only a type has these two.
    members: NotRequired[list[str]]
    source: NotRequired[str]


def look_up(workspace: Workspace, name: str, file: File | None) -> Resolution | None:
    """Resolve a name in the context of a page or a source file. Without a file, search the whole workspace."""
    if file is None:
        return anywhere(workspace, name)
    if workspace.keywords(file) is not None or workspace.chain(file.path):
        return on_page(workspace, file, name)
    origin = workspace.source_of(file.path)
    return (names.in_code(workspace, origin, name) or names.in_origin(workspace, origin, name)) if origin else None


def json_definition(
    workspace: Workspace, resolution: Resolution, location: Location, with_source: bool, doc_lines: int | None = None
) -> JsonDefinition:
    """Describe one of a resolution's locations. `doc_lines` shortens a declaration's doc comment as a hover does."""
    if declaration := next((each for each in resolution.declarations if each.location == location), None):
        definition, source = _of_declaration(workspace, declaration, resolution, doc_lines)
    elif resolution.word_kind is None:
        definition, source = _of_file(workspace, location)
    else:
        definition, source = _of_word(workspace, location, resolution.name)
    if with_source:
        definition["source"] = source
    return definition


def last_line(origin: Origin, extent: Span) -> int:
    """Return the number of the last line that has any of the extent's text."""
    length = len(extent.of(origin.string).rstrip())
    return origin.file.line_at(origin.start + extent.start + length) + 1


def _of_declaration(
    workspace: Workspace, declaration: LocatedDeclaration, resolution: Resolution, doc_lines: int | None
) -> tuple[JsonDefinition, str]:
    # An overload or a body without a comment takes that of another declaration of the name.
    found = documentation(workspace, [declaration, *resolution.declarations])
    definition = _bare(workspace, declaration.location, declaration.kind.value, declaration.qualified(workspace.root))
    definition["signature"] = workspace.outlines.signature_and_doc(declaration)[0]
    if found:
        definition["doc"] = _plain_text(excerpt(found.comment, doc_lines) if doc_lines else found.comment)
    if declaration.kind in TYPES:
        members = members_of(workspace, declaration)
        definition["constructors"] = [workspace.outlines.signature_and_doc(each)[0] for each in members.constructors]
        definition["members"] = members.public
    origin = workspace.source_of(declaration.location.path)
    if origin is None:
        return definition, ""
    extent = _extent(origin, declaration)
    definition["end_line"] = last_line(origin, extent)
    return definition, extent.of(workspace.quotable(origin)).rstrip()


def _of_file(workspace: Workspace, location: Location) -> tuple[JsonDefinition, str]:
    definition = _bare(workspace, location, FILE, workspace.relative(location.path))
    origin = workspace.source_of(location.path)
    if origin is None:
        return definition, ""
    definition["end_line"] = last_line(origin, Span(0, len(origin.string)))
    text = workspace.quotable(origin)
    if origin.source:
        docs = DocReader.of(origin.source.language)
        first = min((declaration.extent.start for declaration in origin.source.declarations), default=0)
        definition["doc"] = _plain_text(docs.read(docs.summary(text, first)))
    return definition, text.rstrip()


def _of_word(workspace: Workspace, location: Location, name: str) -> tuple[JsonDefinition, str]:
    file = workspace.files.read(location.path)
    line = file.line_span(location.start.line).of(workspace.quotable(file)).rstrip() if file else ""
    return _bare(workspace, location, WORD, name), line


def _bare(workspace: Workspace, location: Location, kind: str, qualified_name: str) -> JsonDefinition:
    place = json_place(location, workspace.root)
    return {
        "path": place["path"],
        "line": place["line"],
        "column": place["column"],
        "end_line": location.end.line + 1,
        "kind": kind,
        "qualified_name": qualified_name,
        "signature": "",
        "doc": "",
    }


def _extent(origin: Origin, declaration: LocatedDeclaration) -> Span:
    """Return all of a declaration, with its indentation. If the parser did not find it, return its head's lines."""
    name = name_span(origin, declaration)
    namesakes = origin.source.named(declaration.name) if origin.source else []
    parsed = next((each for each in namesakes if each.span.start == name.start), None)
    if parsed is None:
        return whole_lines(origin.string, declaration.head)
    start, end = min(parsed.extent.start, declaration.head.start), max(parsed.extent.end, declaration.head.end)
    indentation = Span(line_start(origin.string, start), start)
    return Span(indentation.start if indentation.of(origin.string).isspace() else start, end)


def _plain_text(comment: DocComment) -> str:
    return "\n\n".join(DocWriter(PLAIN, "").comment(comment))
