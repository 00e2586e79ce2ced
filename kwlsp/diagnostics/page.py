"""The page that a rule is given."""

import os
import re
import zlib
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any, TypeVar

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book.copies import cut_copy
from kwlsp.book.header import Header
from kwlsp.book.keywords import Keywords
from kwlsp.diagnostics.model import Excerpt, Finding, Fix, Related, quoted
from kwlsp.markdown.document import Document, content_start
from kwlsp.markdown.targets import possible_targets
from kwlsp.pages.chain import Chain, header_of
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File

T = TypeVar("T")

_BLANKS_AND_COMMENTS = lazy_regex(r"(?:\s*+<!--.*?-->)*+\s*+", re.DOTALL)
_EXCERPT_LENGTH = 110
_EXCERPT_LEAD = 40  # Where a long line is cut, this many characters stay before the finding.


class CheckedPage:
    def __init__(self, reader: Reader, file: File, codes: Collection[str] = ()) -> None:
        self.codes = codes  # The page is being checked for these.
        self.reader = reader
        self.file = file
        self.path = file.path
        self.string = file.string
        self.copy = reader.copy(file)
        self.own_text = cut_copy(self.string, self.copy)  # Its offsets are not the page's.
        self._shared: dict[object, Any] = {}

    @property
    def document(self) -> Document:
        return self.reader.document(self.file)

    @property
    def keywords(self) -> Keywords | None:
        return self.reader.keywords(self.file)

    @property
    def header(self) -> Header:
        return self.file.parsed(header_of)

    @property
    def chain(self) -> Chain | None:
        return self.reader.chain(self.path)

    @property
    def subject(self) -> File | None:
        chain = self.chain
        return self.reader.files.read(chain.subject) if chain and chain.subject else None

    @property
    def title(self) -> Span:
        """The first line of text, where a finding about the whole page is shown."""
        skipped = _BLANKS_AND_COMMENTS.match(self.string, content_start(self.string))
        return self.file.line_around(skipped.end() if skipped else 0)

    @cached_property
    def possible_targets(self) -> set[str] | None:
        return possible_targets(self.own_text)

    @cached_property
    def real_path(self) -> str:
        return paths.real(self.path)

    @cached_property
    def repository(self) -> str | None:
        """The git repository that the file really lies in. It may be a submodule, or lie above the workspace."""
        return paths.repository(paths.parent(self.real_path))

    def real_target(self, target: str) -> str | None:
        """What a link reaches on disk from the file's real place, inside the workspace or not. It is not read."""
        path = link_path(self.repository or paths.real(self.reader.top), self.real_path, target)
        if path is None:
            return None
        self.reader.files.node(path)  # This makes the cached findings depend on the path.
        return path if os.path.exists(path) else None

    def shared(self, analyse: Callable[["CheckedPage"], T]) -> T:
        """`analyse(self)`, worked out once for all the rules that ask."""
        if analyse not in self._shared:
            self._shared[analyse] = analyse(self)
        result: T = self._shared[analyse]
        return result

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
        location, excerpt = self.file.locate(span), self._excerpt(span)
        return Finding(code, location, message, target, target_path, fix, tuple(related), excerpt, self._checksum)

    def span(self, finding: Finding) -> Span:
        start, end = finding.location.start, finding.location.end
        line_span = self.file.line_span
        return Span(line_span(start.line).start + start.column, line_span(end.line).start + end.column)

    def related(self, span: Span, message: str) -> Related:
        return Related(self.file.locate(span), message)

    def quoted_path(self, path: str) -> str:
        """Name another file in a message: by its name if it is beside the page, else from the root."""
        beside = paths.parent(path) == paths.parent(self.path)
        return quoted(paths.name(path) if beside else self.reader.relative(path))

    @cached_property
    def _checksum(self) -> int:
        return checksum(self.string)

    def _excerpt(self, span: Span) -> Excerpt:
        line = self.file.line_around(span.start)
        start = line.start
        if min(span.end, line.end) - line.start > _EXCERPT_LENGTH:
            start = max(line.start, span.start - _EXCERPT_LEAD)
        end = min(line.end, start + _EXCERPT_LENGTH)
        marked_end = min(span.end, end)
        before = ("…" if start > line.start else "") + self.string[start : span.start]
        after = self.string[marked_end:end] + ("…" if end < line.end else "")
        return Excerpt(before, self.string[span.start : marked_end], after)


def checksum(string: str) -> int:
    return zlib.crc32(string.encode())
