"""Resolves a name against its page's origin. `Rule` lists the ways, in the order that they are tried."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span, whole_words
from kwlsp.book.keywords import Entry
from kwlsp.book.pages import is_markdown
from kwlsp.pages.origin import Origin
from kwlsp.resolve import imports, includes, macros
from kwlsp.resolve.destinations import destination, named_file
from kwlsp.resolve.evaluator import Evaluator, Site
from kwlsp.resolve.overloads import by_fit
from kwlsp.resolve.referent import Referent, active_first, best, first_found
from kwlsp.source.expressions import ANY_KIND, Expression, Operation, Step
from kwlsp.source.model import Form, Kind, Role, Use
from kwlsp.source.modules import ModuleSystem
from kwlsp.source.types import TypeReader
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_USES = 60  # of one name in one file, that are classified
_MAX_LOOKUPS = 8
_QUALIFIED = re.compile(r"[\w$]+(?:(?:::|\.|#)~?[\w$]+)+")


class Rule(IntEnum):
    """Why a resolution leads where it does."""

    DECLARED = 1  # The origin declares the name.
    IMPORTED = 2  # The origin imports it.
    USED = 3  # The origin uses it, and another file declares it.
    OCCURS = 4  # Nothing declares it, so it leads to its first occurrence.
    LISTED = 5  # It leads to an entry, or where the entry links.
    LINKED = 6  # It is no name, but a link or other text that stands for a place.


class Word(Enum):
    """What a name is that leads to no declaration."""

    TEMPLATE = "template"
    COMMENT = "comment"
    STRING = "string"
    KEYWORD = "keyword"
    LOCAL = "local"
    MEMBER = "member"
    OUTSIDE = "outside"  # imported from outside the workspace
    UNRESOLVED = "unresolved"  # code that no visible file declares
    TEXT = "text"  # in an origin that is in no known language
    PAGE = "page"  # on a page whose origin is missing
    ABSENT = "absent"


class Resolution(NamedTuple):
    """What a name or a link refers to. Definition, hover and the other features all answer from this."""

    name: str
    rule: Rule
    locations: Sequence[Location]
    declarations: Sequence[LocatedDeclaration] = ()
    word: Word | None = None  # what the name is, if it leads to no declaration or file
    seen: Location | None = None  # where the word is


_WORDS = {
    Role.NAME: Word.UNRESOLVED,
    Role.MEMBER: Word.MEMBER,
    Role.LOCAL: Word.LOCAL,
    Role.KEYWORD: Word.KEYWORD,
    Role.IMPORT: Word.UNRESOLVED,
    Role.STRING: Word.STRING,
    Role.COMMENT: Word.COMMENT,
    Role.TEXT: Word.TEXT,
}


def of_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """Resolve an entry of a keyword file by the first rule that applies."""
    origin = workspace.origin(page.path)
    return (
        (in_code(workspace, origin, entry.name) if origin else None)
        or _as_file(workspace, page, entry.name)
        or (in_origin(workspace, origin, entry.name) if origin else None)
        or _in_subject(workspace, page, entry.name, origin)
        or own_link(workspace, page, entry)
    )


def in_code(workspace: Workspace, origin: Origin, name: str, use: Use | None = None) -> Resolution | None:
    """Resolve a name that the origin declares, imports or uses. `use` is the occurrence that is meant, if one is."""
    if not origin.source or (use and use.role is Role.LOCAL):
        return None
    if name != bare(name) and not origin.source.named(name):  # A key or a heading may really be `@types/node`.
        name = bare(name)
    own = best(workspace.outlines.named(origin.file.path, name))
    if use and (member := _typed_member(workspace, origin, use)):
        is_own = member.declarations and member.declarations[0].location.path == origin.file.path
        return _resolution(workspace, name, Rule.DECLARED if is_own else Rule.USED, member)
    if use:
        own = _visible_from(use, origin, own)
    if own and (real := imports.ImportSearch(workspace).instead_of(own, ANY_KIND)):
        return _resolution(workspace, name, Rule.IMPORTED, real)
    if own and own[0].form is not Form.FORWARD:
        return _resolution(workspace, name, Rule.DECLARED, Referent(own))
    if not own and (referent := imports.imported(workspace, origin, name)):
        return _resolution(workspace, name, Rule.IMPORTED, _as_used(workspace, origin, name, referent))
    if _QUALIFIED.fullmatch(name):
        return _qualified(workspace, origin, name)
    return _by_uses(workspace, origin, name, [use] if use else list(islice(origin.source.uses(name), _MAX_USES)), own)


def in_origin(workspace: Workspace, origin: Origin, name: str) -> Resolution | None:
    """Resolve a name to its first occurrence in the origin's code, else in its text, else in a comment or a string."""
    name = bare(name)
    is_page = is_markdown(origin.path) and not origin.is_copy
    if is_page or not origin.source:
        span = _on_page(workspace, origin.file, name) if is_page else next(whole_words(origin.string, name), None)
        return _occurrence(name, Word.TEXT, origin.locate(span)) if span else None
    first = None
    for use in origin.source.uses(name):
        if use.role not in (Role.STRING, Role.COMMENT, Role.TEXT):
            word = Word.OUTSIDE if _is_from_outside(workspace, origin, name, use) else _WORDS[use.role]
            return _occurrence(name, word, origin.locate(use.span))
        if first is None or (use.role is Role.TEXT and first.role is not Role.TEXT):
            first = use
    return _occurrence(name, _WORDS[first.role], origin.locate(first.span)) if first else None


