"""The references to a name: its entry in each keyword file that lists it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location
from kwlsp.book.pages import DOCS_SUFFIX, PageKind, page_kind
from kwlsp.index.queries.keywords import ListingPage
from kwlsp.index.stages import KEYWORDS, Stage
from kwlsp.markdown.markup import counted
from kwlsp.resolve.names import in_code
from kwlsp.resolve.resolution import Resolution
from kwlsp.source.languages import language_of
from kwlsp.workspace.workspace import Workspace

MOST = 200  # An answer names no more keyword files than this.

_RANKED_PER_RESULT = 4
_EFFORT = 30_000  # characters
_EFFORT_PER_ORIGIN = 2_000  # Parsing even an empty origin costs as much as so many characters.


class References(NamedTuple):
    declarations: Sequence[Location]
    locations: Sequence[Location]
    note: str = ""  # It tells the user what was left out.
    uses: Sequence[Location] = ()  # in the source files


def of_name(
    workspace: Workspace,
    name: str,
    resolution: Resolution | None,
    page: str | None = None,
    most: int = MOST,
    effort: int = _EFFORT,
) -> References:
    """Return one entry of each keyword file that lists a name. Those that mean the same declaration come first.

    `effort` is how many characters of origins may be parsed, to see what they mean by the name.
    """
    queries = workspace.queries
    names = [name]
    if resolution and resolution.name != name:
        names.append(resolution.name)  # `nn.Linear` is also listed as `Linear`.
    in_editor = [page, *workspace.files.buffers] if page else workspace.files.buffers
    source_paths = {path: workspace.source_path(path) for path in in_editor if page_kind(path) is PageKind.KEYWORDS}
    pages, listings = list(source_paths), list(map(queries.listing, names))
    if resolution and resolution.declarations:
        declaring = [declaration.location.path for declaration in resolution.declarations]
        for source_path in dict.fromkeys(declaring):
            source_paths.update(dict.fromkeys(queries.keyword_files(source_path), source_path))
        most_ranked = _RANKED_PER_RESULT * max(most, MOST)
        for listing in listings:
            source_paths.update(_worth_ranking(listing, most_ranked, paths.parent(declaring[0])))
        pages = _rank_pages(workspace, resolution, source_paths, effort)
    pages += (page.path for listing in listings for page in listing)
    entries = list(islice(_entries(workspace, pages, names), most + 1))
    note = unfinished_note(workspace, KEYWORDS)
    if len(entries) > most:
        count = max(len(entries), *map(len, listings))
        note = f"{name} is listed in {counted(count, 'keyword file')}; these are the first {most:,}."
    declarations = resolution.locations if resolution and resolution.word_kind is None else []
    return References(declarations, entries[:most], note)


def unfinished_note(workspace: Workspace, stage: Stage) -> str:
    return "" if workspace.index.is_full(stage) else "The index is still being filled, so references may be missing."


def _worth_ranking(listing: list[ListingPage], most: int, folder: str) -> dict[str, str | None]:
    """Of the pages whose origin has the name, take the first `most`, and as many more whose source is in `folder`."""
    pages = [(page.path, page.source_path) for page in listing if not page.is_template_word]
    in_folder = [(path, source) for path, source in pages[most:] if source and paths.within(source, folder)]
    return dict(pages[:most] + in_folder[:most])


def _rank_pages(
    workspace: Workspace, resolution: Resolution, source_paths: dict[str, str | None], effort: int
) -> list[str]:
    """`source_paths` maps keyword files to their sources. `contributing/finer-rules.md` describes the order."""
    first = resolution.declarations[0]
    declaring = {declaration.location.path for declaration in resolution.declarations}
    with_own_meaning = workspace.queries.declaring(first.name, first.scope) | declaring
    family = _language_family(first.origin)
    likely = [
        path
        for path in dict.fromkeys(source_paths.values())
        if path and path not in with_own_meaning and _language_family(path) == family
    ]
    distance = cache(lambda folder: paths.distance(folder, first.location.path)[0])
    likely.sort(key=lambda path: distance(paths.parent(path)))
    means_same = _which_mean_same(workspace, resolution, likely, effort)
    order = sorted(declaring)
    order += (path for path in likely if means_same.get(path))
    order += (path for path in likely if path not in means_same)
    ranks: dict[str | None, int] = {path: rank for rank, path in enumerate(order)}
    return sorted(source_paths, key=lambda page: ranks.get(source_paths[page], len(ranks)))


def _which_mean_same(workspace: Workspace, resolution: Resolution, sources: list[str], effort: int) -> dict[str, bool]:
    """Parse as many of the sources as `effort` allows, and say of each whether the name resolves alike there."""
    # With very many pages, parsing a few origins would hardly change the order.
    if len(sources) * _EFFORT_PER_ORIGIN > 2 * effort:
        return {}
    means_same = {}
    for path in sources:
        cost = workspace.files.size(path) + _EFFORT_PER_ORIGIN
        if cost <= effort:
            effort -= cost
            origin = workspace.source_of(path)
            there = in_code(workspace, origin, resolution.declarations[0].name) if origin else None
            means_same[path] = there is not None and not set(there.locations).isdisjoint(resolution.locations)
    return means_same


def _language_family(source_path: str) -> str | None:
    language = language_of(source_path.removesuffix(DOCS_SUFFIX))
    return language.family if language else None


def _entries(workspace: Workspace, pages: Iterable[str], names: list[str]) -> Iterator[Location]:
    seen = set()
    for path in pages:
        if path in seen:
            continue
        seen.add(path)
        page = workspace.files.read(path)
        keywords = workspace.keywords(page) if page else None
        if page and keywords and (span := next(filter(None, map(keywords.find, names)), None)):
            yield page.locate(span)
