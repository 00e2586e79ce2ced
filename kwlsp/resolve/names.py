"""What a name on a page means: the five rules of a definition, which hover and the other features share."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, IntEnum
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span, whole_words
from kwlsp.book.keywords import Entry
from kwlsp.pages.reader import Origin, is_markdown
from kwlsp.resolve import imports, includes
from kwlsp.resolve.destinations import destination, named_file
from kwlsp.resolve.imports import Reached
from kwlsp.resolve.includes import Question
from kwlsp.source.model import Form, Role, Use
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import Declared
from kwlsp.workspace.workspace import Workspace

_MOST_USES = 60  # looked at, of one name in one file
_MOST_QUESTIONS = 6
_QUALIFIED = re.compile(r"[\w$]+(?:(?:::|\.|#)~?[\w$]+)+")


class Rule(IntEnum):
    DECLARED = 1  # by the origin
    IMPORTED = 2
    USED = 3  # by the origin, and declared in another file
    OCCURS = 4
    LISTED = 5


class Word(Enum):
    """What a name is that leads to no declaration."""

    TEMPLATE = "template"
    COMMENT = "comment"
    STRING = "string"
    KEYWORD = "keyword"
    LOCAL = "local"
    MEMBER = "member"
    OUTSIDE = "outside"  # imported from outside the workspace
    UNRESOLVED = "unresolved"  # code that nothing in reach declares
    TEXT = "text"  # in an origin that is in no known language
    PAGE = "page"  # on a page whose origin is missing
    ABSENT = "absent"


class Resolution(NamedTuple):
    name: str
    rule: Rule
    locations: Sequence[Location]
    declarations: Sequence[Declared] = ()
    word: Word | None = None
    seen: Location | None = None  # where the word is


_WORDS = {
    Role.NAME: Word.UNRESOLVED,
    Role.MEMBER: Word.MEMBER,
    Role.LOCAL: Word.LOCAL,
    Role.KEYWORD: Word.KEYWORD,
    Role.IMPORT: Word.OUTSIDE,
    Role.STRING: Word.STRING,
    Role.COMMENT: Word.COMMENT,
}


def of_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """The first rule that applies to an entry of a keyword file."""
    origin = workspace.origin(page.path)
    return (
        (in_code(workspace, origin, entry.name) if origin else None)
        or _file(workspace, page, entry.name)
        or (in_origin(workspace, origin, entry.name) if origin else None)
        or _in_subject(workspace, page, entry.name, origin)
        or own_link(workspace, page, entry)
    )


def in_code(workspace: Workspace, origin: Origin, name: str, use: Use | None = None) -> Resolution | None:
    """Rules 1 to 3. `use` is the occurrence that is meant, if one is."""
    name = bare(name)
    if not origin.source or (use and use.role is Role.LOCAL):
        return None
    own = imports.best(workspace.outlines.named(origin.file.path, name))
    if use:
        own = _meant_by(use, origin, own)
    if own and own[0].form is not Form.FORWARD:
        return _declarations(workspace, name, Rule.DECLARED, own)
    if not own and (reached := imports.imported(workspace, origin, name)):
        return _reached(workspace, name, Rule.IMPORTED, reached)
    if _QUALIFIED.fullmatch(name):
        return _qualified(workspace, origin, name)
    uses = [use] if use else list(islice(origin.source.uses(name), _MOST_USES))
    named = [Use(Span(0, 0), Role.NAME, each.scope) for each in own] + [each for each in uses if each.role is Role.NAME]
    if reached := _used(workspace, origin, name, named):
        forward = bool(reached.declarations) and reached.declarations[0].form is Form.FORWARD
        if not (own and forward):
            return _reached(workspace, name, Rule.USED, reached)
    if own:
        return _declarations(workspace, name, Rule.DECLARED, own)
    in_path = any(each.role is Role.IMPORT for each in uses)
    reached = imports.named_module(workspace, origin, name) if in_path else Reached()
    return _reached(workspace, name, Rule.IMPORTED, reached) if reached else None


def in_origin(workspace: Workspace, origin: Origin, name: str) -> Resolution | None:
    """Rule 4: the first occurrence, code before comments and strings."""
    name = bare(name)
    if not origin.source:
        prose = is_markdown(origin.path) and not origin.is_copy
        span = _on_page(workspace, origin.file, name) if prose else next(whole_words(origin.string, name), None)
        return _word(name, Word.TEXT, origin.locate(span)) if span else None
    first = None
    for use in origin.source.uses(name):
        if use.role < Role.STRING:
            outside = any(name in each[:3] for each in workspace.outlines.imports(origin.file.path))
            outside |= use.qualifier[:1] == (includes.STANDARD,)
            word = Word.OUTSIDE if outside and use.role is not Role.LOCAL else _WORDS[use.role]
            return _word(name, word, origin.locate(use.span))
        first = first or use
    return _word(name, _WORDS[first.role], origin.locate(first.span)) if first else None


def own_link(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """Rule 5: the entry's link if that resolves, else the entry itself."""
    found = (destination(workspace, page.path, target) for target in targets_of(workspace, page, entry))
    linked = next(filter(None, found), None)
    return Resolution(entry.name, Rule.LISTED, [linked or page.locate(entry.span)], word=Word.ABSENT)


