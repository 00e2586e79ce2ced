"""Resolves a name against its page's origin. `of_entry` tries the ways in the order of `ResolutionRule`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span, whole_words
from kwlsp.book.keywords import Entry, Keywords
from kwlsp.book.pages import is_markdown
from kwlsp.pages.origin import Origin
from kwlsp.pages.spellings import spellings
from kwlsp.resolve import imports, includes, occurrences
from kwlsp.resolve.conditions import active_first
from kwlsp.resolve.destinations import destination, named_file
from kwlsp.resolve.evaluator import Evaluator
from kwlsp.resolve.qualified import in_scope
from kwlsp.resolve.referent import Referent, best, first_found
from kwlsp.resolve.resolution import Resolution, ResolutionRule, WordKind
from kwlsp.source.expressions import ANY_KIND
from kwlsp.source.model import Form, Kind, Role, Use
from kwlsp.source.modules import ModuleSystem
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_USES = 60  # Only this many occurrences of a name in a file are classified.
_MAX_LOOKUPS = 8  # Only this many of them are looked up.
_NOT_CODE = (Role.STRING, Role.COMMENT, Role.TEXT)
_QUALIFIED = lazy_regex(r"[\w$]+(?:(?:::|\.|#)~?[\w$]+)+")


_WORD_KINDS = {
    Role.NAME: WordKind.UNRESOLVED,
    Role.MEMBER: WordKind.MEMBER,
    Role.LOCAL: WordKind.LOCAL,
    Role.KEYWORD: WordKind.KEYWORD,
    Role.IMPORT: WordKind.UNRESOLVED,
    Role.STRING: WordKind.STRING,
    Role.COMMENT: WordKind.COMMENT,
    Role.TEXT: WordKind.TEXT,
}


def of_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """Resolve an entry of a keyword file by the first rule that applies."""
    origin = workspace.origin(page.path)
    name = as_spelt(workspace, origin, workspace.keywords(page), entry.name) if origin else entry.name
    return (
        (in_code(workspace, origin, name) if origin else None)
        or _as_file(workspace, page, entry.name)
        or (in_origin(workspace, origin, name) if origin else None)
        or _in_subject(workspace, page, entry.name, origin)
        or own_link(workspace, page, entry)
    )


def in_code(workspace: Workspace, origin: Origin, name: str, use: Use | None = None) -> Resolution | None:
    """Resolve a name that the origin declares, imports or uses. `use` is the occurrence that is meant, if one is."""
    if not origin.source:
        return None
    if use and use.role not in _NOT_CODE:
        found = occurrences.meaning(workspace, origin, use.span)
        is_own = found.declarations and found.declarations[0].location.path == origin.file.path
        is_imported = any(statement.name == name for statement in origin.source.imports)
        rule = ResolutionRule.DECLARED if is_own else ResolutionRule.IMPORTED if is_imported else ResolutionRule.USED
        return _located(name, rule, found.referent)
    if name != bare(name) and not origin.source.named(name):  # A key or a heading may really be `@types/node`.
        name = bare(name)
    own = best(workspace.outlines.named(origin.file.path, name))
    # A declaration that a usual build leaves out only stands in for an import of the same name.
    if own and (real := imports.ImportSearch(workspace).instead_of(own, ANY_KIND)):
        return _resolution(workspace, name, ResolutionRule.IMPORTED, real)
    if own and own[0].form is not Form.FORWARD:
        return _resolution(workspace, name, ResolutionRule.DECLARED, Referent(own))
    if not own and (referent := imports.imported(workspace, origin, name)):
        return _resolution(workspace, name, ResolutionRule.IMPORTED, _as_used(workspace, origin, name, referent))
    if _QUALIFIED.fullmatch(name):
        return _qualified(workspace, origin, name)
    uses = [use] if use else list(islice(origin.source.uses(name), _MAX_USES))
    return _by_uses(workspace, origin, name, uses, forward=own)


def at_use(workspace: Workspace, origin: Origin, use: Use) -> Resolution:
    """Resolve one occurrence. A local leads to its binding, and a word without a declaration stays where it is."""
    name = use.span.of(origin.string)
    if resolution := in_code(workspace, origin, name, use):
        return resolution
    binding = occurrences.meaning(workspace, origin, use.span).binding if use.role is Role.LOCAL else None
    is_outside = use.role not in _NOT_CODE and _is_from_outside(workspace, origin, name, use)
    return _occurrence(
        name, WordKind.OUTSIDE if is_outside else _WORD_KINDS[use.role], origin.locate(binding or use.span)
    )


def in_origin(workspace: Workspace, origin: Origin, name: str) -> Resolution | None:
    """Resolve a name to its first occurrence in the origin's code, else in its text, else in a comment or a string."""
    name = bare(name)
    is_page = is_markdown(origin.path) and not origin.is_copy
    if is_page or not origin.source:
        span = _on_page(workspace, origin.file, name) if is_page else next(whole_words(origin.string, name), None)
        return _occurrence(name, WordKind.TEXT, origin.locate(span)) if span else None
    first = None
    for use in origin.source.uses(name):
        if use.role not in _NOT_CODE:
            word_kind = WordKind.OUTSIDE if _is_from_outside(workspace, origin, name, use) else _WORD_KINDS[use.role]
            return _occurrence(name, word_kind, origin.locate(use.span))
        if first is None or (use.role is Role.TEXT and first.role is not Role.TEXT):
            first = use
    return _occurrence(name, _WORD_KINDS[first.role], origin.locate(first.span)) if first else None


