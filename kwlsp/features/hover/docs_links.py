"""Finds where a docs page shows a declaration."""

import re

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span, whole_lines, whole_words
from kwlsp.source.model import MEMBERS, Kind
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

# A heading is about a name only if it has nothing else but markup, a kind and a qualifier. So a class `Source` is not
# linked to the heading "Original Source".
_BEFORE_NAME = lazy_regex(
    rf"(?:##(?=#)|##(?=.*`))#*+ (?:[\W\d]|(?:{'|'.join(Kind)}|def|async|fn|func|type)\W)*+(?:\w++(?:\.|::))*+", re.I
)
_AFTER_NAME = lazy_regex(r"[`*(\]]|\W*+$")


def place_on_docs_page(workspace: Workspace, path: str, declaration: LocatedDeclaration) -> Location:
    """The declaration's heading, else its line in the embedded copy, else the top of the page."""
    page = workspace.files.read(path)
    if page is None:
        return Location(path)
    copy = workspace.copy(page)
    content = copy.content if copy else Span(0, 0)
    outside = [Span(0, content.start), Span(content.end, len(page.string))]
    if heading := _heading(page, outside, declaration):
        return page.locate(heading)
    if declaration.location.path == path:
        return declaration.location
    # The copy may be cut short or out of date, so the line is looked for by its text.
    source = workspace.source_of(declaration.location.path)
    if not source or declaration.location.start.line >= source.file.line_count:
        return Location(path)
    line = source.file.line_span(declaration.location.start.line)
    text = line.of(source.file.string)
    in_place = content.start + line.start
    at = in_place if page.string.startswith(text, in_place, content.end) else page.string.find(text, *content)
    name = at + declaration.location.start.column
    return page.locate(Span(name, name)) if at >= 0 else Location(path)


def _heading(page: File, regions: list[Span], declaration: LocatedDeclaration) -> Span | None:
    """A member's heading must name its type, unless it is the only heading with that name."""
    unqualified = []
    for region in regions:
        for word in whole_words(page.string, declaration.name, *region):
            line = whole_lines(page.string, word)
            before, after = page.string[line.start : word.start], page.string[word.end : line.end]
            if not (_BEFORE_NAME.fullmatch(before) and _AFTER_NAME.match(after)):
                continue
            owner = re.search(r"(\w++)(?:\.|::)$", before)
            if owner and (owner[1],) == declaration.scope[-1:]:
                return word
            if not owner:
                unqualified.append(word)
    is_ambiguous = declaration.kind in MEMBERS and len(unqualified) > 1
    return unqualified[0] if unqualified and not is_ambiguous else None
