"""Applies fixes to files, round after round until none is left."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby

from kwlsp.base.text import Decoded, decode, normalize
from kwlsp.diagnostics.changes import applied, changes_in, with_mark_intact
from kwlsp.diagnostics.check_pages import CheckResult
from kwlsp.diagnostics.model import Finding, compatible
from kwlsp.diagnostics.page import CheckedPage, checksum
from kwlsp.diagnostics.source_lines import resolved_fix
from kwlsp.markdown.targets import has_backslash
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import File
from kwlsp.vfs.writing import WriteRefusedError, write
from kwlsp.workspace.workspace import Workspace

_MOST_ROUNDS = 20  # A fix may uncover another fault, in the same page or in a page about it.


@dataclass
class FixResult:
    remaining: CheckResult
    fixed: Counter[str] = field(default_factory=Counter)  # The number of fixes in each file.
    skipped: dict[str, str] = field(default_factory=dict)  # The reason why each of these files was not written.
    drafts: dict[str, Decoded] = field(default_factory=dict)  # What a dry run would have written to each file.


def fix_all(workspace: Workspace, check: Callable[[], CheckResult], unsafe: bool, dry_run: bool = False) -> FixResult:
    """Fix what `check` reports. A dry run puts the new text in the workspace's buffers, where `check` must look."""
    result = FixResult(check())
    for _ in range(_MOST_ROUNDS):
        # Nothing is checked again within a round, as a page's copy is found by comparison with its subject.
        chosen = _next_round(result, unsafe)
        if not chosen:
            break
        for path, in_file in groupby(chosen, lambda finding: finding.location.path):
            try:
                result.fixed[path] += _fix_file(workspace, path, list(in_file), result.drafts if dry_run else None)
            except OSError as error:
                result.skipped[path] = str(error.strerror)
            except UnreadableError as error:
                result.skipped[path] = str(error)
        if not dry_run:
            workspace.index.changed(None)
        workspace.new_revision()
        result.remaining = check()
    return result


def _next_round(result: FixResult, unsafe: bool) -> Iterator[Finding] | None:
    """The safe fixes all come first, as one of them may make an unsafe fix needless."""
    for only_safe in (True, False) if unsafe else (True,):
        fixable = _fixable(result, only_safe)
        if first := next(fixable, None):
            return chain([first], fixable)
    return None


def _fixable(result: FixResult, only_safe: bool) -> Iterator[Finding]:
    for finding in result.remaining.findings:
        is_wanted = finding.fix and (finding.fix.safe or not only_safe)
        if is_wanted and finding.location.path not in result.skipped and not _works_by_now(finding):
            yield finding


def _works_by_now(finding: Finding) -> bool:
    """A cached finding does not notice when its target appears outside the workspace."""
    if finding.code != "broken-link" or not finding.target_path or has_backslash(finding.target or ""):
        return False
    return os.path.exists(finding.target_path)


def _fix_file(workspace: Workspace, path: str, findings: list[Finding], drafts: dict[str, Decoded] | None) -> int:
    """Write the file, or else its draft, and return the number of fixes."""
    before = workspace.files.data(path)
    decoded = drafts[path] if drafts and path in drafts else _decode_exactly(before)
    if checksum(normalize(decoded.string)) != findings[0].page_checksum:
        raise WriteRefusedError("it changed since it was read")
    page = CheckedPage(workspace, File(path, normalize(decoded.string), 0, decoded.is_unicode))
    fixes = compatible(filter(None, (resolved_fix(workspace, page, finding) or finding.fix for finding in findings)))
    changes = changes_in(decoded.string, fixes)
    string = with_mark_intact(decoded.string, applied(decoded.string, changes))
    if drafts is None:
        write(workspace.files, path, decoded.encode(string), before)
    else:
        drafts[path] = decoded._replace(string=string)
        workspace.files.open(path, string, decoded.is_unicode)
    return len(fixes)


def _decode_exactly(data: bytes) -> Decoded:
    """A guess is never written back: the unchanged text must encode to the same bytes."""
    decoded = decode(data)
    if decoded is None or decoded.bom + decoded.string.encode(decoded.encoding, "replace") != data:
        raise WriteRefusedError("its text would not be saved as the same bytes; save it as UTF-8")
    return decoded
