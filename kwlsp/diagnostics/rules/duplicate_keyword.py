"""`duplicate-keyword`: one group of a keyword file lists the same spelling twice.

A name may be in two groups. The unsafe fix removes the second entry, with whatever it says.
"""

import re
from collections.abc import Iterator

from kwlsp.book.keywords import Entry
from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.model import Change, Finding, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule

_BULLET = re.compile(r"\n- \*\*`([^`\n]+)`")


def check(page: CheckedPage) -> Iterator[Finding]:
    keywords = page.keywords
    if not keywords or _needs_no_parsing(page, keywords.names):
        return
    seen: dict[tuple[int | None, str], Entry] = {}
    for entry in keywords.entries:
        first = seen.setdefault((entry.group, entry.name), entry)
        if first is not entry:
            name, related = quoted(entry.name), page.related(first.span, "first listed here")
            message = f"{name} is already listed, at line {related.location.start.line + 1}; remove one."
            fix = Fix(
                f"Remove the repeated entry {name}", False, (Change(*entry.extent),), "Remove {} repeated entries"
            )
            yield page.finding("duplicate-keyword", entry.span, message, entry.name, fix=fix, related=[related])


def _needs_no_parsing(page: CheckedPage, names: list[str]) -> bool:
    """Whether no name is twice under one heading. Parsing every page's groups makes a check 1.6 times as slow."""
    if len(set(names)) == len(names):
        return True
    groups = [_BULLET.findall(part) for part in page.string.split("\n### ")]
    has_every_entry = [name for group in groups for name in group] == names
    return has_every_entry and all(len(set(group)) == len(group) for group in groups)


RULE = Rule("An entry is listed twice in one group", check, (PageKind.KEYWORDS,))
