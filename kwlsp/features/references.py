"""References: the uses of a name and the keyword files that list it, or the links to a heading or a file."""

from collections.abc import Iterator
from itertools import islice

from kwlsp.base import paths
from kwlsp.base.text import TOP, Location
from kwlsp.book.pages import is_markdown
from kwlsp.features.backlinks import likely_links_to
from kwlsp.features.from_source import source_references
from kwlsp.features.headings import heading_at, heading_named, section_rows_to
from kwlsp.features.in_source import occurrences_of_local, source_word
from kwlsp.features.limits import beginning
from kwlsp.features.linking_pages import likely_pages
from kwlsp.features.name_references import References, of_name, unfinished_note
from kwlsp.features.uses.for_editor import LIMITS, search_note
from kwlsp.features.uses.limits import OnProgress
from kwlsp.features.uses.search import uses
from kwlsp.index.stages import KEYWORDS, LINKS
from kwlsp.markdown.document import Heading, Link
from kwlsp.markdown.markup import counted
from kwlsp.pages.links import linked_path
from kwlsp.resolve.cursor import Mention, Pointer, cursor, word_at
from kwlsp.resolve.destinations import destination
from kwlsp.resolve.lookup import resolve
from kwlsp.resolve.resolution import Resolution
from kwlsp.source.model import NOT_CODE
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MOST_LINKS = 2_000
_MOST_CHARACTERS = 2_000_000  # After reading so much, the search for links opens no further page.
_MOST_PER_PAGE = 200_000  # A page counts for no more than this, so one huge index does not end the search.


def references(workspace: Workspace, page: File, offset: int, report: OnProgress | None = None) -> References:
    """Anywhere but on a name, a heading or a link, the question is about the page itself."""
    workspace.index.settle()
    if offset <= len(beginning(page).string):
        page = beginning(page)
        at_cursor = cursor(workspace, page, offset)
    else:  # To know more than the word there, all of a huge page would have to be parsed.
        word = word_at(page.string, offset)
        at_cursor = Mention(word, word.of(page.string)) if word else None
    if isinstance(at_cursor, Link):
        return _of_link(workspace, page, at_cursor)
    is_entry = isinstance(at_cursor, Mention) and at_cursor.entry
    if not is_entry and (heading := heading_at(workspace.document(beginning(page)), offset)):
        return _of_place(workspace, page.locate(heading.span))
    if isinstance(at_cursor, Mention):
        resolution = resolve(workspace, page, at_cursor)
        return _with_uses(workspace, of_name(workspace, at_cursor.text, resolution, page.path), resolution, report)
    return _of_place(workspace, at_cursor.place if isinstance(at_cursor, Pointer) else Location(page.path))


def references_in_source(workspace: Workspace, file: File, offset: int, report: OnProgress | None = None) -> References:
    """The setting `source_navigation` gives the uses, and `source_files` the keyword files."""
    listed = source_references(workspace, file, offset)
    if workspace.settings.source_navigation:
        workspace.index.settle()
    word = source_word(workspace, file, offset)
    if word is None:
        return listed
    if local := occurrences_of_local(word):
        return listed._replace(declarations=local[:1], uses=local[1:])
    declarations = [each.location for each in word.resolution.declarations]
    return _with_uses(workspace, listed._replace(declarations=declarations), word.resolution, report)


def _with_uses(
    workspace: Workspace, listed: References, resolution: Resolution | None, report: OnProgress | None
) -> References:
    declarations = [each for each in resolution.declarations if each.kind not in NOT_CODE] if resolution else []
    if not declarations:
        return listed
    found = uses(workspace, declarations, LIMITS, report)
    about_uses = search_note(workspace, declarations[0].name, found)
    # While the index fills, the note on the keyword files already says so.
    notes = [listed.note] if listed.note == unfinished_note(workspace, KEYWORDS) != "" else [about_uses, listed.note]
    return listed._replace(uses=[use.location for use in found.certain], note=" ".join(filter(None, notes)))


def _of_link(workspace: Workspace, page: File, link: Link) -> References:
    path = linked_path(workspace.files, workspace.top, page.path, link.target)
    if path is None:
        return References([], [])
    on_disk = workspace.files.spelling(path)
    place = destination(workspace, page.path, link.target) if on_disk and workspace.files.is_file(on_disk) else None
    return _of_place(workspace, place or Location(path))


def _of_place(workspace: Workspace, place: Location) -> References:
    """Return the links to the heading there. For a page's title or any other place, return those to the file."""
    file = workspace.files.read(place.path) if is_markdown(place.path) else None
    file = beginning(file) if file else None
    heading = _section_heading(workspace, file, place) if file else None
    pages = likely_pages(workspace, place.path)
    declarations, locations = [], []
    if file and heading:
        declarations = [file.locate(heading.title)]
        locations = [page.locate(row.span) for page, row in section_rows_to(workspace, pages, file, heading)]
    note = unfinished_note(workspace, LINKS)
    characters = 0
    for done, path in enumerate(pages):
        if len(locations) >= _MOST_LINKS or characters > _MOST_CHARACTERS:
            unread = counted(len(pages) - done, "page")
            note = f"Only the first {counted(len(locations), 'link')}: {unread} may have more."
            break
        if page := workspace.files.read(path):
            characters += min(len(page.string), _MOST_PER_PAGE)
            if file and heading:
                links = _links_to_heading(workspace, page, file, heading)
            else:
                links = _links_to_file(workspace, page, place.path)
            locations += (page.locate(link.destination) for link in islice(links, _MOST_LINKS + 1))
    if len(locations) > _MOST_LINKS:
        note = f"These are the first {_MOST_LINKS:,} links to {paths.name(place.path)}; there are more."
    return References(declarations, locations[:_MOST_LINKS], note)


def _section_heading(workspace: Workspace, file: File, place: Location) -> Heading | None:
    """Return the heading at a place, unless the place stands for the whole page, as its title does."""
    document = workspace.document(file)
    heading = heading_at(document, file.offset(place.start.line, place.start.column))
    if heading is None or place.end == TOP:
        return None
    is_title = heading.level == 1 and heading is document.headings[0]
    return None if is_title else heading


def _links_to_heading(workspace: Workspace, page: File, file: File, heading: Heading) -> Iterator[Link]:
    for link, fragment in likely_links_to(workspace, page, file.path, anchored=True):
        if heading_named(workspace, file, fragment) == heading:
            yield link


def _links_to_file(workspace: Workspace, page: File, path: str) -> Iterator[Link]:
    for link, _ in likely_links_to(workspace, page, path, anchored=False):
        if page.path != path or not link.target.startswith("#"):
            yield link
