"""Inlay hints: each entry that leads to a declaration is followed by that declaration's kind and place."""

import math
import time
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Point, Span, printable
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.entry_targets import entry_targets
from kwlsp.features.limits import beginning
from kwlsp.source.model import Kind
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MOST_HINTS = 2_000
_LONGEST_CLOSING = len("()`**")  # A hint stands after the markup that closes its entry.


class Hint(NamedTuple):
    point: Point
    label: str


def hints(workspace: Workspace, page: File, span: Span, seconds: float = math.inf) -> list[Hint]:
    """The names that have not been looked up after `seconds` get no hint."""
    if not workspace.settings.inlay_hints or page_kind(page.path) is not PageKind.KEYWORDS:
        return []
    page = beginning(page)
    keywords, origin = workspace.keywords(page), workspace.origin(page.path)
    if not keywords or not origin or not origin.source:
        return []
    first = bisect_left(keywords.entries, span.start, key=lambda entry: entry.span.end + _LONGEST_CLOSING)
    last = bisect_right(keywords.entries, span.end, key=lambda entry: entry.span.end)
    entries = keywords.entries[first : min(last, first + _MOST_HINTS)]
    targets = entry_targets(workspace, origin, keywords, [each.name for each in entries], time.monotonic() + seconds)
    result = []
    for entry in entries:
        end = _after_markup(page.string, entry.span)
        target = targets.get(entry.name)
        if target and target.kind and span.holds(end):
            result.append(Hint(page.point(end), _label(target.kind, target.location)))
    return result


def _label(kind: Kind, location: Location) -> str:
    return printable(f"{kind.value} · {paths.name(location.path)}:{location.start.line + 1}")


def _after_markup(string: str, name: Span) -> int:
    following = string[name.end : name.end + _LONGEST_CLOSING]
    after_closing = following.removeprefix("()").lstrip("`*_")
    return name.end + len(following) - len(after_closing)
