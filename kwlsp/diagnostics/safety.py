"""Withholds the findings and fixes that rest on a guess about a file's encoding or its place."""

from kwlsp.base import paths
from kwlsp.diagnostics.misreading import is_misread
from kwlsp.diagnostics.model import Finding, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage


def trustworthy(page: CheckedPage, findings: list[Finding]) -> list[Finding]:
    """The findings that hold whatever the page's real encoding is, each without its fix if that could do harm."""
    kept = []
    for finding in findings:
        if is_misread(page.file) and not (finding.target or "").isascii():
            continue  # The text may be misread, so the finding may be false.
        if finding.fix and (reason := objection(page, finding, finding.fix)):
            finding = finding._replace(fix=None, message=f"{finding.message} kwlsp does not fix it, as {reason}.")
        kept.append(finding)
    return kept


def objection(page: CheckedPage, finding: Finding, fix: Fix) -> str | None:
    """Why a fix must not be made, if there is a reason."""
    if original := page.shared(_symlink_target):
        # A path that is right here would be wrong where the file really is.
        return f"the page is a symbolic link to {quoted(original)}"
    if page.file.is_unicode:
        return None
    # In GBK and Shift JIS the second byte of a character may look like ASCII, so the character before counts too.
    old = [page.string[max(0, change.start - 1) : change.end] for change in fix.changes]
    at_fault = page.span(finding).of(page.string)
    new = [change.text for change in fix.changes]
    if is_misread(page.file) or not all(text.isascii() for text in (at_fault, *old, *new)):
        return "the page is not valid UTF-8"
    return None


def _symlink_target(page: CheckedPage) -> str | None:
    """The file's real path from the top of the repository, if the page is a symlink or lies behind one."""
    top = page.reader.top
    if paths.within(page.path, top) and not page.reader.files.is_behind_symlink(page.path, top):
        return None
    real = paths.relative(page.real_path, paths.real(top))
    return real if real != paths.relative(page.path, top) else None
