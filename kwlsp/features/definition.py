"""Go to definition."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span
from kwlsp.book.keywords import Entry
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.symbols import best_entry, declarations_of
from kwlsp.pages.reader import Origin
from kwlsp.resolve import names
from kwlsp.resolve.cursor import Name, Pointer, cursor
from kwlsp.resolve.destinations import destination, named_file
from kwlsp.resolve.names import Resolution, Rule, Word
from kwlsp.source.model import Use
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MOST_ORIGINS = 20  # that one entry of a folder or global index is looked up in


class Definition(NamedTuple):
    source: Location  # what was asked about
    locations: Sequence[Location]


def definition(workspace: Workspace, path: str, offset: int) -> Definition | None:
    page = workspace.files.read(path)
    found = cursor(workspace, page, offset) if page else None
    if not page or not found:
        return None
    locations: Sequence[Location | None]
    if isinstance(found, Name):
        resolution = resolve(workspace, page, found)
        locations = resolution.locations if resolution else []
    elif isinstance(found, Pointer):
        locations = [found.place]
    else:
        locations = [destination(workspace, path, found.target)]
    real = [each for each in locations if each and workspace.files.is_file(each.path)]
    return Definition(page.locate(found.span), real) if real else None


def resolve(workspace: Workspace, page: File, name: Name) -> Resolution | None:
    """What a name means where it stands, on any page."""
    if name.entry and page_kind(page.path) is PageKind.KEYWORDS:
        return names.of_entry(workspace, page, name.entry)
    if name.entry:
        return _of_index_entry(workspace, page, name.entry)
    origin = workspace.origin(page.path)
    occurs = None
    if origin:
        use = _use(workspace, page, origin, name)
        written = name.qualifier + name.text
        if found := names.in_code(workspace, origin, written, use):
            return found
        occurs = names.in_origin(workspace, origin, written)
        # The origin's own local is not another file's function of that name.
        if occurs and (name.in_copy or occurs.word not in (Word.COMMENT, Word.STRING, Word.TEXT)):
            return occurs if name.in_copy else _listed(workspace, page, occurs) or occurs
    return anywhere(workspace, name.qualifier + name.text, page.path) or occurs


def on_page(workspace: Workspace, page: File, name: str) -> Resolution | None:
    """A name as a page lists it, or would: lists are cut short."""
    if entry := entry_named(workspace, page, name):
        return resolve(workspace, page, Name(entry.span, name, entry))
    origin = workspace.origin(page.path)
    return (names.in_code(workspace, origin, name) or names.in_origin(workspace, origin, name)) if origin else None


def anywhere(workspace: Workspace, written: str, near: str | None = None) -> Resolution | None:
    """A name that has no origin to be looked up in: its best declarations, else its best entry."""
    if found := declarations_of(workspace, written, near):
        return Resolution(found[0].name, Rule.USED, [each.location for each in found], found)
    listed = best_entry(workspace, written)
    page = workspace.files.read(listed.path) if listed else None
    entry = entry_named(workspace, page, written) if page else None
    if not (listed and page and entry):
        return None
    found_there = names.of_entry(workspace, page, entry)
    if found_there.word is None:
        return found_there
    return found_there._replace(rule=Rule.LISTED, locations=[listed])


def entry_named(workspace: Workspace, page: File, name: str) -> Entry | None:
    keywords = workspace.keywords(page)
    return next((entry for entry in keywords.entries if entry.name == name), None) if keywords else None


def _listed(workspace: Workspace, page: File, occurs: Resolution) -> Resolution | None:
    listed = best_entry(workspace, occurs.name, workspace.queries.keyword_files(workspace.source_path(page.path) or ""))
    return occurs._replace(rule=Rule.LISTED, locations=[listed]) if listed else None


def _use(workspace: Workspace, page: File, origin: Origin, name: Name) -> Use | None:
    """The occurrence in the origin that a word of the embedded copy is a copy of."""
    copy = workspace.copy(page) if name.in_copy else None
    if not copy or not origin.source:
        return None
    span = Span(name.span.start - copy.content.start, name.span.end - copy.content.start)
    same = page.string.startswith(origin.string[: span.end], copy.content.start) and span.end <= len(origin.string)
    return origin.source.use_at(span) if same else None


def _of_index_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """An entry of `sub.md` or `keywords.md` is looked up in the files that it names."""
    origins = list(islice(_origins(workspace, page, entry), _MOST_ORIGINS))
    found = [each for origin in origins if (each := names.in_code(workspace, origin, entry.name))]
    if found:
        best = [each for each in found if each.rule is min(each.rule for each in found)]
        locations = list(dict.fromkeys(location for each in best for location in each.locations))
        return best[0]._replace(locations=locations)
    occurs = next(filter(None, (names.in_origin(workspace, origin, entry.name) for origin in origins)), None)
    if not origins:
        occurs = anywhere(workspace, entry.name, page.path)
    return occurs or names.own_link(workspace, page, entry)


def _origins(workspace: Workspace, page: File, entry: Entry) -> Iterator[Origin]:
    linked = (destination(workspace, page.path, target) for target in names.targets_of(workspace, page, entry))
    files = [each.path for each in islice(linked, _MOST_ORIGINS) if each]
    if not files:
        spans = workspace.document_near(page, entry.extent).code_spans
        quoted = [span.of(page.string) for span in spans if entry.span.end < span.start < entry.extent.end]
        files += filter(None, (named_file(workspace, page.path, text) for text in quoted[:_MOST_ORIGINS]))
    for path in dict.fromkeys(files):
        origin = workspace.origin(path) if workspace.chain(path) else workspace.source_of(path)
        if origin and path != page.path:
            yield origin
