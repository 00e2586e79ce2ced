"""Hover: what a name, a link or a title stands for."""

from typing import NamedTuple

from kwlsp.base.text import Location
from kwlsp.features.hover.declarations import declaration_blocks, declaration_links
from kwlsp.features.hover.files import describe_file
from kwlsp.features.hover.parts import joined, place_link
from kwlsp.features.hover.titles import entries_blocks
from kwlsp.features.hover.words import word_blocks
from kwlsp.index.stages import KEYWORDS
from kwlsp.markdown.markup import MARKDOWN, Style, counted
from kwlsp.pages.links import link_path
from kwlsp.resolve.cursor import Mention, Pointer, cursor
from kwlsp.resolve.destinations import destination
from kwlsp.resolve.lookup import resolve
from kwlsp.resolve.resolution import Resolution
from kwlsp.workspace.workspace import Workspace


class Hover(NamedTuple):
    source: Location
    text: str


def hover(workspace: Workspace, path: str, offset: int, style: Style = MARKDOWN) -> Hover | None:
    page = workspace.files.read(path)
    found = cursor(workspace, page, offset) if page else None
    if not page or not found:
        return None
    if isinstance(found, Mention):
        resolution = resolve(workspace, page, found)
        text = describe(workspace, resolution, path, style) if resolution else ""
    elif isinstance(found, Pointer):
        text = joined([describe_file(workspace, found.place, style), *entries_blocks(workspace, page, found, style)])
    else:
        written = link_path(workspace.top, path, found.target)
        place = destination(workspace, path, found.target) or (Location(written) if written else None)
        text = describe_file(workspace, place, style) if place else ""
    return Hover(page.locate(found.span), text) if text else None


def describe(workspace: Workspace, resolution: Resolution, page: str | None, style: Style) -> str:
    """`page` is where the name stands. The links are at the top, since an editor hides the end of a long hover."""
    if resolution.declarations:
        facts, *after = declaration_blocks(workspace, resolution.declarations, style)
        before, links = [], [facts, *declaration_links(workspace, resolution.declarations[0], page, style)]
    elif resolution.word_kind is None:
        before, links, after = [describe_file(workspace, resolution.locations[0], style)], [], []
    else:
        sentence, *after = word_blocks(workspace, resolution, page, style)
        before = [sentence]
        links = [place_link(workspace, resolution.occurrence, style)] if resolution.occurrence else []
    if count := workspace.queries.listed(resolution.name):
        so_far = "" if workspace.index.is_full(KEYWORDS) else " so far"
        links.append(f"listed in {counted(count, 'keyword file')}{so_far}")
    return joined([*before, " · ".join(links), *after])
