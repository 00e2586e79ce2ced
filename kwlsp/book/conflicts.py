"""Finds the conflicts that a merge left in a text."""

import re
from typing import NamedTuple

from kwlsp.base.text import Span

# Git lengthens the markers where it merges renamed files, or where an attribute asks for that.
_MARKER = re.compile(r"^(?:(?:<{7,}|\|{7,}|>{7,})(?: .*)?|={7,})$", re.MULTILINE)


class Conflict(NamedTuple):
    """Each part is whole lines, with the last line end."""

    extent: Span
    ours: Span
    base: Span  # It is empty unless `merge.conflictStyle` is `diff3` or `zdiff3`.
    theirs: Span


def find_conflicts(string: str) -> list[Conflict]:
    if "<<<<<<<" not in string:
        return []
    conflicts = []
    markers: dict[str, re.Match[str]] = {}  # those of the open conflict, by their character
    for marker in _MARKER.finditer(string):
        character = marker[0][0]
        if character == "<":
            markers = {"<": marker}
        elif character == ">" and "=" in markers:
            opening, middle = markers["<"], markers["="]
            base = markers.get("|")
            conflicts.append(
                Conflict(
                    extent=Span(opening.start(), min(marker.end() + 1, len(string))),
                    ours=Span(opening.end() + 1, (base or middle).start()),
                    base=Span(base.end() + 1 if base else middle.start(), middle.start()),
                    theirs=Span(middle.end() + 1, marker.start()),
                )
            )
            markers = {}
        elif markers and "=" not in markers and _length(marker) == _length(markers["<"]):
            markers.setdefault(character, marker)
    return conflicts


def sides(string: str, conflicts: list[Conflict]) -> list[str]:
    """Return the text three times, with every conflict resolved to ours, to the base, and to theirs."""
    ours, base, theirs, done = "", "", "", 0
    for conflict in conflicts:
        common = string[done : conflict.extent.start]
        ours += common + conflict.ours.of(string)
        base += common + conflict.base.of(string)
        theirs += common + conflict.theirs.of(string)
        done = conflict.extent.end
    return [side + string[done:] for side in (ours, base, theirs)]


def _length(marker: re.Match[str]) -> int:
    return len(marker[0].partition(" ")[0])
