"""Applying fixes to files, round after round until none is left."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from kwlsp.base.text import Decoded, Text, decode, normalize
from kwlsp.diagnostics.check_pages import Survey
from kwlsp.diagnostics.model import Fix, checksum, compatible
from kwlsp.vfs.files import UnreadableError
from kwlsp.vfs.writing import write
from kwlsp.workspace.workspace import Workspace

_ROUNDS = 20  # a fix may uncover another fault, here or in a page about this one
_LINE_END = re.compile(r"\r\n?|\n")


class Outcome(NamedTuple):
    left: Survey
    fixed: dict[str, int]  # how many, by file
    skipped: dict[str, str]  # why, by file
    drafts: dict[str, Decoded]  # of a dry run


def fix_all(workspace: Workspace, check_book: Callable[[], Survey], unsafe: bool, dry: bool = False) -> Outcome:
    """A dry run leaves its results in the workspace's buffers, where `survey` must look."""
    done = Outcome(check_book(), {}, {}, {})
    for _ in range(_ROUNDS):
        # A round is worked out before any of it is written, as a page's copy is found by comparing it to its subject.
        fixable = [it for it in done.left.findings if it.fix and it.location.path not in done.skipped]
        # A safe fix may spare an unsafe one.
        chosen = [it for it in fixable if it.fix and it.fix.safe] or (fixable if unsafe else [])
        if not chosen:
            break
        for (path, basis), group in groupby(chosen, lambda it: (it.location.path, it.basis)):
            fixes = compatible(it.fix for it in group if it.fix)
            try:
                _fix_file(workspace, path, basis, fixes, done.drafts if dry else None)
            except (OSError, UnreadableError) as error:
                done.skipped[path] = str(getattr(error, "strerror", error))
            else:
                done.fixed[path] = done.fixed.get(path, 0) + len(fixes)
        if not dry:
            workspace.index.changed(None)
        workspace.new_revision()
        done = done._replace(left=check_book())
    return done


def applied(original: str, fixes: list[Fix]) -> str:
    """`original` has its own line ends, while the offsets of the fixes count each as one character."""
    text = Text(normalize(original))
    starts = [0, *(end.end() for end in _LINE_END.finditer(original))] if "\r\n" in original else None

    def moved(offset: int) -> int:
        line = text.line_at(offset) if starts else 0
        return starts[line] + offset - text.line_span(line).start if starts else offset

    pieces, at = list[str](), 0
    for start, end, new in sorted(change for fix in fixes for change in fix.changes):
        pieces += original[at : moved(start)], new
        at = moved(end)
    return "".join(pieces) + original[at:]


def _fix_file(workspace: Workspace, path: str, basis: int, fixes: list[Fix], drafts: dict[str, Decoded] | None) -> None:
    before = workspace.files.data(path)
    decoded = (drafts or {}).get(path) or decode(before)
    if decoded is None or checksum(normalize(decoded.string)) != basis:
        raise OSError(0, "it changed since it was read")
    string = applied(decoded.string, fixes)
    try:
        after = decoded.encode(string)
    except UnicodeEncodeError as error:
        raise OSError(0, f"its encoding, {decoded.encoding}, cannot hold the corrected text") from error
    if drafts is None:
        write(workspace.files, path, after, before)
    else:
        drafts[path] = decoded._replace(string=string)
        workspace.files.open(path, string)