def as_spelt(workspace: Workspace, origin: Origin, keywords: Keywords | None, name: str) -> str:
    """Return an entry in the letter case of what it stands for: its own if that resolves, else the earliest rule's."""
    words = spellings(origin, keywords, name)
    if len(words) == 1:
        return name
    if rules := {word: found.rule for word in words if (found := in_code(workspace, origin, word))}:
        return name if name in rules else min(rules, key=rules.__getitem__)
    return words[1] if keywords and keywords.is_lower_case and not any(whole_words(origin.string, name)) else name


def own_link(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """Resolve an entry to where its own link leads, else to itself."""
    destinations = (destination(workspace, page.path, target) for target in targets_of(workspace, page, entry))
    location = next(filter(None, destinations), None) or page.locate(entry.span)
    return Resolution(entry.name, ResolutionRule.LISTED, [location], word_kind=WordKind.ABSENT)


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


def _by_uses(
    workspace: Workspace, origin: Origin, name: str, uses: list[Use], forward: list[LocatedDeclaration]
) -> Resolution | None:
    """Resolve a name by the places that use it. The origin has no declaration of it but those in `forward`."""
    # A forward declaration counts as a use, since the complete declaration is in another file.
    completed = first_found(in_scope(workspace, origin.file.path, each.scope, name) for each in forward)
    referent = completed or _used(workspace, origin, uses)
    is_forward = bool(referent.declarations) and referent.declarations[0].form is Form.FORWARD
    if forward and (is_forward or not referent):
        return _resolution(workspace, name, ResolutionRule.DECLARED, Referent(forward))
    roles = {use.role for use in uses}
    may_be_from_header = bool(origin.language and origin.language.has_includes) and Role.NAME in roles
    # Any header may say `struct timeval;`, so a global struct that is only named may well be the system's.
    is_only_named = is_forward and referent.declarations[0].kind is Kind.STRUCT and not referent.declarations[0].scope
    if referent and not is_only_named:
        return _resolution(workspace, name, ResolutionRule.USED, referent)
    if roles & {Role.IMPORT, Role.NAME} and Role.MEMBER not in roles and not may_be_from_header:
        return _resolution(workspace, name, ResolutionRule.IMPORTED, imports.named_module(workspace, origin, name))
    return None


def _used(workspace: Workspace, origin: Origin, uses: list[Use]) -> Referent:
    """What the first of `uses` that can be resolved refers to. Only the first few that differ are looked up."""
    evaluator = Evaluator(workspace, origin.file.path)
    distinct = islice(_distinct(origin, uses), _MAX_LOOKUPS)
    return first_found(occurrences.of_use(evaluator, origin, use).referent for use in distinct)


def _distinct(origin: Origin, uses: Iterable[Use]) -> Iterator[Use]:
    """The uses that may refer to a declaration. Of those written alike under the same three outer scopes, the first."""
    seen = set()
    for use in uses:
        is_key = origin.source is not None and use.role is Role.LOCAL and origin.source.is_key(use.span)
        before = re.split(r"[\s(,]", origin.string[max(0, use.span.start - 40) : use.span.start])[-1]
        key = (
            use.scope[:3],
            before,
            use.span.start if use.role is Role.MEMBER and not before else 0,
            origin.string[use.span.end : use.span.end + 1],
        )
        if (is_key or use.role in (Role.NAME, Role.MEMBER)) and key not in seen:
            seen.add(key)
            yield use


def _as_used(workspace: Workspace, origin: Origin, name: str, imported: Referent) -> Referent:
    """Order an imported name's declarations for the origin's platform, and for its first call."""
    offered = active_first(workspace, origin.path, imported.declarations)
    if len(offered) > 1 and origin.source and origin.source.language.has_overloads:
        uses = islice(origin.source.uses(name), _MAX_USES)
        called = _used(workspace, origin, [use for use in uses if origin.string.startswith("(", use.span.end)])
        offered = called.declarations if set(called.declarations) == set(offered) else offered
    return imported._replace(declarations=offered)


def _is_standard(origin: Origin, use: Use) -> bool:
    return bool(origin.language and use.qualifier[:1] == (ModuleSystem.of(origin.language).standard_namespace,))


def _qualified(workspace: Workspace, origin: Origin, written: str) -> Resolution | None:
    """Resolve an entry such as `Engine::execute` or `nn.Linear`."""
    *qualifier, name = re.split(r"::|\.|#", written)
    named = workspace.outlines.named(origin.file.path, name)
    if own := [declaration for declaration in named if declaration.scope[-len(qualifier) :] == tuple(qualifier)]:
        return _resolution(workspace, name, ResolutionRule.DECLARED, Referent(best(own)))
    if not (origin.language and origin.language.has_includes):
        # The whole text may be one name: a shell function may be called `log::warn`.
        whole, _ = imports.ImportSearch(workspace).start(origin.file.path, (), (written,), ANY_KIND)
        if whole:
            return _resolution(workspace, written, ResolutionRule.USED, whole)
    spans = islice(whole_words(origin.string, written), _MAX_USES)
    uses = [origin.source.use_at(Span(span.end - len(name), span.end)) for span in spans if origin.source]
    if referent := _used(workspace, origin, uses):
        return _resolution(workspace, written, ResolutionRule.USED, referent)
    return _resolution(workspace, written, ResolutionRule.IMPORTED, imports.named_module(workspace, origin, written))


def _as_file(workspace: Workspace, page: File, name: str) -> Resolution | None:
    """An entry that is a path counts as imported, even where the origin is missing and cannot say so."""
    path = named_file(workspace, page.path, name) if "/" in name else None
    return Resolution(name, ResolutionRule.IMPORTED, [Location(path)]) if path else None


def _in_subject(workspace: Workspace, page: File, name: str, origin: Origin | None) -> Resolution | None:
    """Resolve a name to its first occurrence in the pages between a keyword file and its origin."""
    chain = workspace.chain(page.path)
    for path in chain.pages if chain else ():
        subject = workspace.files.read(path)
        if subject and (span := _on_page(workspace, subject, name)):
            return _occurrence(name, WordKind.TEMPLATE if origin else WordKind.PAGE, subject.locate(span))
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


def _occurrence(name: str, word_kind: WordKind, location: Location) -> Resolution:
    return Resolution(name, ResolutionRule.OCCURS, [location], word_kind=word_kind, occurrence=location)


def _resolution(workspace: Workspace, name: str, rule: ResolutionRule, referent: Referent) -> Resolution | None:
    others = includes.counterparts(workspace, referent.declarations) if referent.declarations else []
    return _located(name, rule, referent._replace(declarations=[*referent.declarations, *others]))


def _located(name: str, rule: ResolutionRule, referent: Referent) -> Resolution | None:
    if declarations := list(dict.fromkeys(referent.declarations)):
        return Resolution(name, rule, [declaration.location for declaration in declarations], declarations)
    return Resolution(name, rule, [Location(path) for path in referent.module]) if referent else None
