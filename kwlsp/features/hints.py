"""Inlay hints: each entry that leads to a declaration is followed by that declaration's kind and place."""

import math
import time
from bisect import bisect_left, bisect_right
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.text import Point, Span, printable
from kwlsp.book.pages import PageKind, is_markdown, page_kind
from kwlsp.features.limits import beginning
from kwlsp.pages.origin import Origin
from kwlsp.resolve import names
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
    labels = _labels(workspace, origin, {entry.name for entry in entries}, time.monotonic() + seconds)
    result = []
    for entry in entries:
        end = _after_markup(page.string, entry.span)
        if labels.get(entry.name) and span.holds(end):
            result.append(Hint(page.point(end), labels[entry.name]))
    return result


def _labels(workspace: Workspace, origin: Origin, wanted: set[str], deadline: float) -> dict[str, str]:
    """The names that the origin declares come first, since they need no other file."""
    unsaved = tuple(buffer.fingerprint for buffer in workspace.files.buffers.values() if not is_markdown(buffer.path))
    labels = {}
    for name in sorted(wanted, key=lambda name: (not workspace.outlines.named(origin.file.path, name), name)):
        check_cancelled()
        key = "hint", origin.file.path, origin.file.fingerprint, unsaved, name
        labels[name] = workspace.remember(key, partial(_label, workspace, origin, name))
        if time.monotonic() >= deadline:
            break
    return labels


def _label(workspace: Workspace, origin: Origin, name: str) -> str:
    resolution = names.in_code(workspace, origin, name)
    if not resolution or not resolution.declarations:
        return ""
    first = resolution.declarations[0]
    return printable(f"{first.kind.value} · {paths.name(first.location.path)}:{first.location.start.line + 1}")


def _after_markup(string: str, name: Span) -> int:
    following = string[name.end : name.end + _LONGEST_CLOSING]
    after_closing = following.removeprefix("()").lstrip("`*_")
    return name.end + len(following) - len(after_closing)
