"""`broken-anchor`: the file that a link names has no such heading, id or line.

    [Limit](order.h_docs.md#limit)   <!-- the heading is "Class: `Limit`" -->

The safe fix applies if exactly one heading is about that very name. The unsafe fix removes the fragment, or the link
if it has nothing else.
"""

from collections.abc import Iterator

from kwlsp.diagnostics.headings import heading_about, linked_name
from kwlsp.diagnostics.links import FaultyLink, faulty_links, fragment_span, remove_link
from kwlsp.diagnostics.model import Change, Finding, Fix, Related, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.markdown.markup import counted
from kwlsp.markdown.targets import quote_target
from kwlsp.resolve.destinations import LINES


def check(page: CheckedPage) -> Iterator[Finding]:
    for faulty in faulty_links(page, "broken-anchor"):
        yield _finding(page, faulty)


def _finding(page: CheckedPage, faulty: FaultyLink) -> Finding:
    link, fault = faulty.link, faulty.fault
    file, span = page.reader.files.require(fault.path), fragment_span(page, link.destination)
    where = "This page" if fault.path == page.path else page.quoted_path(fault.path)
    fragment = quoted("#" + fault.fragment)
    removal = Fix(f"Remove {fragment} from the link", False, (Change(*span),), "Remove the anchors from {} links")
    fix = removal if fault.written_path else remove_link(page, faulty)
    related = []
    if LINES.fullmatch(fault.fragment):
        lines = counted(file.line_count - file.string.endswith("\n"), "line")
        message = f"{where} has {lines}, so no {fragment}; correct the line, or drop the fragment."
    elif heading := heading_about(page.reader, file, fault.fragment, linked_name(page, link, fault.fragment)):
        anchor = quote_target("", heading.slug)
        fix = Fix(f"Change the anchor to {quoted(anchor)}", True, (Change(*span, anchor),), "Correct {} anchors")
        message = f"{where} has no heading or id {fragment}; the heading about that name is {quoted(anchor)}."
        related = [Related(file.locate(heading.title), "the heading that was meant")]
    else:
        message = f"{where} has no heading or id {fragment}; add one, or drop the fragment."
    return page.finding("broken-anchor", link.destination, message, link.target, fault.path, fix, related)


RULE = Rule("A link leads to no heading, id or line", check)
