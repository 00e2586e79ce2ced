"""Finds the outdated pages of another generator's book. For kwlsp's own, the generator says exactly which they are."""

from typing import NamedTuple

from kwlsp.book.mark import read_mark
from kwlsp.diagnostics.check_pages import check_book
from kwlsp.workspace.workspace import Workspace

_STATES = {
    "outdated-page": "another generator wrote it, before its source changed",
    "undocumented-file": "another generator's book has no page for it",
    "conflict-marker": "another generator wrote it, and a merge left a conflict in it",
}


class OutdatedPage(NamedTuple):
    path: str  # For a page that another generator's book lacks, this is its source.
    state: str  # for people, such as "to write"
    is_own: bool = True  # whether it is in a book that kwlsp wrote


def outdated_foreign_pages(workspace: Workspace) -> list[OutdatedPage]:
    """Look at the pages as they are on disk."""
    codes = tuple(code for code in _STATES if workspace.settings.severity[code] != "off")
    states: dict[str, str] = {}
    for finding in check_book(workspace, codes, "outdated pages").findings if codes else ():
        page = workspace.files.read(finding.location.path) if finding.code in codes else None
        if page and not read_mark(page.string):
            missing = finding.target_path if finding.code == "undocumented-file" else None
            states[missing or page.path] = _STATES[finding.code]
    return [OutdatedPage(path, state, is_own=False) for path, state in sorted(states.items())]
