"""A finding and its fix."""

from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base.text import Location, printable
from kwlsp.markdown.markup import shortened

NOTICE = ""  # This stands in for the code of a message about a `<!-- kwlsp: ... -->` comment.


class Change(NamedTuple):
    """Replace the text between two offsets."""

    start: int
    end: int
    text: str = ""


class Fix(NamedTuple):
    """A repair. Its title says what it does and, if it is unsafe, what it removes."""

    title: str
    safe: bool
    changes: tuple[Change, ...]
    bulk_title: str = ""  # This is the title for several fixes of the same kind, with `{}` for their number.


class Related(NamedTuple):
    location: Location
    message: str


class Excerpt(NamedTuple):
    """A finding's line, split around the finding."""

    before: str = ""
    marked: str = ""
    after: str = ""


class Finding(NamedTuple):
    code: str
    location: Location
    message: str
    target: str | None = None  # The link target, name or text that is at fault, as the page writes it.
    target_path: str | None = None  # The file that the target names, or that was searched for it.
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    excerpt: Excerpt = Excerpt()
    page_checksum: int = 0  # The fix's offsets hold only for the text that has this checksum.


def quoted(text: str) -> str:
    """Quote text from a file for a message."""
    return f"'{printable(shortened(text, 200))}'"


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """The fixes that can be made at once. Of two that overlap, the earlier wins, and then the wider."""
    chosen: list[Fix] = []
    changed = bytearray()  # It has a 1 at each offset that a chosen fix changes.
    for fix in sorted(fixes, key=lambda fix: (fix.changes[0].start, -fix.changes[0].end)):
        spans = [(change.start, max(change.end, change.start + 1)) for change in fix.changes]
        changed += bytes(max(0, max(end for _, end in spans) - len(changed)))
        if all(changed.find(1, start, end) < 0 for start, end in spans):
            chosen.append(fix)
            for start, end in spans:
                changed[start:end] = b"\1" * (end - start)
    return chosen


def combined(title: str, fixes: list[Fix]) -> Fix:
    """One fix that makes all of `fixes`, which must be `compatible`."""
    changes = sorted(change for fix in fixes for change in fix.changes)
    return Fix(title, all(fix.safe for fix in fixes), tuple(changes))
