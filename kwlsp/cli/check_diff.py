"""Prints what `kwlsp check --fix` would change, as a patch for `git apply` or `patch -p1` in the root."""

import re
import sys
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from kwlsp.base.text import decode, printable
from kwlsp.cli.terminal import paint
from kwlsp.diagnostics.changes import PATCH_LINE
from kwlsp.diagnostics.fixing import Draft
from kwlsp.workspace.workspace import Workspace

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


class _KnownMatches(SequenceMatcher[str]):
    """Groups a diff into hunks. It is told which lines match, since searching for them takes quadratic time."""

    def __init__(self, old: list[str], new: list[str], unchanged: dict[int, int]) -> None:
        super().__init__()
        self._matches: list[Match] = []
        for new_line, old_line in unchanged.items():
            if old[old_line] != new[new_line]:  # The byte order mark stays on whichever line is first.
                continue
            last = self._matches[-1] if self._matches else None
            if last and (last.a + last.size, last.b + last.size) == (old_line, new_line):
                self._matches[-1] = Match(last.a, last.b, last.size + 1)
            else:
                self._matches.append(Match(old_line, new_line, 1))
        self._matches.append(Match(len(old), len(new), 0))

    def get_matching_blocks(self) -> list[Match]:
        return self._matches


def print_diff(workspace: Workspace, drafts: dict[str, Draft]) -> None:
    """UTF-16 and UTF-32 are shown as UTF-8."""
    painters = {mark: paint("{}", colour).format for mark, colour in _COLOURS.items()}
    for path, (fixed, unchanged) in sorted(drafts.items()):
        original = decode(workspace.files.data(path)) or fixed
        encoding = "utf-8" if fixed.is_unicode else fixed.encoding
        bom = fixed.bom.decode(fixed.encoding)
        name = printable(workspace.relative(path)).encode().decode(encoding, "surrogateescape")
        if " " in path:
            name += "\t"  # Without the tab, `patch` would end the name at the space.
        old, new = PATCH_LINE.findall(bom + original.string), PATCH_LINE.findall(bom + fixed.string)
        for line in _unified_diff(name, old, new, unchanged):
            text = _CONTROL.sub(lambda control: printable(control[0]), line.removesuffix("\n"))
            text = painters.get(line[0], str)(text)
            text += "\n" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            sys.stdout.buffer.write(text.encode(encoding, "surrogateescape"))
    sys.stdout.flush()


def _unified_diff(name: str, old: list[str], new: list[str], unchanged: dict[int, int]) -> Iterator[str]:
    yield from (f"--- a/{name}\n", f"+++ b/{name}\n")
    for hunk in _KnownMatches(old, new, unchanged).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n"
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                yield from (f" {line}" for line in old[old_start:old_end])
            else:
                yield from (f"-{line}" for line in old[old_start:old_end])
                yield from (f"+{line}" for line in new[new_start:new_end])


def _range(start: int, end: int) -> str:
    """A hunk counts lines from 1. An empty range names the line before it, and a length of 1 is left out."""
    if end == start:
        return f"{start},0"
    return str(end) if end == start + 1 else f"{start + 1},{end - start}"
