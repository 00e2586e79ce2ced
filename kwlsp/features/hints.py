"""Inlay hints: after each entry that leads to a declaration, what that is and where."""

import time
from bisect import bisect_left, bisect_right
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Point, Span, printable
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.limits import beginning
from kwlsp.pages.reader import Origin, is_markdown
from kwlsp.resolve import names
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MOST = 2_000
_CLOSERS = "()`*_"


class Hint(NamedTuple):
    point: Point
    label: str


class Hints(NamedTuple):
    found: list[Hint]
    complete: bool = True


def hints(workspace: Workspace, page: File, span: Span, labels: dict[str, str], seconds: float = float("inf")) -> Hints:
    """Looks names up for about `seconds`, and adds them to `labels`: call it again with the same to go on."""
    page = beginning(page)
    wanted = workspace.settings.inlay_hints and page_kind(page.path) is PageKind.KEYWORDS
    keywords, origin = (workspace.keywords(page), workspace.origin(page.path)) if wanted else (None, None)
    if not keywords or not origin or not origin.source:
        return Hints([])
    first = bisect_left(keywords.entries, span.start, key=lambda entry: entry.span.end + len(_CLOSERS))
    last = bisect_right(keywords.entries, span.end, key=lambda entry: entry.span.end)
    entries = keywords.entries[first : min(last, first + _MOST)]
    until = time.monotonic() + seconds
    unsaved = tuple(each.fingerprint for each in workspace.files.buffers.values() if not is_markdown(each.path))
    # The origin's own come first: they need no other file.
    for name in sorted({entry.name for entry in entries} - labels.keys(), key=partial(_order, workspace, origin)):
        key = "hint", origin.file.path, origin.file.fingerprint, unsaved, name
        labels[name] = workspace.remember(key, partial(_label, workspace, origin, name))
        if time.monotonic() >= until:
            break
    ends = [(_after_markup(page.string, entry.span), labels.get(entry.name)) for entry in entries]
    found = [Hint(page.point(end), label) for end, label in ends if label and span.holds(end)]
    return Hints(found, all(label is not None for _, label in ends))


def _order(workspace: Workspace, origin: Origin, name: str) -> tuple[bool, str]:
    return not workspace.outlines.named(origin.file.path, name), name


def _label(workspace: Workspace, origin: Origin, name: str) -> str:
    resolution = names.in_code(workspace, origin, name)
    if not resolution or not resolution.declarations:
        return ""
    first = resolution.declarations[0]
    return printable(f"{first.kind.value} · {paths.name(first.location.path)}:{first.location.start.line + 1}")


def _after_markup(string: str, name: Span) -> int:
    rest = string[name.end : name.end + len(_CLOSERS)]
    return name.end + len(rest) - len(rest.removeprefix("()").lstrip("`*_"))