def own_link(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """Resolve an entry to where its own link leads, else to itself."""
    destinations = (destination(workspace, page.path, target) for target in targets_of(workspace, page, entry))
    location = next(filter(None, destinations), None) or page.locate(entry.span)
    return Resolution(entry.name, Rule.LISTED, [location], word=Word.ABSENT)


def targets_of(workspace: Workspace, page: File, entry: Entry) -> Iterator[str]:
    links = workspace.document_near(page, entry.extent).links
    return (link.target for link in links if entry.extent.start <= link.span.start < entry.extent.end)


def bare(name: str) -> str:
    """A name without the `()` or `@` that a page may put on it."""
    return name.removesuffix("()").removeprefix("@") if name.strip("@()") and name != "operator()" else name


def _is_from_outside(workspace: Workspace, origin: Origin, name: str, use: Use) -> bool:
    """Whether a name that could not be resolved is imported, or is the standard library's."""
    if use.role is Role.LOCAL:
        return False
    if _is_standard(origin, use):
        return True
    statements = workspace.outlines.imports(origin.file.path)
    if use.role is Role.IMPORT:
        naming = [statement for statement in statements if name in statement.module]
    else:
        naming = [each for each in statements if name in (each.module, each.member, each.name)]
    is_named = bool(naming) or use.role is Role.IMPORT
    return is_named and all(imports.is_from_outside(workspace, origin, statement) for statement in naming)


def _visible_from(use: Use, origin: Origin, own: list[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """Which of a file's declarations of a name one occurrence may mean."""
    here = origin.locate(use.span)
    if itself := [declaration for declaration in own if declaration.location == here]:
        return itself
    if use.qualifier:
        return [declaration for declaration in own if declaration.scope[-1:] == use.qualifier[-1:]]
    return [declaration for declaration in own if declaration.scope == use.scope[: len(declaration.scope)]] or own


def _by_uses(
    workspace: Workspace, origin: Origin, name: str, uses: list[Use], forward: list[LocatedDeclaration]
) -> Resolution | None:
    """Resolve a name that the origin at most declares forward."""
    # A forward declaration counts as a use, since the complete declaration is in another file.
    evaluator, named = Evaluator(workspace, origin.file.path), (Step(Operation.NAME, (name,)),)
    completed = first_found(evaluator.referent(Site(origin.file.path, each.scope), named) for each in forward)
    referent = completed or _used(workspace, origin, uses)
    is_forward = bool(referent.declarations) and referent.declarations[0].form is Form.FORWARD
    if forward and (is_forward or not referent):
        return _resolution(workspace, name, Rule.DECLARED, Referent(forward))
    roles = {use.role for use in uses}
    is_pasted_in = bool(origin.language and origin.language.has_includes) and Role.NAME in roles
    if not referent and is_pasted_in and not any(_is_standard(origin, use) for use in uses):
        referent = macros.introduced(workspace, origin, name)
    # Any header may say `struct timeval;`, so a global struct that is only named may well be the system's.
    is_only_named = is_forward and referent.declarations[0].kind is Kind.STRUCT and not referent.declarations[0].scope
    if referent and not is_only_named:
        return _resolution(workspace, name, Rule.USED, referent)
    if roles & {Role.IMPORT, Role.NAME} and Role.MEMBER not in roles and not is_pasted_in:
        return _resolution(workspace, name, Rule.IMPORTED, imports.named_module(workspace, origin, name))
    return None


def _used(workspace: Workspace, origin: Origin, uses: list[Use]) -> Referent:
    """What the first of `uses` that can be resolved refers to. Only the first few that differ are looked up."""
    evaluator = Evaluator(workspace, origin.file.path)
    return first_found(evaluator.referent(*each) for each in islice(_distinct(origin, uses), _MAX_LOOKUPS))


def _distinct(origin: Origin, uses: list[Use]) -> Iterator[tuple[Site, Expression]]:
    seen = set()
    for use in uses:
        expression = origin.source.expression(use.span) if origin.source and use.role <= Role.MEMBER else ()
        # A key or a label is no name, though it looks like one.
        is_label = use.role is Role.MEMBER and len(expression) == 1
        if expression and not is_label and (key := (use.scope[:3], expression)) not in seen:
            seen.add(key)
            yield Site(origin.file.path, use.scope), expression


def _typed_member(workspace: Workspace, origin: Origin, use: Use) -> Referent:
    """What one occurrence refers to if it follows an operand, whatever else the file declares under its name."""
    return _used(workspace, origin, [use]) if use.role is Role.MEMBER or use.qualifier else Referent()


def _as_used(workspace: Workspace, origin: Origin, name: str, imported: Referent) -> Referent:
    """Order an imported name's declarations for the origin's platform, and for its first call."""
    offered = active_first(workspace, origin.path, imported.declarations)
    if len(offered) > 1 and origin.source and origin.source.language.implementation(TypeReader).has_overloads:
        uses = list(islice(origin.source.uses(name), _MAX_LOOKUPS))
        usages = (expression[-1].usage for _, expression in _distinct(origin, uses))
        if call := next((usage for usage in usages if usage.arguments is not None), None):
            offered = by_fit(workspace, offered, call)
    return imported._replace(declarations=offered)


def _is_standard(origin: Origin, use: Use) -> bool:
    return bool(origin.language and use.qualifier[:1] == (ModuleSystem.of(origin.language).standard_namespace,))


def _qualified(workspace: Workspace, origin: Origin, written: str) -> Resolution | None:
    """Resolve an entry such as `Engine::execute` or `nn.Linear`."""
    *qualifier, name = re.split(r"::|\.|#", written)
    named = workspace.outlines.named(origin.file.path, name)
    if own := [declaration for declaration in named if declaration.scope[-len(qualifier) :] == tuple(qualifier)]:
        return _resolution(workspace, name, Rule.DECLARED, Referent(best(own)))
    is_pasted_in = bool(origin.language and origin.language.has_includes)
    if not is_pasted_in and (
        whole := imports.ImportSearch(workspace).start(origin.file.path, (), (written,), ANY_KIND)[0]
    ):
        return _resolution(workspace, written, Rule.USED, whole)  # A shell function may be called `log::warn`.
    spans = islice(whole_words(origin.string, written), _MAX_USES)
    uses = [origin.source.use_at(Span(span.end - len(name), span.end)) for span in spans if origin.source]
    if referent := _used(workspace, origin, uses):
        return _resolution(workspace, written, Rule.USED, referent)
    return _resolution(workspace, written, Rule.IMPORTED, imports.named_module(workspace, origin, written))


def _as_file(workspace: Workspace, page: File, name: str) -> Resolution | None:
    """An entry that is a path counts as imported, even where the origin is missing and cannot say so."""
    path = named_file(workspace, page.path, name) if "/" in name else None
    return Resolution(name, Rule.IMPORTED, [Location(path)]) if path else None


def _in_subject(workspace: Workspace, page: File, name: str, origin: Origin | None) -> Resolution | None:
    """Resolve a name to its first occurrence in the pages between a keyword file and its origin."""
    chain = workspace.chain(page.path)
    for path in chain.pages if chain else ():
        subject = workspace.files.read(path)
        if subject and (span := _on_page(workspace, subject, name)):
            return _occurrence(name, Word.TEMPLATE if origin else Word.PAGE, subject.locate(span))
    return None


def _on_page(workspace: Workspace, page: File, name: str) -> Span | None:
    """Where a name first stands in a heading, else outside the embedded copy, else anywhere on the page."""
    if name not in page.string:
        return None
    regions = [heading.title for heading in workspace.document(page).headings]
    if copy := workspace.copy(page):
        regions += [Span(0, copy.content.start), Span(copy.content.end, len(page.string))]
    regions.append(Span(0, len(page.string)))
    return next((span for region in regions for span in whole_words(page.string, name, *region)), None)


def _occurrence(name: str, word: Word, seen: Location) -> Resolution:
    return Resolution(name, Rule.OCCURS, [seen], word=word, seen=seen)


def _resolution(workspace: Workspace, name: str, rule: Rule, referent: Referent) -> Resolution | None:
    if referent.declarations:
        declarations = [*referent.declarations, *includes.bodies(workspace, referent.declarations)]
        return Resolution(name, rule, [declaration.location for declaration in declarations], declarations)
    return Resolution(name, rule, [Location(path) for path in referent.module]) if referent else None
