"""Reads a page and what it leads to, on demand and without the index."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from kwlsp.base import paths
from kwlsp.base.settings import Exclude
from kwlsp.base.text import Span
from kwlsp.book.copies import Copy, blank_copy, find_copy, only_copy
from kwlsp.book.keywords import Keywords, read_keywords
from kwlsp.book.pages import DOCS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.markdown.admonitions import has_admonitions
from kwlsp.markdown.document import Dialect, Document, parse
from kwlsp.pages.chain import Chain, read_chain
from kwlsp.pages.origin import Origin
from kwlsp.pages.roots import BookRoots
from kwlsp.pages.sites import Generator, site_around
from kwlsp.pages.sources import Sources
from kwlsp.vfs.files import File, Files
from kwlsp.vfs.tree import exclusion

T = TypeVar("T")

_KINDS_WITH_ENTRIES = PageKind.KEYWORDS, PageKind.INDEX
_PARSED_WHOLE = 1_000_000  # characters; see `document_near`


class Bounds(NamedTuple):
    """A worker process builds its own `Reader` from these."""

    root: str
    boundary: tuple[str, ...]  # the folders that may be read: the workspace's, and their git repositories
    exclude: Exclude = ()  # the setting


class Reader:
    """Answers questions about one page at a time, and remembers the answers until `new_revision`."""

    def __init__(self, bounds: Bounds, beside: Files | None = None) -> None:
        self.bounds = bounds
        self.root = bounds.root
        self.top = min((folder for folder in bounds.boundary if paths.within(bounds.root, folder)), key=len)
        self.files = Files(bounds.boundary, beside)
        self._is_excluded = exclusion(bounds.root, bounds.exclude)
        self._chains: dict[str, Chain] = {}
        self._answers: dict[Hashable, Any] = {}

    def new_revision(self) -> None:
        """Forget what is known of the disk. Call this before each request or batch."""
        self.files.new_revision()
        self.forget_questions()

    def forget_questions(self) -> None:
        """From here on, `files.touched` records all that the next answers rest on. The listings are kept."""
        self.files.touched = set()
        self._chains = {}
        self._answers = {}

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return `work()`, which is kept until the questions are forgotten."""
        if key not in self._answers:
            self._answers[key] = work()
        answer: T = self._answers[key]
        return answer

    @property
    def sources(self) -> Sources:
        return self.once(Sources, lambda: Sources(self.files, self.top, self._is_excluded))

    def relative(self, path: str) -> str:
        return paths.relative(path, self.root)

    def chain(self, page: str) -> Chain | None:
        """Return None unless `page` is a keyword file or a docs page."""
        if page not in self._chains:
            if page_stem(page) is None:
                return None
            self._chains[page] = read_chain(self.files, self.root, page)
        return self._chains[page]

    def kind(self, path: str) -> PageKind | None:
        """Return the kind of page. Outside a book, a name like `index.md` is an ordinary file."""
        kind = page_kind(path)
        if kind is PageKind.KEYWORDS or (kind and self.book_of(paths.parent(path))):
            return kind
        return None

    def book_of(self, folder: str) -> str | None:
        """Return the root of the book that a folder is in."""
        return self.once(BookRoots, lambda: BookRoots(self.files, self.top, self.chain)).root_of(folder)

    def keywords(self, file: File) -> Keywords | None:
        """The entries of a keyword file, or of a folder or global index."""
        return file.parsed(_keywords) if page_kind(file.path) in _KINDS_WITH_ENTRIES else None

    def copy(self, file: File) -> Copy | None:
        """Return a docs page's embedded copy."""
        if not file.path.endswith(DOCS_SUFFIX):
            return None
        if copy := file.parsed(_only_copy):
            return copy
        chain = self.chain(file.path)
        subject = self.files.read(chain.subject) if chain and chain.subject else None
        return file.parsed(_copy, subject.string if subject else None)

    def without_copy(self, file: File) -> str:
        """A page's text with its embedded copy blanked."""
        copy = self.copy(file)
        return blank_copy(file.string, copy) if copy else file.string

    def document(self, file: File) -> Document:
        """Parse a Markdown file without its embedded copy, whose links and fences are not the page's own."""
        return file.parsed(_document, self.copy(file), self.dialect(file))

    def anchor_names(self, path: str) -> frozenset[str]:
        """These outlast the parsed page, since a book's indexes link into more pages than the cache of files holds."""

        def read() -> frozenset[str]:
            file = self.files.read(path)
            return frozenset(self.document(file).anchors if file else ())

        return self.once(("anchors", path), read)

    def dialect(self, file: File) -> Dialect:
        """Return how to parse a page. Its site is looked for only if that could make a difference."""
        if file.path.lower().endswith(".mdx"):
            return Dialect.MDX
        site = site_around(self.files, self.top, file.path) if file.parsed(_has_admonitions) else None
        return Dialect.MKDOCS if site and site.generator is Generator.MKDOCS else Dialect.GITHUB

    def document_near(self, file: File, span: Span) -> Document:
        """Return at least the links and code spans on the lines of `span`. Of a huge page, only those are parsed."""
        if len(file.string) < _PARSED_WHOLE or self.dialect(file) is not Dialect.GITHUB:
            return self.document(file)
        start = file.line_span(file.line_at(span.start)).start
        end = file.line_span(file.line_at(span.end)).end
        part = parse(file.string[start:end])
        links = [link.moved(start) for link in part.links]
        return Document(links, code_spans=[code.moved(start) for code in part.code_spans])

    def source_path(self, page: str) -> str | None:
        """Return the path of a page's origin or, if that is missing, of the docs page that embeds it."""
        chain = self.chain(page)
        if not chain or not chain.origin:
            return None
        if self.files.is_file(chain.origin):
            return chain.origin
        docs_page = self._docs_page_of(chain.pages[-1] if chain.pages else page)
        return docs_page if docs_page and self.files.is_file(docs_page) else None

    def origin(self, page: str) -> Origin | None:
        """Return the text of a page's origin, from the file itself or from an embedded copy."""
        chain, source_path = self.chain(page), self.source_path(page)
        if not chain or not source_path:
            return None
        origin = self.source_of(source_path)
        # A docs page stands in for the origin only if it embeds a copy.
        return origin if origin and (origin.is_copy or source_path == chain.origin) else None

    def source_of(self, source_path: str) -> Origin | None:
        """Read a file as an origin. For a docs page, that is its embedded copy."""
        file = self.files.read(source_path)
        if file is None:
            return None
        chain = self.chain(source_path) if page_kind(source_path) is PageKind.DOCS else None
        if chain and chain.subject and (copy := self.copy(file)):
            return file.parsed(_embedded, chain.subject, copy.content, self.kind(chain.subject) is not None)
        return file.parsed(_whole, self.kind(source_path) is not None)

    def _docs_page_of(self, page: str) -> str | None:
        if page_kind(page) is PageKind.DOCS:
            return page
        chain = self.chain(page)
        return chain.docs_page if chain else None


# `File.parsed` caches by function, so each of these needs a name of its own.


def _keywords(file: File) -> Keywords:
    return read_keywords(file.string)


def _only_copy(file: File) -> Copy | None:
    return only_copy(file.string)


def _copy(file: File, subject: str | None) -> Copy | None:
    return find_copy(file.string, subject)


def _has_admonitions(file: File) -> bool:
    return has_admonitions(file.string)


def _document(file: File, copy: Copy | None, dialect: Dialect) -> Document:
    return parse(blank_copy(file.string, copy) if copy else file.string, dialect)


def _whole(file: File, is_page: bool) -> Origin:
    return Origin(file.path, file, Span(0, len(file.string)), is_page)


def _embedded(file: File, subject: str, content: Span, is_page: bool) -> Origin:
    return Origin(subject, file, content, is_page)
