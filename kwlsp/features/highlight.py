"""Document highlight: the same name, or the same destination, elsewhere on the page."""

from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Location, Span, whole_words
from kwlsp.features.backlinks import heading_at, heading_named, links_to
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.document import Link
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import link_path
from kwlsp.resolve.cursor import Name, cursor
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class Highlight(NamedTuple):
    location: Location
    is_heading: bool = False  # that the others link to


def highlights(workspace: Workspace, page: File, offset: int) -> list[Highlight]:
    page = beginning(page)
    if offset > len(page.string):
        return []
    found, document = cursor(workspace, page, offset), workspace.document(page)
    if isinstance(found, Name):
        spans = {found.span, *islice(whole_words(page.string, found.span.of(page.string)), MOST_ITEMS - 1)}
        return [Highlight(page.locate(span)) for span in sorted(spans)]
    heading, same = heading_at(document, offset), list[Span]()
    if isinstance(found, Link):
        path, parts = link_path(workspace.root, page.path, found.target), split_target(found.target)
        heading = heading_named(workspace, page, parts[1]) if parts and path == page.path else None
        if path and parts:
            same = [each.link.destination for each in links_to(workspace, page, path) if each.fragment == parts[1]]
        else:
            same = [link.destination for link in document.links if link.target == found.target]
    if heading:
        inward = links_to(workspace, page, page.path, anchored=True)
        same = [each.link.destination for each in inward if heading_named(workspace, page, each.fragment) == heading]
    first = [Highlight(page.locate(heading.title), is_heading=True)] if heading else []
    return first + [Highlight(page.locate(span)) for span in same[: MOST_ITEMS - 1]]
