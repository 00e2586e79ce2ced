"""Applies fixes to files, round after round until none is left."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from kwlsp.base.text import Decoded, Text, decode, normalize
from kwlsp.diagnostics.check_pages import CheckResult
from kwlsp.diagnostics.model import Finding, Fix, compatible
from kwlsp.diagnostics.page import checksum
from kwlsp.vfs.files import UnreadableError
from kwlsp.vfs.writing import WriteRefusedError, write
from kwlsp.workspace.workspace import Workspace

_MOST_ROUNDS = 20  # A fix may uncover another fault, in the same page or in a page about it.
_LINE_END = re.compile(r"\r\n?|\n")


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
        # A whole round is chosen before any of it is written, as a page's copy is found by comparison with its subject.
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


def applied(original: str, fixes: list[Fix]) -> str:
    """Make the fixes in a text that has its own line ends. Their offsets count each line end as one character."""
    normalized = Text(normalize(original))
    line_starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(original))]

    def in_original(offset: int) -> int:
        line = normalized.line_at(offset)
        return line_starts[line] + offset - normalized.line_span(line).start

    pieces, done = list[str](), 0
    for change in sorted(change for fix in fixes for change in fix.changes):
        pieces += original[done : in_original(change.start)], change.text
        done = in_original(change.end)
    return "".join(pieces) + original[done:]


def _next_round(result: FixResult, unsafe: bool) -> list[Finding]:
    """The safe fixes all come first, as one of them may make an unsafe fix needless."""
    findings = result.remaining.findings
    fixable = [finding for finding in findings if finding.fix and finding.location.path not in result.skipped]
    fixable = [finding for finding in fixable if not _works_by_now(finding)]
    safe = [finding for finding in fixable if finding.fix and finding.fix.safe]
    return safe or (fixable if unsafe else [])


def _works_by_now(finding: Finding) -> bool:
    """A cached finding does not notice when its target appears outside the workspace."""
    return finding.code == "broken-link" and finding.target_path is not None and os.path.exists(finding.target_path)


def _fix_file(workspace: Workspace, path: str, findings: list[Finding], drafts: dict[str, Decoded] | None) -> int:
    """Write the file, or else its draft, and return the number of fixes."""
    before = workspace.files.data(path)
    decoded = drafts[path] if drafts and path in drafts else _decode_exactly(before)
    if checksum(normalize(decoded.string)) != findings[0].page_checksum:
        raise WriteRefusedError("it changed since it was read")
    fixes = compatible(finding.fix for finding in findings if finding.fix)
    string = applied(decoded.string, fixes)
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
