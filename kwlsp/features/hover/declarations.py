"""The hover of a declared name: its signature, its documentation and, for a type, its members."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location
from kwlsp.features.hover.docs_links import place_on_docs_page
from kwlsp.features.hover.members import Members, members_of
from kwlsp.features.hover.parts import declaration_link, name_list, place_link
from kwlsp.features.hover.subtypes import subtype_count
from kwlsp.markdown.markup import MARKDOWN, Style, counted
from kwlsp.resolve.documentation import Documentation, aliased, documentation, own_documentation, referred_to
from kwlsp.resolve.modules import source_language
from kwlsp.source.markups.excerpt import excerpt
from kwlsp.source.markups.model import DocComment
from kwlsp.source.markups.writer import DocWriter
from kwlsp.source.model import Form, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_LINES = 40  # A hover should be about this many lines long.
_FEWEST_DOC_LINES = 16
_MOST_SIGNATURES = 3
_MOST_CONSTRUCTORS = 2
_MOST_MEMBERS = 10
_MOST_REFERENCES = 12  # One hover looks up at most this many of the names in a doc comment.
_PARAMETER_NAME = lazy_regex(r"[(,]\s*+\**+(\w++)(?= ?[,:=)])")


def declaration_blocks(
    workspace: Workspace, declarations: Sequence[LocatedDeclaration], style: Style, is_brief: bool = False
) -> list[str]:
    """Describe the first of a name's declarations. A brief description has only the summary of its comment.

    The first block is one line that says what the name is, since some editors show no more than that.
    """
    first = declarations[0]
    language = source_language(workspace, first.location.path)
    fence = language.fence if language else ""
    overloads = [
        each for each in declarations if (each.scope, each.location.path) == (first.scope, first.location.path)
    ]
    members = Members([], []) if is_brief else members_of(workspace, first)
    target = aliased(workspace, first)
    shown = [*overloads[:_MOST_SIGNATURES], *members.constructors[:_MOST_CONSTRUCTORS], *filter(None, [target])]
    signatures = dict.fromkeys(workspace.outlines.signature_and_doc(each)[0] for each in shown)
    subtypes = "" if is_brief else subtype_count(workspace, first)
    before = [
        " · ".join(filter(None, [*_facts(workspace, declarations, target, style), subtypes])),
        style.block("\n".join(signatures), fence),
    ]
    found = documentation(workspace, declarations) or (documentation(workspace, [target]) if target else None)
    found = _with_constructor(workspace, found, members.constructors)
    after = list(_notes(workspace, first, found, members, style))
    if found is None:
        return [*before, *after]
    other_lines = sum(block.count("\n") + 2 for block in (*before, *after))
    comment = DocComment(found.comment.summary) if is_brief else found.comment
    writer = DocWriter(style, fence, _locator(workspace, found, style))
    return [*before, *writer.comment(excerpt(comment, max(_LINES - other_lines, _FEWEST_DOC_LINES))), *after]


def declaration_links(
    workspace: Workspace, declaration: LocatedDeclaration, near: str | None, style: Style
) -> list[str]:
    links = [place_link(workspace, declaration.location, style)]
    if page := workspace.docs_page(declaration.location.path, near):
        place = place_on_docs_page(workspace, page, declaration)
        links.append(style.link("docs page", place) if style is MARKDOWN else place_link(workspace, place, style))
    return links


def _facts(
    workspace: Workspace, declarations: Sequence[LocatedDeclaration], target: LocatedDeclaration | None, style: Style
) -> Iterator[str]:
    first = declarations[0]
    yield f"{first.kind.value} {style.code(first.qualified(workspace.root))}"
    if target:
        yield f"stands for {target.kind.value} {declaration_link(target, workspace.root, style)}"
    if first.form is Form.FORWARD:
        yield "only forward-declared"
    if len(declarations) > 1:
        yield counted(len(declarations), "declaration")


def _notes(
    workspace: Workspace, first: LocatedDeclaration, found: Documentation | None, members: Members, style: Style
) -> Iterator[str]:
    if members.public:
        yield f"{style.strong('Members:')} {name_list(members.public, _MOST_MEMBERS, style)}"
    if found and first.kind in (Kind.METHOD, Kind.PROPERTY) and found.declaration.scope != first.scope:
        yield f"The documentation is that of {declaration_link(found.declaration, workspace.root, style)}."
    if first.location.path != first.origin:
        yield f"Read from its embedded copy: {style.code(workspace.relative(first.origin))} is missing."


def _with_constructor(
    workspace: Workspace, found: Documentation | None, constructors: list[LocatedDeclaration]
) -> Documentation | None:
    """A type's comment may leave the parameters to that of its constructor."""
    if (found and found.comment.parameters) or not constructors:
        return found
    own = own_documentation(workspace, constructors[0])
    if not own or not own.comment.parameters:
        return found
    return found._replace(comment=replace(found.comment, parameters=own.comment.parameters)) if found else own


def _locator(workspace: Workspace, found: Documentation, style: Style) -> Callable[[str], Location | None]:
    """A name gets no link if it is a parameter or the declaration itself. Plain text has no links to look up."""
    signature, _ = workspace.outlines.signature_and_doc(found.declaration)
    parameters = {field.name for field in found.comment.parameters}
    parameters.update(_PARAMETER_NAME.findall(signature))
    looked_up: list[str] = []

    def locate(name: str) -> Location | None:
        if style is not MARKDOWN or name in parameters or len(looked_up) >= _MOST_REFERENCES:
            return None
        looked_up.append(name)
        referent = referred_to(workspace, found.declaration, name)
        return referent.location if referent and referent.location != found.declaration.location else None

    return locate
