"""`broken-anchor`: the file that a link names has no such heading, id or line.

    [Limit](order.h_docs.md#limit)   <!-- the heading is "Class: `Limit`" -->

It is also reported if an entry links to a line that no longer has the entry's name.

The safe fix leads the link to the one heading that is about that very name, or else to the line of the source that
declares the entry. The unsafe fix leads it to a declaration in another file, or else removes the fragment, or the
link if it has nothing else.
"""

from collections.abc import Iterator

from kwlsp.diagnostics.headings import heading_about, linked_name
from kwlsp.diagnostics.links import FaultyLink, entry_around, faulty_links, fragment_span, remove_link
from kwlsp.diagnostics.model import Change, Finding, Fix, Related, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.diagnostics.source_lines import link_to_line, moved_lines, own_declaration
from kwlsp.markdown.markup import counted
from kwlsp.markdown.targets import quote_target
from kwlsp.resolve.destinations import LINES, anchor


def check(page: CheckedPage) -> Iterator[Finding]:
    for faulty in (*faulty_links(page, "broken-anchor"), *moved_lines(page)):
        yield _finding(page, faulty)


def _finding(page: CheckedPage, faulty: FaultyLink) -> Finding:
    link, fault = faulty.link, faulty.fault
    file, span = page.reader.files.require(fault.path), fragment_span(page, link.destination)
    where = "This page" if fault.path == page.path else page.quoted_path(fault.path)
    fragment = quoted("#" + fault.fragment)
    removal = Fix(f"Remove {fragment} from the link", False, (Change(*span),), "Remove the anchors from {} links")
    fix = removal if fault.written_path else remove_link(page, faulty)
    related = []
    problem, remedy, heading = f"{where} has no heading or id {fragment}", "add one, or drop the fragment", None
    if not LINES.fullmatch(fault.fragment):
        heading = heading_about(page.reader, file, fault.fragment, linked_name(page, link, fault.fragment))
    else:
        remedy = "correct the line, or drop the fragment"
        if anchor(page.reader, file, fault.fragment) and (entry := entry_around(page, link)):
            problem = f"{where} has no {quoted(entry.name)} at {fragment}"
        else:
            lines = counted(file.line_count - file.string.endswith("\n"), "line")
            problem = f"{where} has {lines}, so no {fragment}"
    if heading:
        meant = quote_target("", heading.slug)
        fix = Fix(f"Change the anchor to {quoted(meant)}", True, (Change(*span, meant),), "Correct {} anchors")
        remedy = f"the heading about that name is {quoted(meant)}"
        related = [Related(file.locate(heading.title), "the heading that was meant")]
    elif (declared := own_declaration(page, faulty)) and (to_line := link_to_line(page, faulty, declared, safe=True)):
        fix, remedy = (
            to_line,
            f"the name is declared at line {declared.start.line + 1} of {page.quoted_path(declared.path)}",
        )
        related = [Related(declared, "the declaration")]
    return page.finding(
        "broken-anchor", link.destination, f"{problem}; {remedy}.", link.target, fault.path, fix, related
    )


RULE = Rule("A link leads to no heading, id or line", check)
