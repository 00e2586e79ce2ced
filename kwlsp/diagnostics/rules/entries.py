"""`stale-keyword`, `duplicate-keyword` and `missing-section`: what a keyword file lists."""

import re
from collections.abc import Iterator
from itertools import groupby

from kwlsp.base import paths
from kwlsp.base.text import Location, ascii_words
from kwlsp.book.keywords import Entry, Keywords
from kwlsp.diagnostics.model import Change, Finding, Fix, Page, Related, quoted
from kwlsp.diagnostics.rules.mojibake import repaired
from kwlsp.resolve.destinations import section

_BULLET = re.compile(r"\n- \*\*`([^`\n]+)`")
_SECTION_MAP = re.compile("section map", re.IGNORECASE)
_BOLD = re.compile(r"\*\*([^\n]+?):?\*\*")
_PER_NAME = 400  # characters: a shorter subject is split into words sooner than it is searched for each name
_SEARCHES = 500  # for more names of one length, one pass over the subject is quicker than a search for each


def check_stale(page: Page) -> Iterator[Finding]:
    """Only against the subject itself: an embedded copy may be cut short, or be older than the list."""
    keywords, chain = page.reader.keywords(page.file), page.reader.chain(page.path)
    subject = page.reader.files.read(chain.subject) if chain and chain.subject else None
    if not keywords or not subject:
        return
    stale = _absent(set(keywords.names), subject.string, page.reader.relative(subject.path))
    related = [Related(Location(subject.path), "the subject")]
    for entry in keywords.entries if stale else ():
        if entry.name in stale:
            message = f"{quoted(entry.name)} is not in {page.named(subject.path)}; remove it, or regenerate the page."
            fix = Fix("Remove the entry", False, (Change(*entry.extent),))
            yield page.finding("stale-keyword", entry.span, message, entry.name, subject.path, fix, related)


def check_duplicates(page: Page) -> Iterator[Finding]:
    keywords = page.reader.keywords(page.file)
    if not keywords or _surely_distinct(page, keywords):
        return
    seen: dict[tuple[int | None, str], Entry] = {}
    for entry in keywords.entries:
        first = seen.setdefault((entry.group, entry.name), entry)
        if first is not entry:
            related = page.related(first.span, "first listed here")
            message = f"{quoted(entry.name)} is already listed, at line {related.location.start.line + 1}; remove one."
            fix = Fix("Remove the repeated entry", False, (Change(*entry.extent),))
            yield page.finding("duplicate-keyword", entry.span, message, entry.name, None, fix, [related])


def check_sections(page: Page) -> Iterator[Finding]:
    reader, start = page.reader, _SECTION_MAP.search(page.string, max(0, page.string.find("Section Map")))
    keywords, chain = reader.keywords(page.file), reader.chain(page.path)
    docs = reader.files.read(chain.docs_page) if start and chain and chain.docs_page else None
    if not start or not keywords or not docs:
        return
    own = Page(reader, docs).own_text
    if _surely_all_present(page.string[start.end() :], own):
        return
    names = set(keywords.names)  # some maps have a row for each keyword instead
    related = [Related(Location(docs.path), "the docs page")]
    for row in keywords.section_rows:
        if not (row.name in names or _has_heading(own, row.name) or section(reader, docs, repaired(row.name))):
            message = f"{page.named(docs.path)} has no section {quoted(row.name)}; add it there, or remove this row."
            fix = Fix("Remove the row", False, (Change(*row.extent),))
            yield page.finding("missing-section", row.span, message, row.name, docs.path, fix, related)


def _absent(names: set[str], text: str, path: str) -> set[str]:
    if len(names) <= _SEARCHES:
        if len(text) < _PER_NAME * len(names):
            names = names.difference(ascii_words(text))
        names = {name for name in names if name not in text}
    if not names:
        return names
    folded, spellings = _folded(f"{path}\n{text}"), {name: {_folded(name), _folded(repaired(name))} for name in names}
    present: set[str] = set()
    for length, alike in groupby(sorted(set().union(*spellings.values()), key=len), len):
        words = set(alike)
        many = len(words) > _SEARCHES
        pieces = (folded[at : at + length] for at in range(len(folded)))
        present.update(words.intersection(pieces) if many else (word for word in words if word in folded))
    return {name for name in names if present.isdisjoint(spellings[name])}


def _folded(text: str) -> str:
    return paths.composed(text).casefold()


def _surely_distinct(page: Page, keywords: Keywords) -> bool:
    """Many pages list a name in two groups, and finding the groups properly takes twenty times as long as this."""
    names = keywords.names
    if len(set(names)) == len(names):
        return True
    groups = [_BULLET.findall(part) for part in page.string.split("\n### ")]
    return [name for group in groups for name in group] == names and all(len(set(it)) == len(it) for it in groups)


def _surely_all_present(rows: str, docs: str) -> bool:
    return all(_has_heading(docs, name) for name in _BOLD.findall(rows))


def _has_heading(docs: str, name: str) -> bool:
    return f"\n## {name}\n" in docs
