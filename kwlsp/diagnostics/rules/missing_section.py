"""`missing-section`: a row of a keyword file's Section Map names a heading that the docs page lacks.

Case, numbering and a leading emoji do not matter. The unsafe fix removes the row.
"""

import re
from collections.abc import Iterator

from kwlsp.base.text import Location
from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.misreading import is_misread, repaired
from kwlsp.diagnostics.model import Change, Finding, Fix, Related, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.resolve.destinations import section

_SECTION_MAP = re.compile("section map", re.IGNORECASE)
_HEADING_LINE = re.compile(r"\n## (.*)(?=\n)")
_BOLD = re.compile(r"\*\*(.[^\n*:]*+.*?):?\*\*")


def check(page: CheckedPage) -> Iterator[Finding]:
    reader = page.reader
    title = _SECTION_MAP.search(page.string, max(0, page.string.find("Section Map")))
    keywords, chain = page.keywords, page.chain
    if not (title and keywords and chain and chain.docs_page):
        return
    docs = reader.files.read(chain.docs_page)
    if docs is None or is_misread(docs):
        return
    headings = set(_HEADING_LINE.findall(CheckedPage(reader, docs).own_text))
    if _needs_no_parsing(page.string[title.end() :], headings):
        return
    names = set(keywords.names)  # Some maps have a row for each keyword instead of each section.
    related = [Related(Location(docs.path), "the docs page")]
    for row in keywords.section_rows:
        if row.name in names or row.name in headings or section(reader, docs, repaired(row.name)):
            continue
        name = quoted(row.name)
        message = f"{page.quoted_path(docs.path)} has no section {name}; add it there, or remove this row."
        fix = Fix(f"Remove the row {name}", False, (Change(*row.extent),), "Remove {} rows")
        yield page.finding("missing-section", row.span, message, row.name, docs.path, fix, related)


def _needs_no_parsing(rows: str, headings: set[str]) -> bool:
    """Whether every bold name is a heading. Parsing both pages instead makes a check 2.5 times as slow."""
    return headings.issuperset(_BOLD.findall(rows))


RULE = Rule(
    "A Section Map names a section that the docs page lacks", check, (PageKind.KEYWORDS,), needs=("keywords", "chain")
)
