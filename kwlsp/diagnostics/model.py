"""A finding and its fix, and the page that the checks share."""

import zlib
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Span, printable
from kwlsp.markdown.markup import shortened
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File

SUMMARIES = {
    "broken-link": "A link leads to no file or folder",
    "broken-anchor": "A link leads to no heading, id or line",
    "case-mismatch": "A link's path differs from the file's in letter case",
    "broken-fence": "An embedded copy closes its fence early",
    "subject-mismatch": "A page's title, header and place name different files",
    "missing-section": "A Section Map names a section that the docs page lacks",
    "stale-keyword": "An entry is not in its subject",
    "duplicate-keyword": "An entry is listed twice in one group",
    "mojibake": "UTF-8 text was once read as Windows-1252",
    "unreadable-file": "A page cannot be read",
}
NOTICE = ""  # in place of a code: a message about one of kwlsp's own comments

_EXCERPT = 110  # characters
_LEAD = 40  # of them before the finding, where a line must be cut


class Change(NamedTuple):
    """Replace the text between two offsets."""

    start: int
    end: int
    text: str = ""


class Fix(NamedTuple):
    title: str
    safe: bool
    changes: tuple[Change, ...]


class Related(NamedTuple):
    location: Location
    message: str


class Excerpt(NamedTuple):
    """A finding's line, in three parts."""

    before: str = ""
    marked: str = ""
    after: str = ""


class Finding(NamedTuple):
    code: str
    location: Location
    message: str
    target: str | None = None  # the link target, name or text at fault, as written
    target_path: str | None = None  # the file that it was looked for in, or as
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    excerpt: Excerpt = Excerpt()
    basis: int = 0  # the checksum of the text that its offsets are for


class Page:
    def __init__(self, reader: Reader, file: File) -> None:
        self.reader = reader
        self.file = file
        self.path = file.path
        self.string = string = file.string
        self.copy = copy = reader.copy(file)
        # Without the embedded copy, so its offsets are not the page's.
        self.own_text = string[: copy.content.start] + string[copy.content.end :] if copy else string

    def finding(
        self,
        code: str,
        span: Span,
        message: str,
        target: str | None = None,
        target_path: str | None = None,
        fix: Fix | None = None,
        related: Iterable[Related] = (),
    ) -> Finding:
        location = self.file.locate(span)
        excerpt = self._excerpt(span, self.file.line_around(span.start))
        return Finding(code, location, message, target, target_path, fix, tuple(related), excerpt, self._basis)

    def span(self, finding: Finding) -> Span:
        return Span(*(self.file.line_span(point.line).start + point.column for point in finding.location[1:]))

    def related(self, span: Span, message: str) -> Related:
        return Related(self.file.locate(span), message)

    def named(self, path: str) -> str:
        """Another file, for a message."""
        beside = paths.parent(path) == paths.parent(self.path)
        return quoted(paths.name(path) if beside else self.reader.relative(path))

    @cached_property
    def _basis(self) -> int:
        return checksum(self.string)

    def _excerpt(self, span: Span, line: Span) -> Excerpt:
        start = line.start if min(span.end, line.end) - line.start <= _EXCERPT else max(line.start, span.start - _LEAD)
        end = min(line.end, start + _EXCERPT)
        stop = min(span.end, end)
        before, after = self.string[start : span.start], self.string[stop:end]
        return Excerpt(
            "…" * (start > line.start) + before, self.string[span.start : stop], after + "…" * (end < line.end)
        )


def quoted(text: str) -> str:
    """Text from a file, for a message."""
    return f"'{printable(shortened(text, 200))}'"


def checksum(string: str) -> int:
    return zlib.crc32(string.encode())


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """As many fixes as can be made at once. Of two that overlap, the one that starts first, then the wider."""
    taken: list[Fix] = []
    used = bytearray()
    for fix in sorted(fixes, key=lambda fix: (fix.changes[0].start, -fix.changes[0].end)):
        used.extend(bytes(max(0, max(change.end for change in fix.changes) + 1 - len(used))))
        spans = [(start, max(end, start + 1)) for start, end, _ in fix.changes]
        if all(used.find(1, start, end) < 0 for start, end in spans):
            taken.append(fix)
            for start, end in spans:
                used[start:end] = b"\1" * (end - start)
    return taken


def combined(title: str, fixes: Iterable[Fix]) -> Fix | None:
    taken = compatible(fixes)
    changes = tuple(sorted(change for fix in taken for change in fix.changes))
    return Fix(title, all(fix.safe for fix in taken), changes) if taken else None
