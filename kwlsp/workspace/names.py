"""Looks a name up in the whole workspace: in the index, with the unsaved buffers laid over it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.queries import StoredDeclaration
from kwlsp.index.stages import NESTED, WORD, rows
from kwlsp.index.store import Row
from kwlsp.pages.origin import Origin
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration, container, from_index
from kwlsp.workspace.workspace import Workspace

_SEPARATOR = re.compile(r"(::|[./#])")
_MOST_CHOICES = 20
_MOST_CANDIDATES = 200
_MOST_PAGES_TRIED = 20  # A listed page lacks the name only if it has changed since it was indexed.


class NameQuery(NamedTuple):
    name: str
    qualifiers: tuple[str, ...] = ()  # in lower case
    separators: tuple[str, ...] = ()  # as typed after each qualifier; none if the qualifiers were separate words


def declarations_of(workspace: Workspace, written: str, near: str | None = None) -> list[LocatedDeclaration]:
    """Return the best declarations of exactly this name, which may be qualified. Those nearest to `near` come first."""
    lookup, query = NameLookup(workspace), parse_query(written)[0]
    source = _mirrored_source(workspace, near) if near else workspace.root
    for rank in range(NESTED):
        matches = lookup.declarations(query, [query.name], rank, _MOST_CANDIDATES)
        declarations = [from_index(declaration) for declaration, _ in matches]
        if declarations:
            declarations.sort(key=lambda declaration: paths.distance(declaration.origin, source)[0])
            return declarations[:_MOST_CHOICES]
    return []


def best_entry(workspace: Workspace, name: str, first: Iterable[str] = ()) -> Location | None:
    """Return where a name is listed: in one of `first`, else for an origin that has it, else anywhere."""
    indexed = islice(workspace.queries.listing(name), _MOST_PAGES_TRIED)
    for path in chain(first, indexed, list(workspace.files.buffers)):
        if entry := entry_in(workspace, path, name):
            return entry
    return None


def entry_in(workspace: Workspace, path: str, name: str) -> Location | None:
    """Return where one keyword file lists a name."""
    page = workspace.files.read(path) if page_kind(path) is PageKind.KEYWORDS else None
    if not page:
        return None
    keywords = workspace.keywords(page)
    span = keywords.find(name) if keywords else None
    return page.locate(span) if span else None


class NameLookup:
    """Finds declarations by name. An open source file's buffer takes the place of what the index has for it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._open_sources: list[str] = []
        # The buffers' declarations by name and rank. A word that only a buffer lists has an empty list.
        self.unsaved: defaultdict[tuple[str, int], list[StoredDeclaration]] = defaultdict(list)
        for path, buffer in workspace.files.buffers.items():
            if paths.within(path, workspace.top) and not workspace.excluded(path):
                self._overlay(buffer)

    def declarations(
        self, query: NameQuery, names: list[str], rank: int, most: int
    ) -> Iterator[tuple[StoredDeclaration, list[str]]]:
        """Yield one declaration for each symbol with one of these names, and the segments that the qualifiers match."""
        if query.qualifiers:
            most *= 5  # The pattern for SQL is looser than the qualifiers.
        stored = self._workspace.queries.symbols(names, rank, self._like(query), self._open_sources, most)
        for name, declarations in zip(names, stored, strict=True):
            if unsaved := self.unsaved.get((name, rank)):
                declarations = _one_per_symbol(declarations + unsaved)
            if query.qualifiers:
                yield from self._qualified(query, declarations)
            else:
                yield from ((declaration, []) for declaration in declarations)

    def _qualified(
        self, query: NameQuery, declarations: list[StoredDeclaration]
    ) -> list[tuple[StoredDeclaration, list[str]]]:
        """A match in the qualified name beats one in the path, and a whole segment beats the start of one."""
        by_fit: list[list[tuple[StoredDeclaration, list[str]]]] = [[], [], [], []]
        for declaration in declarations:
            in_name = segments_of(container(declaration.origin, declaration.scope, self._workspace.root))
            in_path = [*self._workspace.relative(declaration.origin).split("/"), *declaration.scope]
            attempts = (in_name, True), (in_path, True), (in_name, False), (in_path, False)
            for fit, (segments, whole) in enumerate(attempts):
                if matched := matching_segments(query, segments, whole):
                    by_fit[fit].append((declaration, matched))
                    break
        return list(chain.from_iterable(by_fit))

    def _like(self, query: NameQuery) -> str:
        """Return a pattern of SQL's LIKE that skips the workspace's own path and then finds the qualifiers in order."""
        if not query.qualifiers:
            return ""
        top = "_" * len(self._workspace.top.rstrip("/"))
        return "".join([top, *(f"%/{part}" for part in query.qualifiers if part.isascii()), "%"])

    def _overlay(self, buffer: File) -> None:
        workspace = self._workspace
        if page_kind(buffer.path) is PageKind.KEYWORDS:
            keywords = workspace.keywords(buffer)
            names = keywords.names if keywords else []
            new = workspace.remember(("new", buffer.fingerprint), lambda: workspace.queries.unknown(names), len(names))
            self.unsaved.update({(name, WORD): [] for name in new})
        elif workspace.queries.indexed(buffer.path) and (origin := workspace.source_of(buffer.path)):
            self._open_sources.append(buffer.path)
            for row in buffer.parsed(_rows, origin, workspace.root):
                self.unsaved[row.name, row.rank].append(StoredDeclaration(row, buffer.path, origin.path))


def parse_query(query: str) -> list[NameQuery]:
    """Return each way to read a query: `nn.Linear` is qualified, `shape.h` is a name, and either word may be one."""
    words = query.split()
    if len(words) > 1:
        first, last = parse_query(words[0])[0], parse_query(words[-1])[0]
        return [
            NameQuery(first.name, (*_qualifiers(words[1:]), *first.qualifiers)),
            NameQuery(last.name, (*_qualifiers(words[:-1]), *last.qualifiers)),
            NameQuery(query),
        ]
    *before, name = _SEPARATOR.split(query)
    pairs = [(part.lower(), separator) for part, separator in zip(before[::2], before[1::2], strict=True) if part]
    qualified = NameQuery(name, tuple(part for part, _ in pairs), tuple(separator for _, separator in pairs))
    return [qualified, NameQuery(query)] if before and (name or pairs) else [NameQuery(query)]


def segments_of(qualified: str) -> list[str]:
    return _SEPARATOR.split(qualified)[::2]


def matching_segments(query: NameQuery, segments: Sequence[str], whole: bool) -> list[str]:
    """Return the segments that the qualifiers equal or start, in order and with gaps. It is empty unless all match."""
    remaining = iter(segments)
    matched = []
    for qualifier in query.qualifiers:
        for segment in remaining:
            if segment.lower() == qualifier if whole else segment.lower().startswith(qualifier):
                matched.append(segment)
                break
        else:
            return []
    return matched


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


def _qualifiers(words: list[str]) -> list[str]:
    return [part.lower() for word in words for part in segments_of(word) if part]


def _rows(_: File, origin: Origin, root: str) -> list[Row]:
    return list(rows(origin, root))
