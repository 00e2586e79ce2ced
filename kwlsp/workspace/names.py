"""Looks a name up in the whole workspace: in the index, with the unsaved buffers laid over it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.declarations import NESTED, rows
from kwlsp.index.queries import StoredDeclaration
from kwlsp.index.store import Row
from kwlsp.index.words import identifiers
from kwlsp.pages.origin import Origin
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration, container, from_index
from kwlsp.workspace.workspace import Workspace

_SEPARATOR = lazy_regex(r"(::|[./#])")
_MOST_CHOICES = 20
_MOST_CANDIDATES = 200
_MOST_PAGES_TRIED = 20  # A listed page lacks the name only if it has changed since it was indexed.


class NameQuery(NamedTuple):
    name: str
    qualifiers: tuple[str, ...] = ()  # in lower case
    separators: tuple[str, ...] = ()  # as typed after each qualifier


def declarations_of(workspace: Workspace, written: str, near: str | None = None) -> list[LocatedDeclaration]:
    """Return the best declarations of exactly this name, which may be qualified. Those nearest to `near` come first."""
    query, buffers = split_qualified(written), open_sources(workspace)
    source = _mirrored_source(workspace, near) if near else workspace.root
    unsaved = [
        StoredDeclaration(row, origin.file.path, origin.path)
        for origin in buffers
        for row, _ in unsaved_rows(origin, workspace.root)
        if row.name == query.name
    ]
    without = [origin.file.path for origin in buffers]
    for rank in range(NESTED):
        stored = workspace.queries.symbols(query.name, rank, _like(workspace, query), without, _MOST_CANDIDATES)
        symbols = _one_per_symbol(stored + [declaration for declaration in unsaved if declaration.row.rank == rank])
        declarations = list(map(from_index, _qualified(workspace, query, symbols) if query.qualifiers else symbols))
        if declarations:
            declarations.sort(key=lambda declaration: paths.distance(declaration.origin, source)[0])
            return declarations[:_MOST_CHOICES]
    return []


def best_entry(workspace: Workspace, name: str, first: Iterable[str] = ()) -> Location | None:
    """Return where a name is listed: in one of `first`, else for an origin that has it, else anywhere."""
    queries = workspace.queries

    def pages() -> Iterator[str]:
        yield from first
        yield from queries.first_listing([name]).values()  # This nearly always saves going through every list.
        yield from (page.path for page in queries.listing(name)[:_MOST_PAGES_TRIED])
        yield from list(workspace.files.buffers)

    return next(filter(None, (entry_in(workspace, path, name) for path in pages())), None)


def entry_in(workspace: Workspace, path: str, name: str) -> Location | None:
    """Return where one keyword file lists a name."""
    page = workspace.files.read(path) if page_kind(path) is PageKind.KEYWORDS else None
    if not page:
        return None
    keywords = workspace.keywords(page)
    span = keywords.find(name) if keywords else None
    return page.locate(span) if span else None


def sources_with_word(workspace: Workspace, word: str) -> list[str]:
    """Return the indexed sources that may contain a word, in order. An open one counts as it is in the editor.

    The word may stand anywhere, in a comment too. Of a name such as `a.b` or `operator==`, only the longest identifier
    is looked for. The answer is whole once `index.is_full(DECLARATIONS)`.
    """
    identifier = max(sorted(identifiers(word)), key=len, default="")
    saved = set(workspace.queries.with_identifier(identifier)).difference(workspace.files.buffers)
    return sorted(saved.union(origin.file.path for origin in open_sources(workspace) if identifier in origin.string))


def open_sources(workspace: Workspace) -> list[Origin]:
    """Return the indexed sources that are open in the editor. Their buffers take the place of what the index has."""
    indexed = (path for path in workspace.files.buffers if workspace.queries.indexed(path))
    return list(filter(None, map(workspace.source_of, indexed)))


def unsaved_rows(origin: Origin, root: str) -> list[tuple[Row, str]]:
    """Return the declarations of an open source, each with the start of its doc comment."""
    return origin.file.parsed(_rows, origin, root)


def split_qualified(written: str) -> NameQuery:
    """Split `nn.Linear`, `lazy::Node` or `Shelf#put` into a name and its qualifiers."""
    *before, name = _SEPARATOR.split(written)
    pairs = [(part.lower(), separator) for part, separator in zip(before[::2], before[1::2], strict=True) if part]
    if not name and not pairs:
        return NameQuery(written)
    return NameQuery(name, tuple(part for part, _ in pairs), tuple(separator for _, separator in pairs))


def segments_of(qualified: str) -> list[str]:
    return _SEPARATOR.split(qualified)[::2]


def matching_segments(query: NameQuery, segments: Sequence[str], whole: bool) -> list[str]:
    """Return the segments that the qualifiers equal or start, in order and with gaps. It is empty unless all match."""
    remaining = reversed(segments)  # The segments nearest to the name are the likeliest to be meant.
    matched = []
    for qualifier in reversed(query.qualifiers):
        for segment in remaining:
            if segment.lower() == qualifier if whole else segment.lower().startswith(qualifier):
                matched.append(segment)
                break
        else:
            return []
    return matched[::-1]


def _qualified(workspace: Workspace, query: NameQuery, symbols: list[StoredDeclaration]) -> list[StoredDeclaration]:
    """A match in the qualified name beats one in the path, and a whole segment beats the start of one."""
    by_fit: list[list[StoredDeclaration]] = [[], [], [], []]
    for symbol in symbols:
        in_name = segments_of(container(symbol.origin, symbol.scope, workspace.root))
        in_path = [*workspace.relative(symbol.origin).split("/"), *symbol.scope]
        attempts = (in_name, True), (in_path, True), (in_name, False), (in_path, False)
        for fit, (segments, whole) in enumerate(attempts):
            if matching_segments(query, segments, whole):
                by_fit[fit].append(symbol)
                break
    return list(chain.from_iterable(by_fit))


def _like(workspace: Workspace, query: NameQuery) -> str:
    """Return a pattern of SQL's LIKE that skips the workspace's own path and then finds the qualifiers in order."""
    if not query.qualifiers:
        return ""
    top = "_" * len(workspace.top.rstrip("/"))
    return "".join([top, *(f"%/{part}" for part in query.qualifiers if part.isascii()), "%"])


def _mirrored_source(workspace: Workspace, path: str) -> str:
    """Return the place among the sources that a page of a book mirrors. Any other path stands for itself."""
    book = workspace.book_of(paths.parent(path))
    return paths.join(paths.parent(book), paths.relative(path, book)) if book else path


def _one_per_symbol(declarations: list[StoredDeclaration]) -> list[StoredDeclaration]:
    best: dict[object, StoredDeclaration] = {}
    for declaration in sorted(declarations, key=lambda declaration: declaration.row):
        row = declaration.row
        best.setdefault((row.depth, row.scope, row.owner), declaration)
    return list(best.values())


def _rows(_: File, origin: Origin, root: str) -> list[tuple[Row, str]]:
    return list(rows(origin, root))
