"""Document highlight: the same name, or the same destination, elsewhere on the page."""

from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, whole_words
from kwlsp.features.backlinks import links_to
from kwlsp.features.headings import heading_at, heading_named
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.document import Heading, Link
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import link_path
from kwlsp.resolve.cursor import Mention, cursor
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class Highlight(NamedTuple):
    location: Location
    is_heading: bool = False  # The other highlights are then the links to it.


def highlights(workspace: Workspace, page: File, offset: int) -> list[Highlight]:
    page = beginning(page)
    if offset > len(page.string):
        return []
    at_cursor = cursor(workspace, page, offset)
    if isinstance(at_cursor, Mention):
        occurrences = islice(whole_words(page.string, at_cursor.span.of(page.string)), MOST_ITEMS - 1)
        return [Highlight(page.locate(span)) for span in sorted({at_cursor.span, *occurrences})]
    if isinstance(at_cursor, Link):
        return _of_link(workspace, page, at_cursor)
    heading = heading_at(workspace.document(page), offset)
    return _of_heading(workspace, page, heading) if heading else []


def _of_link(workspace: Workspace, page: File, link: Link) -> list[Highlight]:
    path, parts = link_path(workspace.top, page.path, link.target), split_target(link.target)
    if path is None or parts is None:
        same = [other for other in workspace.document(page).links if other.target == link.target]
        return _destinations(page, same)
    _, fragment = parts
    if path == page.path and (heading := heading_named(workspace, page, fragment)):
        return _of_heading(workspace, page, heading)
    same = [backlink.link for backlink in links_to(workspace, page, path) if backlink.fragment == fragment]
    return _destinations(page, same)


def _of_heading(workspace: Workspace, page: File, heading: Heading) -> list[Highlight]:
    backlinks = links_to(workspace, page, page.path, anchored=True)
    links = [link for link, fragment in backlinks if heading_named(workspace, page, fragment) == heading]
    return [Highlight(page.locate(heading.title), is_heading=True), *_destinations(page, links)]


def _destinations(page: File, links: list[Link]) -> list[Highlight]:
    return [Highlight(page.locate(link.destination)) for link in links[: MOST_ITEMS - 1]]
