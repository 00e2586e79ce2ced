"""References: the keyword files that list a name, and the links to a heading or a page."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import TOP, Location
from kwlsp.book.pages import DOCS_SUFFIX, PageKind, page_kind
from kwlsp.features.backlinks import heading_at, heading_named, likely_links_to, likely_pages, rows_to
from kwlsp.features.definition import resolve
from kwlsp.features.limits import beginning
from kwlsp.index.stages import KEYWORDS, LINKS, Stage
from kwlsp.markdown.document import Heading, Link
from kwlsp.markdown.markup import counted
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import is_markdown
from kwlsp.resolve import names
from kwlsp.resolve.cursor import Name, Pointer, cursor, word_at
from kwlsp.resolve.destinations import destination
from kwlsp.resolve.names import Resolution
from kwlsp.source.languages import language_of
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

MOST = 200  # keyword files for one name

_MOST_LINKS = 2_000
_MOST_PARSED = 2_000_000  # characters of pages, after which no further page is read for its links
_RANKED = 4  # times as many keyword files as are returned
_EFFORT = 30_000
_PER_ORIGIN = 2_000  # what even an empty one counts for


class References(NamedTuple):
    declarations: Sequence[Location]
    locations: Sequence[Location]
    note: str = ""  # what is left out, if anything


def references(workspace: Workspace, page: File, offset: int) -> References:
    """Anywhere but on a name, a heading or a link, it is the page that is asked about."""
    workspace.index.settle()
    if offset <= len(beginning(page).string):
        page = beginning(page)
        found = cursor(workspace, page, offset)
    else:  # to know more than the word there, all of a huge page would have to be parsed
        word = word_at(page.string, offset)
        found = Name(word, word.of(page.string)) if word else None
    is_entry = isinstance(found, Name) and found.entry
    heading = None if is_entry or isinstance(found, Link) else heading_at(workspace.document(beginning(page)), offset)
    if heading:
        return _of_place(workspace, page.locate(heading.span))
    if isinstance(found, Name):
        return of_name(workspace, found.text, resolve(workspace, page, found), page.path)
    if isinstance(found, Pointer):
        return _of_place(workspace, found.place)
    if found is None:
        return _of_place(workspace, Location(page.path))
    written = link_path(workspace.root, page.path, found.target)
    if written is None:
        return References([], [])
    there = workspace.files.spelling(written)
    place = destination(workspace, page.path, found.target) if there and workspace.files.is_file(there) else None
    return _of_place(workspace, place or Location(written))


def of_name(
    workspace: Workspace,
    name: str,
    resolution: Resolution | None,
    page: str | None = None,
    most: int = MOST,
    effort: int = _EFFORT,
) -> References:
    """One entry of each keyword file that lists a name, those that mean the same declaration first.

    `effort` is how many characters of origins may be parsed, to see what they mean by the name.
    """
    names = list(
        dict.fromkeys([name, *([resolution.name] if resolution else [])])
    )  # `nn.Linear` is also listed as `Linear`
    opened = [*filter(None, [page]), *workspace.files.buffers]
    source_paths = {path: workspace.source_path(path) for path in opened if page_kind(path) is PageKind.KEYWORDS}
    pages = list(source_paths)
    if resolution and resolution.declarations:
        own = dict.fromkeys(each.location.path for each in resolution.declarations)
        source_paths.update(
            (path, source_path) for source_path in own for path in workspace.queries.keyword_files(source_path)
        )
        for each in names:
            source_paths.update(
                workspace.queries.listed_for(each, _RANKED * max(most, MOST), paths.parent(next(iter(own))))
            )
        pages = _ranked(workspace, resolution, source_paths, effort)
    found = list(islice(_entries(workspace, chain(pages, *map(workspace.queries.listing, names)), names), most + 1))
    note = _unfinished(workspace, KEYWORDS)
    if len(found) > most:
        count = max(len(found), *map(workspace.queries.listed, names))
        note = f"{name} is listed in {counted(count, 'keyword file')}; these are the first {most:,}."
    return References(resolution.locations if resolution and resolution.word is None else [], found[:most], note)


def _ranked(
    workspace: Workspace, resolution: Resolution, source_paths: dict[str, str | None], effort: int
) -> list[str]:
    """Keyword files, each with its source. Of those that may mean the declaration, the nearest come first."""
    first = resolution.declarations[0]
    own = {each.location.path for each in resolution.declarations}
    rivals, family = workspace.queries.declaring(first.name, first.scope) | own, _family(first.origin)
    likely = [it for it in dict.fromkeys(source_paths.values()) if it and it not in rivals and _family(it) == family]
    distance = cache(lambda folder: paths.distance(folder, first.location.path)[0])
    likely.sort(key=lambda source_path: distance(paths.parent(source_path)))
    same: dict[str, bool] = {}
    # Among a great many, to be sure of a few says little.
    for source_path in likely if len(likely) * _PER_ORIGIN <= 2 * effort else ():
        if (cost := workspace.files.size(source_path) + _PER_ORIGIN) <= effort:
            effort -= cost
            origin = workspace.source_of(source_path)
            there = names.in_code(workspace, origin, first.name) if origin else None
            same[source_path] = there is not None and not set(there.locations).isdisjoint(resolution.locations)
    order = [
        *sorted(own),
        *filter(same.get, likely),
        *(source_path for source_path in likely if source_path not in same),
    ]
    ranks: dict[str | None, int] = {source_path: rank for rank, source_path in enumerate(order)}
    return sorted(source_paths, key=lambda page: ranks.get(source_paths[page], len(ranks)))


def _family(source_path: str) -> str | None:
    language = language_of(source_path.removesuffix(DOCS_SUFFIX))
    return language.family if language else None


def _entries(workspace: Workspace, pages: Iterator[str], names: list[str]) -> Iterator[Location]:
    seen = set()
    for path in pages:
        page = workspace.files.read(path) if path not in seen else None
        keywords = workspace.keywords(page) if page else None
        seen.add(path)
        if page and keywords and (span := next(filter(None, map(keywords.find, names)), None)):
            yield page.locate(span)


def _of_place(workspace: Workspace, place: Location) -> References:
    """The links to a heading; for a page's title or any other place, those to the file."""
    file = workspace.files.read(place.path) if is_markdown(place.path) else None
    file = file and beginning(file)
    document = workspace.document(file) if file else None
    heading = heading_at(document, file.offset(*place.start[:2])) if file and document else None
    if document and heading and (place.end == TOP or (heading.level == 1 and heading is document.headings[0])):
        heading = None
    pages = likely_pages(workspace, place.path)
    found = (
        [page.locate(row.span) for page, row in rows_to(workspace, pages, file, heading)] if file and heading else []
    )
    note, parsed = _unfinished(workspace, LINKS), 0
    for done, path in enumerate(pages):
        if len(found) >= _MOST_LINKS or parsed > _MOST_PARSED:
            note = f"Only the first {counted(len(found), 'link')}: {counted(len(pages) - done, 'page')} may have more."
            break
        if page := workspace.files.read(path):
            parsed += min(len(page.string), _MOST_PARSED // 10)
            found += islice(_links(workspace, page, place.path, file, heading), _MOST_LINKS + 1)
    if len(found) > _MOST_LINKS:
        note = f"These are the first {_MOST_LINKS:,} links to {paths.name(place.path)}; there are more."
    declared = file.locate(heading.title) if file and heading else None
    return References([declared] if declared else [], found[:_MOST_LINKS], note)


def _links(
    workspace: Workspace, page: File, path: str, file: File | None, heading: Heading | None
) -> Iterator[Location]:
    for each in likely_links_to(workspace, page, path, anchored=bool(heading)):
        if file and heading:
            if heading_named(workspace, file, each.fragment) == heading:
                yield page.locate(each.link.destination)
        elif page.path != path or not each.link.target.startswith("#"):
            yield page.locate(each.link.destination)


def _unfinished(workspace: Workspace, stage: Stage) -> str:
    return "" if workspace.index.is_full(stage) else "The index is still being filled, so references may be missing."
