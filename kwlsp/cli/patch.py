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


class _LineMatcher(SequenceMatcher[str]):
    """Groups a diff into hunks. rapidfuzz finds the lines that match, since difflib's search takes quadratic time."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        from rapidfuzz.distance import Levenshtein

        super().__init__()
        numbers = {line: number for number, line in enumerate([*old, *new])}  # rapidfuzz would compare only hashes.
        edits = Levenshtein.editops([numbers[line] for line in old], [numbers[line] for line in new], score_hint=0)
        self._matches = [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks()]

    def get_matching_blocks(self) -> list[Match]:
        return self._matches


def print_patch(relative: str, old: str | None, new: str | None, encoding: str = "utf-8") -> None:
    """Print the change of one file. None stands for a file that does not exist."""
    name = printable(relative).encode().decode(encoding, "surrogateescape")
    if " " in name:
        name += "\t"  # Without the tab, `patch` would end the name at the space.
    old_name = "/dev/null" if old is None else f"a/{name}"
    new_name = "/dev/null" if new is None else f"b/{name}"
    hunks = list(_hunks(_LINE.findall(old or ""), _LINE.findall(new or "")))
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


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for hunk in _LineMatcher(old, new).get_grouped_opcodes():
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