def targets_of(workspace: Workspace, page: File, entry: Entry) -> Iterator[str]:
    links = workspace.document_near(page, entry.extent).links
    return (link.target for link in links if entry.extent.start <= link.span.start < entry.extent.end)


def bare(name: str) -> str:
    """A name without the `()` or `@` that a page may put on it."""
    return name.removesuffix("()").removeprefix("@") if name.strip("@()") and name != "operator()" else name


def _meant_by(use: Use, origin: Origin, own: list[Declared]) -> list[Declared]:
    """Of a file's declarations of a name, those that one occurrence may mean."""
    here = origin.locate(use.span)
    if itself := [each for each in own if each.location == here]:
        return itself
    if use.qualifier:
        return [each for each in own if each.scope[-1:] == use.qualifier[-1:]]
    return [each for each in own if each.scope == use.scope[: len(each.scope)]] or own


def _used(workspace: Workspace, origin: Origin, name: str, uses: list[Use]) -> Reached:
    distinct = list({(use.scope[:3], use.qualifier): use for use in reversed(uses)}.values())
    asked = sorted(distinct, key=lambda use: use.span)[:_MOST_QUESTIONS]
    if origin.language and origin.language.family == "c":
        return Reached(includes.elsewhere(workspace, origin, name, [Question(u.scope, u.qualifier) for u in asked]))
    return next(filter(None, (imports.used(workspace, origin, name, use) for use in asked)), Reached())


def _qualified(workspace: Workspace, origin: Origin, written: str) -> Resolution | None:
    """An entry such as `Engine::execute` or `nn.Linear`."""
    *qualifier, name = re.split(r"::|\.|#", written)
    named = workspace.outlines.named(origin.file.path, name)
    if own := [each for each in named if each.scope[-len(qualifier) :] == tuple(qualifier)]:
        return _declarations(workspace, name, Rule.DECLARED, imports.best(own))
    spans = islice(whole_words(origin.string, written), _MOST_USES)
    uses = [origin.source.use_at(Span(span.end - len(name), span.end)) for span in spans if origin.source]
    if reached := _used(workspace, origin, name, [use for use in uses if use.role is Role.NAME]):
        return _reached(workspace, written, Rule.USED, reached)
    reached = imports.named_module(workspace, origin, written)
    return _reached(workspace, written, Rule.IMPORTED, reached) if reached else None


def _file(workspace: Workspace, page: File, name: str) -> Resolution | None:
    """Rule 2 for an entry that is a path, even where the origin cannot say that it includes it."""
    path = named_file(workspace, page.path, name) if "/" in name else None
    return Resolution(name, Rule.IMPORTED, [Location(path)]) if path else None


def _in_subject(workspace: Workspace, page: File, name: str, origin: Origin | None) -> Resolution | None:
    chain = workspace.chain(page.path)
    for path in chain.pages if chain else ():
        subject = workspace.files.read(path)
        if subject and (span := _on_page(workspace, subject, name)):
            return _word(name, Word.TEMPLATE if origin else Word.PAGE, subject.locate(span))
    return None


def _on_page(workspace: Workspace, page: File, name: str) -> Span | None:
    """In a heading if it is in one; else outside the embedded copy; else anywhere."""
    if name not in page.string:
        return None
    regions = [heading.title for heading in workspace.document(page).headings]
    if copy := workspace.copy(page):
        regions += [Span(0, copy.content.start), Span(copy.content.end, len(page.string))]
    regions.append(Span(0, len(page.string)))
    return next((span for region in regions for span in whole_words(page.string, name, *region)), None)


def _word(name: str, word: Word, seen: Location) -> Resolution:
    return Resolution(name, Rule.OCCURS, [seen], word=word, seen=seen)


def _reached(workspace: Workspace, name: str, rule: Rule, reached: Reached) -> Resolution:
    if reached.declarations:
        return _declarations(workspace, name, rule, reached.declarations)
    return Resolution(name, rule, [Location(path) for path in reached.module])


def _declarations(workspace: Workspace, name: str, rule: Rule, found: Sequence[Declared]) -> Resolution:
    found = [*found, *includes.bodies(workspace, found)]
    return Resolution(name, rule, [each.location for each in found], found)
