"""Prints changes as a patch for `git apply` or `patch -p1`."""

import re
import sys
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from kwlsp.base.text import printable
from kwlsp.cli.terminal import paint

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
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


def print_patch(
    relative: str, old: str | None, new: str | None, encoding: str = "utf-8", unchanged: dict[int, int] | None = None
) -> None:
    """Print the change of one file. None stands for a file that does not exist.

    A caller that knows which lines are `unchanged` maps their numbers in `new` to those in `old`.
    """
    name = printable(relative).encode().decode(encoding, "surrogateescape")
    if " " in name:
        name += "\t"  # Without the tab, `patch` would end the name at the space.
    old_name = "/dev/null" if old is None else f"a/{name}"
    new_name = "/dev/null" if new is None else f"b/{name}"
    hunks = list(_hunks(_LINE.findall(old or ""), _LINE.findall(new or ""), unchanged))
    if not hunks:
        return
    # `paint` itself would escape tabs.
    painters = {mark: paint("{}", colour).format for mark, colour in _COLOURS.items()}
    for line in (f"--- {old_name}\n", f"+++ {new_name}\n", *hunks):
        text = _CONTROL.sub(lambda control: printable(control[0]), line.removesuffix("\n"))
        text = painters.get(line[0], str)(text)
        text += "\n" if line.endswith("\n") else "\n\\ No newline at end of file\n"
        sys.stdout.buffer.write(text.encode(encoding, "surrogateescape"))
    sys.stdout.flush()


def _hunks(old: list[str], new: list[str], unchanged: dict[int, int] | None) -> Iterator[str]:
    matcher = SequenceMatcher(None, old, new) if unchanged is None else _KnownMatches(old, new, unchanged)
    for hunk in matcher.get_grouped_opcodes():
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
