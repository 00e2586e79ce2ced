"""`broken-link`: no file or folder is at a link's path, or a reference has no definition.

    [station.py](../weather/station.py)   <!-- one ../ too few -->

The safe fix corrects the path where only one file can be meant. The unsafe fix removes the link and keeps its text.
"""

from collections.abc import Iterator

from kwlsp.diagnostics.links import FaultyLink, change_path, destination_like, faulty_links, intended_file, remove_link
from kwlsp.diagnostics.model import Finding, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.markdown.document import LinkKind


def check(page: CheckedPage) -> Iterator[Finding]:
    for faulty in faulty_links(page, "broken-link"):
        link = faulty.link
        if link.kind is LinkKind.UNDEFINED:
            message = f"No reference {quoted(link.target)} is defined; define it, or unlink the text."
            yield page.finding("broken-link", link.destination, message, link.target, fix=remove_link(page, faulty))
        else:
            yield _missing_file(page, faulty)


def _missing_file(page: CheckedPage, faulty: FaultyLink) -> Finding:
    link, fault, files = faulty.link, faulty.fault, page.reader.files
    written, fix, related = quoted(fault.written_path), None, []
    # A link that reaches something beyond the workspace does work, so it gets no fix.
    works = page.real_target(link.target) is not None
    if fault.intended_path and not works:
        destination = destination_like(page, fault.written_path, fault.intended_path)
        message = f"{written} does not exist; write {quoted(destination)}."
        fix, related = change_path(page, link, destination), intended_file(page, fault.intended_path)
    elif files.node(fault.path):
        message = f"{written} is not a regular file or folder inside the workspace; replace it, or remove the link."
        fix = None if works else remove_link(page, faulty)
    elif works or not files.inside(fault.path):
        message = f"{written} is outside the workspace; correct the path, or choose a root that holds it."
    else:
        message = f"{written} does not exist; restore it, correct the path or remove the link."
        fix = remove_link(page, faulty)
    return page.finding("broken-link", link.destination, message, link.target, fault.path, fix, related)


RULE = Rule("A link leads to no file or folder", check)
