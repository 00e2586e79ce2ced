"""Workspace symbol search: one result for each declared thing, and one for each name that nothing declares."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, normalize
from kwlsp.book.keywords import usual_entry
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.queries import Placed
from kwlsp.index.stages import DECLARATIONS, NESTED, WORD, rows
from kwlsp.index.store import Row
from kwlsp.index.symbol_table import SymbolTable, Tier
from kwlsp.pages.reader import Origin
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import Declared, container, from_index
from kwlsp.workspace.workspace import Workspace

_SEPARATOR = re.compile(r"(::|[./#])")
_MOST_QUALIFIERS = 20
_FEW = 1_500
_MOST_CHOICES = 20
_AT_ONCE = 32  # names in one query
_MOST_LISTS = 20  # tried for a name's best entry; only the files that changed since indexing fail


class Symbol(NamedTuple):
    name: str
    kind: str  # a declaration's `Kind`, or "word"
    container: str
    location: Location
    label: str  # the name, qualified as the query is: VS Code drops a result that lacks the query's letters
    rank: tuple[int, int]


class _Query(NamedTuple):
    name: str
    qualifiers: tuple[str, ...] = ()
    separators: tuple[str, ...] = ()  # as typed after each qualifier; none for a second word


def symbols(workspace: Workspace, query: str) -> list[Symbol]:
    queries = _readings(" ".join(normalize(query).split()))
    with workspace.index.snapshot(DECLARATIONS):
        search = _Search(workspace)
        for typo in (False, True):
            merged = heapq.merge(*(search.results(each, typo) for each in queries), key=lambda symbol: symbol.rank)
            if found := list(islice(_once(merged), workspace.settings.max_symbols)):
                return found
    return []


def declarations_of(workspace: Workspace, written: str, near: str | None = None) -> list[Declared]:
    """The best things of exactly this name, which may be qualified. Of equals, those nearest to `near` are first."""
    search, query = _Search(workspace), _readings(written)[0]
    book = workspace.book_of(paths.parent(near)) if near else None
    mirrored = paths.join(paths.parent(book), paths.relative(near, book)) if near and book else near or workspace.root
    for grade in range(NESTED):
        if found := [from_index(each) for each, _ in search.things(query, [query.name], grade, 200)]:
            return sorted(found, key=lambda each: paths.distance(each.origin, mirrored)[0])[:_MOST_CHOICES]
    return []


def best_entry(workspace: Workspace, name: str, first: Iterable[str] = ()) -> Location | None:
    """Where a name is listed: in one of `first`, else for an origin that has it, else anywhere."""
    buffers, listing = workspace.files.buffers, islice(workspace.queries.listing(name), _MOST_LISTS)
    entries = chain(
        (_entry(workspace, path, name) for path in first),
        (_entry(workspace, path, name, listed=path not in buffers) for path in listing),
        (_entry(workspace, path, name) for path in list(buffers)),
    )
    return next(filter(None, entries), None)


def _entry(workspace: Workspace, path: str, name: str, listed: bool = False) -> Location | None:
    """A page that the index has `listed` for the name is parsed only if its entry is not in the usual form."""
    page = workspace.files.read(path) if page_kind(path) is PageKind.KEYWORDS else None
    if not page:
        return None
    span = usual_entry(page.string, name) if listed else None
    if not span and (keywords := workspace.keywords(page)):
        span = keywords.find(name)
    return page.locate(span) if span else None


class _Search:
    """The index, with the unsaved buffers laid over it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._edited: list[str] = []
        self._unsaved: defaultdict[tuple[str, int], list[Placed]] = defaultdict(list)
        for path, buffer in workspace.files.buffers.items():
            if paths.within(path, workspace.top) and not workspace.excluded(path):
                self._overlay(buffer)

    def results(self, query: _Query, typo: bool) -> Iterator[Symbol]:
        qualifiers = [part for part in query.qualifiers if part.isascii()][:_MOST_QUALIFIERS]
        allowed = self.workspace.queries.names_in(qualifiers) if qualifiers else None
        symbol_tables = [self._symbol_table(query.name, None if typo else allowed)]
        if self._unsaved:
            symbol_tables.append(SymbolTable.of(sorted(self._unsaved, key=lambda pair: pair[::-1])))
        matches = [
            symbol_table.typos(query.name) if typo else symbol_table.matches(query.name)
            for symbol_table in symbol_tables
        ]
        seen: set[tuple[str, int]] = set()

        def wanted(tier: Tier, grade: int, name: str) -> bool:
            if (name, grade) in seen:
                return False
            seen.add((name, grade))
            if grade >= WORD:
                # A word has no scope. Its page's path is worth a look only if the word is the one asked for.
                return tier is Tier.EXACT or not query.qualifiers
            return allowed is None or name in allowed or (name, grade) in self._unsaved

        for (tier, grade), group in groupby(heapq.merge(*matches, key=itemgetter(0, 1)), itemgetter(0, 1)):
            names = (match[2] for match in group if wanted(*match))
            # Exact matches have an order of their own, which a merge must keep.
            rank = tier, grade if tier else grade >= WORD
            yield from self._words(query, names, rank) if grade >= WORD else self._declared(query, names, grade, rank)

    def things(self, query: _Query, names: list[str], grade: int, most: int) -> Iterator[tuple[Placed, list[str]]]:
        """Each with the segments that the qualifiers matched."""
        most *= 5 if query.qualifiers else 1
        stored = self.workspace.queries.things(names, grade, self._like(query), self._edited, most)
        for name, placed in zip(names, stored, strict=True):
            yield from self._fitting(query, placed, self._unsaved.get((name, grade), []))

    def _fitting(self, query: _Query, placed: list[Placed], unsaved: list[Placed]) -> list[tuple[Placed, list[str]]]:
        if unsaved:
            ordered = sorted(placed + unsaved, key=lambda each: each.row, reverse=True)
            placed = list({each.row[:5]: each for each in ordered}.values())[::-1]
        if not query.qualifiers:
            return [(each, []) for each in placed]
        found: list[tuple[int, Placed, list[str]]] = []
        for each in placed:
            own = _SEPARATOR.split(container(each.origin, each.scope, self.workspace.root))[::2]
            segments = [*self.workspace.relative(each.origin).split("/"), *each.scope]
            # A match in the thing's own qualified name beats one in its path, and a whole segment beats its start.
            tries = (_matched(query, parts, whole) for whole in (True, False) for parts in (own, segments))
            found += islice(((fit, each, matched) for fit, matched in enumerate(tries) if matched), 1)
        return [(each, matched) for _, each, matched in sorted(found, key=lambda triple: triple[0])]

    def _symbol_table(self, name: str, allowed: set[str] | None) -> SymbolTable:
        """Where a qualifier leaves few names that can match, ranking those beats sifting all."""
        few = allowed
        for letter in {letter for letter in name.lower() if letter.isalnum()}:
            few = few and {each for each in few if letter in each.lower()}
        queries = self.workspace.queries
        return queries.symbol_table() if few is None or len(few) > _FEW else queries.symbol_table_of(list(few), name)

    def _declared(self, query: _Query, names: Iterator[str], grade: int, rank: tuple[int, int]) -> Iterator[Symbol]:
        root, most = self.workspace.root, self.workspace.settings.max_symbols
        while some := list(islice(names, _AT_ONCE)):
            for it, by in self.things(query, some, grade, most):
                name, around = it.row.name, container(it.origin, it.scope, root)
                yield Symbol(name, it.row.kind, around, it.location, _label(query, by, name), rank)

    def _words(self, query: _Query, names: Iterator[str], rank: tuple[int, int]) -> Iterator[Symbol]:
        workspace, buffers = self.workspace, self.workspace.files.buffers
        while some := list(islice(names, _AT_ONCE)):
            pages = workspace.queries.first_listing(some)
            for name in some:
                page = pages.get(name, "")
                segments = workspace.relative(page).split("/") if page and query.qualifiers else []
                if (matched := _matched(query, segments, whole=False)) or not query.qualifiers:
                    entry = _entry(workspace, page, name, listed=page not in buffers) or best_entry(workspace, name)
                    if entry:
                        yield Symbol(name, "word", "", entry, _label(query, matched, name), rank)

    def _like(self, query: _Query) -> str:
        if not query.qualifiers:
            return ""
        top = "_" * len(self.workspace.top.rstrip("/"))
        return "".join([top, *(f"%/{part}" for part in query.qualifiers if part.isascii()), "%"])

    def _overlay(self, buffer: File) -> None:
        workspace = self.workspace
        if page_kind(buffer.path) is PageKind.KEYWORDS:
            keywords = workspace.keywords(buffer)
            names = keywords.names if keywords else []
            new = workspace.remember(("new", buffer.fingerprint), lambda: workspace.queries.unknown(names), len(names))
            self._unsaved.update({(name, WORD): [] for name in new})
        elif workspace.queries.indexed(buffer.path) and (origin := workspace.source_of(buffer.path)):
            self._edited.append(buffer.path)
            for row in buffer.parsed(_rows, origin, workspace.root):
                self._unsaved[row.name, row.grade].append(Placed(row, buffer.path, origin.path))


