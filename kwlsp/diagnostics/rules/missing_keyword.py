"""`missing-keyword`: the list lacks top-level types or functions that its origin declares, and that are not private.

This is the only rule that parses a source, so a whole book is checked for it only on request. The unsafe fix adds the
entries, modelled on those that the page has.
"""

import re
from collections.abc import Iterator

from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.freshness import remedy
from kwlsp.diagnostics.model import Finding, Related, quoted
from kwlsp.diagnostics.new_entries import add_entries
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.diagnostics.source_lines import line_target
from kwlsp.source.privacy import public_declarations

_MOST_NAMED = 10
_WORD = re.compile(r"[\w$]+")


def check(page: CheckedPage) -> Iterator[Finding]:
    keywords, subject = page.keywords, page.subject
    origin = page.reader.origin(page.path) if keywords and keywords.known else None
    if not keywords or not origin or not origin.source:
        return
    # An entry may be qualified, have parentheses, or be in lower case.
    listed = {word for name in keywords.names for word in (name.casefold(), *_WORD.findall(name.casefold()))}
    missing = [each for each in public_declarations(origin.source) if each.name.casefold() not in listed]
    if subject and subject.path != origin.path:  # A page about a page can list only what that page has.
        missing = [each for each in missing if each.name in subject.string]
    if not missing:
        return
    names = ", ".join(quoted(each.name) for each in missing[:_MOST_NAMED])
    if len(missing) > _MOST_NAMED:
        names += f" and {len(missing) - _MOST_NAMED:,} more"
    message = f"The list lacks {names}, which {page.quoted_path(origin.path)} declares; add to it, or {remedy(page)}."
    related = [Related(origin.locate(each.span), f"{quoted(each.name)} is declared here") for each in missing[:100]]
    title = page.title
    lines = {each.name: line_target(page, origin.locate(each.span)) for each in reversed(missing)}
    fix = add_entries(page, keywords, {each.name: each.kind.value for each in missing}, lines)
    yield page.finding("missing-keyword", title, message, page.reader.relative(origin.path), origin.path, fix, related)


RULE = Rule("A keyword file lacks a type or function of its source", check, (PageKind.KEYWORDS,))
