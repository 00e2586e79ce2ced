"""Resolves whatever a page has at a place: an entry of any index, a word in a code span or a copy, or a link."""

from collections.abc import Iterator
from itertools import islice

from kwlsp.book.keywords import Entry
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.markdown.document import Link
from kwlsp.pages.origin import Origin
from kwlsp.resolve import names
from kwlsp.resolve.cursor import Mention, Pointer
from kwlsp.resolve.destinations import destination, named_file
from kwlsp.resolve.qualified import qualified
from kwlsp.resolve.resolution import Resolution, ResolutionRule, WordKind
from kwlsp.source.model import Use
from kwlsp.vfs.files import File
from kwlsp.workspace.names import best_entry, declarations_of
from kwlsp.workspace.workspace import Workspace

_MAX_ORIGINS = 20  # An entry of a folder or global index is looked up in at most this many files.


def resolve(workspace: Workspace, page: File, reference: Mention | Link | Pointer) -> Resolution | None:
    """What the thing that `cursor` found on a page refers to."""
    if isinstance(reference, Pointer):
        return Resolution(reference.span.of(page.string), ResolutionRule.LINKED, [reference.place])
    if isinstance(reference, Link):
        location = destination(workspace, page.path, reference.target)
        return Resolution(reference.target, ResolutionRule.LINKED, [location]) if location else None
    if reference.entry is None:
        return _of_word(workspace, page, reference)
    return _of_entry(workspace, page, reference.entry)


def on_page(workspace: Workspace, page: File, name: str) -> Resolution | None:
    """Resolve a name as if the page listed it. It need not be listed, since generators cut their lists short."""
    if entry := entry_named(workspace, page, name):
        return _of_entry(workspace, page, entry)
    origin = workspace.origin(page.path)
    if origin is None:
        return None
    return names.in_code(workspace, origin, name) or names.in_origin(workspace, origin, name)


def anywhere(workspace: Workspace, written: str, near: str | None = None) -> Resolution | None:
    """Resolve a name that has no origin to be looked up in: to its best declarations, else to its best entry."""
    if declarations := qualified(workspace, written).declarations or declarations_of(workspace, written, near):
        locations = [declaration.location for declaration in declarations]
        return Resolution(declarations[0].name, ResolutionRule.USED, locations, declarations)
    listed = best_entry(workspace, written)
    page = workspace.files.read(listed.path) if listed else None
    entry = entry_named(workspace, page, written) if page else None
    if not (listed and page and entry):
        return None
    resolution = names.of_entry(workspace, page, entry)
    if resolution.word_kind is None:
        return resolution
    return resolution._replace(rule=ResolutionRule.LISTED, locations=[listed])


def entry_named(workspace: Workspace, page: File, name: str) -> Entry | None:
    keywords = workspace.keywords(page)
    return next((entry for entry in keywords.entries if entry.name == name), None) if keywords else None


def _of_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    if page_kind(page.path) is PageKind.KEYWORDS:
        return names.of_entry(workspace, page, entry)
    return _of_index_entry(workspace, page, entry)


def _of_word(workspace: Workspace, page: File, word: Mention) -> Resolution | None:
    """A word in a code span or an embedded copy is looked up in the page's origin first."""
    written = word.qualifier + word.text
    origin = workspace.origin(page.path)
    if origin is None:
        return anywhere(workspace, written, page.path)
    if use := _copied_use(workspace, page, origin, word):
        return names.at_use(workspace, origin, use)
    if resolution := names.in_code(workspace, origin, written):
        return resolution
    occurrence = names.in_origin(workspace, origin, written)
    if occurrence and word.in_copy:
        return occurrence
    # A word of the origin's code, such as a local, must not lead to another file's declaration of the same name.
    if occurrence and occurrence.word_kind not in (WordKind.COMMENT, WordKind.STRING, WordKind.TEXT):
        return _at_its_entry(workspace, page, occurrence) or occurrence
    return anywhere(workspace, written, page.path) or occurrence


def _at_its_entry(workspace: Workspace, page: File, occurrence: Resolution) -> Resolution | None:
    """Lead to the word's entry in a keyword file of the page's own source, if one lists it."""
    own_pages = workspace.queries.keyword_files(workspace.source_path(page.path) or "")
    listed = best_entry(workspace, occurrence.name, own_pages)
    return occurrence._replace(rule=ResolutionRule.LISTED, locations=[listed]) if listed else None


def _copied_use(workspace: Workspace, page: File, origin: Origin, word: Mention) -> Use | None:
    """The occurrence in the origin that a word of the embedded copy is a copy of, unless the copy is out of date."""
    copy = workspace.copy(page) if word.in_copy else None
    if not copy or not origin.source:
        return None
    span = word.span.moved(-copy.content.start)
    is_current = span.end <= len(origin.string) and page.string.startswith(
        origin.string[: span.end], copy.content.start
    )
    return origin.source.use_at(span) if is_current else None


def _of_index_entry(workspace: Workspace, page: File, entry: Entry) -> Resolution:
    """An entry of `sub.md` or `keywords.md` is looked up in the files that it names."""
    origins = list(islice(_origins(workspace, page, entry), _MAX_ORIGINS))
    if not origins:
        return anywhere(workspace, entry.name, page.path) or names.own_link(workspace, page, entry)
    spelt = {origin: names.as_spelt(workspace, origin, workspace.keywords(page), entry.name) for origin in origins}
    if resolutions := list(filter(None, (names.in_code(workspace, origin, name) for origin, name in spelt.items()))):
        best_rule = min(resolution.rule for resolution in resolutions)
        best = [resolution for resolution in resolutions if resolution.rule is best_rule]
        locations = dict.fromkeys(location for resolution in best for location in resolution.locations)
        return best[0]._replace(locations=list(locations))
    occurrences = (names.in_origin(workspace, origin, name) for origin, name in spelt.items())
    return next(filter(None, occurrences), None) or names.own_link(workspace, page, entry)


def _origins(workspace: Workspace, page: File, entry: Entry) -> Iterator[Origin]:
    """The origins of the files that an entry links to, else of those that it names in code spans."""
    destinations = (destination(workspace, page.path, target) for target in names.targets_of(workspace, page, entry))
    files = [location.path for location in islice(destinations, _MAX_ORIGINS) if location]
    if not files:
        spans = workspace.document_near(page, entry.extent).code_spans
        quoted = [span.of(page.string) for span in spans if entry.span.end < span.start < entry.extent.end]
        files += filter(None, (named_file(workspace, page.path, text) for text in quoted[:_MAX_ORIGINS]))
    for path in dict.fromkeys(files):
        origin = workspace.origin(path) if workspace.chain(path) else workspace.source_of(path)
        if origin and path != page.path:
            yield origin