def _rows(_: File, origin: Origin, root: str) -> list[Row]:
    return list(rows(origin, root))


def _readings(query: str) -> list[_Query]:
    """The ways to read a query: `nn.Linear` is qualified, but `shape.h` is a name, and either word may be the name."""
    words = query.split()
    if len(words) > 1:
        first, last = _readings(words[0])[0], _readings(words[-1])[0]
        return [
            first._replace(qualifiers=(*_parts(words[1:]), *first.qualifiers), separators=()),
            last._replace(qualifiers=(*_parts(words[:-1]), *last.qualifiers), separators=()),
            _Query(query),
        ]
    *before, name = _SEPARATOR.split(query)
    pairs = [(part.lower(), separator) for part, separator in zip(before[::2], before[1::2], strict=True) if part]
    qualified = _Query(name, tuple(part for part, _ in pairs), tuple(separator for _, separator in pairs))
    return [qualified, _Query(query)] if before and (name or pairs) else [_Query(query)]


def _parts(words: list[str]) -> list[str]:
    return [part.lower() for word in words for part in _SEPARATOR.split(word)[::2] if part]


def _matched(query: _Query, segments: Sequence[str], whole: bool) -> list[str]:
    """The segments that the qualifiers are, or start, in order and with gaps. Empty unless all match."""
    remaining = iter(segments)
    matched = []
    for part in query.qualifiers:
        fits = (each for each in remaining if (each.lower() == part if whole else each.lower().startswith(part)))
        if (segment := next(fits, None)) is None:
            return []
        matched.append(segment)
    return matched


def _label(query: _Query, matched: list[str], name: str) -> str:
    if not matched:
        return name
    return "".join(segment + separator for segment, separator in zip(matched, query.separators, strict=False)) + name


def _once(found: Iterator[Symbol]) -> Iterator[Symbol]:
    seen: set[object] = set()
    for symbol in found:
        if (key := (symbol.name, symbol.location)) not in seen:
            seen.add(key)
            yield symbol
