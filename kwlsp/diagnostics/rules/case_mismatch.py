"""`case-mismatch`: a link works on macOS and Windows, and fails on Linux and GitHub.

    [operators](Ops.md)   <!-- the file is ops.md -->

The safe fix writes the real spelling.
"""

from collections.abc import Iterator

from kwlsp.diagnostics.links import change_path, destination_like, faulty_links, intended_file
from kwlsp.diagnostics.model import Finding, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule


def check(page: CheckedPage) -> Iterator[Finding]:
    for link, fault, _ in faulty_links(page, "case-mismatch"):
        on_disk = fault.intended_path or fault.path
        destination = destination_like(page, fault.written_path, on_disk)
        message = (
            f"{quoted(fault.written_path)} is in the wrong letter case for GitHub and Linux; "
            f"write {quoted(destination)}."
        )
        fix, related = change_path(page, link, destination), intended_file(page, on_disk)
        yield page.finding("case-mismatch", link.destination, message, link.target, fault.path, fix, related)


RULE = Rule("A link's path differs from the file's in letter case", check)
