"""Counts the pages of a workspace that generating the book again would change."""

from typing import NamedTuple

from kwlsp.book.mark import read_mark
from kwlsp.diagnostics.check_pages import check_book
from kwlsp.workspace.workspace import Workspace

CODES = ("outdated-page", "undocumented-file", "conflict-marker")


class OutdatedPages(NamedTuple):
    total: int
    regenerable: int  # kwlsp wrote these.


def count_outdated(workspace: Workspace) -> OutdatedPages:
    """Count the pages as they are on disk. A page that is missing counts too."""
    codes = tuple(code for code in CODES if workspace.settings.severity[code] != "off")
    reporters: dict[str, str] = {}  # It maps each outdated page or undocumented file to the page with the finding.
    for finding in check_book(workspace, codes, "outdated pages").findings if codes else ():
        if finding.code in codes:
            missing = finding.target_path if finding.code == "undocumented-file" else None
            reporters[missing or finding.location.path] = finding.location.path
    pages = map(workspace.files.read, reporters.values())
    return OutdatedPages(len(reporters), sum(1 for page in pages if page and read_mark(page.string)))
