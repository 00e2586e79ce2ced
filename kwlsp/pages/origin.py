"""The text of the source file at the end of a page's chain."""

from functools import cached_property
from typing import TYPE_CHECKING

from kwlsp.base.text import Location, Span
from kwlsp.source.languages import Language, language_of
from kwlsp.vfs.files import File

if TYPE_CHECKING:
    from kwlsp.source.source import Source


class Origin:
    """If the file at `path` is missing, `file` is the docs page that embeds a copy, and `span` is the copy."""

    def __init__(self, path: str, file: File, span: Span, is_page: bool = False) -> None:
        self.path = path
        self.file = file
        self.start = span.start
        self.string = span.of(file.string)
        # The headings of a book's own pages are no declarations.
        self.language: Language | None = None if is_page else language_of(path, self.string)

    @property
    def is_copy(self) -> bool:
        return self.file.path != self.path

    @cached_property
    def source(self) -> "Source | None":
        from kwlsp.source.source import Source  # It is slow to import, and `check` parses no source.

        return Source(self.string, self.language) if self.language else None

    def locate(self, span: Span) -> Location:
        """Turn a span of `string` into a location in the file that holds the text."""
        return self.file.locate(Span(self.start + span.start, self.start + span.end))
