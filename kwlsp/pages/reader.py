"""Reads a page and what it leads to, on demand and without the index."""

from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Span
from kwlsp.book.copies import Copy, blank_copy, find_copy, only_copy
from kwlsp.book.keywords import Keywords, read_keywords
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.markdown.document import Document, parse
from kwlsp.pages.chain import Chain, chain
from kwlsp.source.languages import Language, language_of
from kwlsp.vfs.files import File, Files, Node
from kwlsp.vfs.tree import is_skipped

if TYPE_CHECKING:
    from kwlsp.source.source import Source

MARKDOWN = (".md", ".markdown")

_LISTING = PageKind.KEYWORDS, PageKind.INDEX
_PARSED_WHOLE = 1_000_000
_DEEPEST = 200
_FOLDERS_SEARCHED = 200  # for a keyword file below a folder page


class Bounds(NamedTuple):
    """What a worker needs to see a workspace."""

    root: str
    boundary: tuple[str, ...]  # the folders that may be read: the workspace's, and their git repositories


class Origin:
    """The text of the file at the end of a chain: that file or, where it is missing, its embedded copy."""

    def __init__(self, path: str, file: File, span: Span) -> None:
        self.path = path
        self.file = file
        self.start = span.start
        self.string = span.of(file.string)
        self.language: Language | None = language_of(path, self.string)

    @property
    def is_copy(self) -> bool:
        return self.file.path != self.path

    @cached_property
    def source(self) -> "Source | None":
        from kwlsp.source.source import Source  # slow to import, and `check` parses no source

        return Source(self.string, self.language) if self.language else None

    def locate(self, span: Span) -> Location:
        return self.file.locate(Span(self.start + span.start, self.start + span.end))


class Reader:
    def __init__(self, bounds: Bounds, beside: Files | None = None) -> None:
        self.bounds = bounds
        self.root = bounds.root
        self.top = min((folder for folder in bounds.boundary if paths.within(bounds.root, folder)), key=len)
        self.files = Files(bounds.boundary, beside)
        self._chains: dict[str, Chain] = {}
        self._books: dict[str, str | None] = {}

    def new_revision(self) -> None:
        """Call before each request or batch: from here on, the disk is looked at afresh."""
        self.files.new_revision()
        self._chains = {}
        self._books = {}

    def relative(self, path: str) -> str:
        return paths.relative(path, self.root)

    def chain(self, page: str) -> Chain | None:
        """For a keyword file or a docs page."""
        if page not in self._chains:
            if page_stem(page) is None:
                return None
            self._chains[page] = chain(self.files, self.root, page)
        return self._chains[page]

    def kind(self, path: str) -> PageKind | None:
        """What page of a book this is. A name like `index.md` makes a page only inside a book."""
        kind = page_kind(path)
        return kind if kind and (path.endswith(KEYWORDS_SUFFIX) or self.book_of(paths.parent(path))) else None

    def book_of(self, folder: str) -> str | None:
        """The root of the book that a folder is in, going by the nearest keyword file."""
        if folder not in self._books:
            page = self._keyword_file_below(folder)
            found = self.chain(page) if page else None
            has_parent = folder != self.top and paths.within(folder, self.top) and folder.count("/") < _DEEPEST
            book = found.book if found else self.book_of(paths.parent(folder)) if has_parent else None
            self._books[folder] = book if book and paths.within(folder, book) else None
        return self._books[folder]

    def keywords(self, file: File) -> Keywords | None:
        """The entries of a keyword file, or of a folder or global index."""
        return file.parsed(_keywords) if page_kind(file.path) in _LISTING else None

    def copy(self, file: File) -> Copy | None:
        """A docs page's embedded copy."""
        if not file.path.endswith(DOCS_SUFFIX):
            return None
        if only := file.parsed(_only_copy):
            return only
        found = self.chain(file.path)
        subject = self.files.read(found.subject) if found and found.subject else None
        return file.parsed(_copy, subject.string if subject else None)

    def without_copy(self, file: File) -> str:
        """A page's text with its embedded copy blanked."""
        copy = self.copy(file)
        return blank_copy(file.string, copy) if copy else file.string

    def document(self, file: File) -> Document:
        """A Markdown file as it was meant."""
        return file.parsed(_document, self.copy(file))

    def document_near(self, file: File, span: Span) -> Document:
        """At least the links and code spans of the lines of `span`: a huge index is not parsed whole for them."""
        if len(file.string) < _PARSED_WHOLE:
            return self.document(file)
        start, end = file.line_span(file.line_at(span.start)).start, file.line_span(file.line_at(span.end)).end
        part = parse(file.string[start:end])
        return Document([it.moved(start) for it in part.links], code_spans=[it.moved(start) for it in part.code_spans])

    def source_path(self, page: str) -> str | None:
        """The file that holds the text of a page's origin: the origin, else a docs page that embeds it."""
        found = self.chain(page)
        if not found or not found.origin:
            return None
        if self.files.is_file(found.origin):
            return found.origin
        last = found.pages[-1] if found.pages else page
        nearest = self.chain(last)
        docs_page = last if page_kind(last) is PageKind.DOCS else nearest.docs_page if nearest else None
        return docs_page if docs_page and self.files.is_file(docs_page) else None

    def origin(self, page: str) -> Origin | None:
        source_path, found = self.source_path(page), self.chain(page)
        origin = self.source_of(source_path) if source_path else None
        return origin if origin and found and (origin.is_copy or source_path == found.origin) else None

    def source_of(self, source_path: str) -> Origin | None:
        """A file as an origin; for a docs page, its embedded copy."""
        file = self.files.read(source_path)
        if file is None:
            return None
        found = self.chain(source_path) if page_kind(source_path) is PageKind.DOCS else None
        if found and found.subject and (copy := self.copy(file)):
            return file.parsed(_embedded, (found.subject, copy.content))
        return file.parsed(_whole)

    def _keyword_file_in(self, folder: str) -> str | None:
        name = self.files.first(folder, KEYWORDS_SUFFIX)
        return paths.join(folder, name) if name else None

    def _keyword_file_below(self, top: str) -> str | None:
        waiting = deque([top])
        for _ in range(_FOLDERS_SEARCHED):
            if not waiting:
                break
            folder = waiting.popleft()
            listing = self.files.listing(folder)
            if folder == top or not is_skipped(folder, listing):
                if page := self._keyword_file_in(folder):
                    return page
                waiting += sorted(paths.join(folder, name) for name, node in listing.items() if node is Node.FOLDER)
        return None


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def _keywords(file: File) -> Keywords:
    return read_keywords(file.string)


def _only_copy(file: File) -> Copy | None:
    return only_copy(file.string)


def _copy(file: File, subject: str | None) -> Copy | None:
    return find_copy(file.string, subject)


def _document(file: File, copy: Copy | None) -> Document:
    return parse(blank_copy(file.string, copy) if copy else file.string)


def _whole(file: File) -> Origin:
    return Origin(file.path, file, Span(0, len(file.string)))


def _embedded(file: File, copied: tuple[str, Span]) -> Origin:
    return Origin(copied[0], file, copied[1])
