"""Document links: what opens when a link is clicked."""

import re
from typing import NamedTuple

from kwlsp.base.text import Location
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.document import LinkKind
from kwlsp.pages.links import link_path
from kwlsp.resolve.destinations import destination
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)  # any other scheme may run a command in the editor
_READ_AT_ONCE = 10  # files, for their anchors


class Clickable(NamedTuple):
    source: Location
    target: str  # as on the page
    opens: Location | str | None  # a place, a web address, or None where `opened` is yet to say


def document_links(workspace: Workspace, page: File) -> list[Clickable]:
    page = beginning(page)
    links = [link for link in workspace.document(page).links if link.kind is not LinkKind.UNDEFINED][:MOST_ITEMS]
    opens: dict[str, Location | str | None] = {}
    read: set[str] = set()
    for target in dict.fromkeys(link.target for link in links):
        path = link_path(workspace.root, page.path, target)
        if path is None:
            opens |= {target: target} if _WEB.match(target) else {}
        elif "#" in target and path not in read and len(read) >= _READ_AT_ONCE and workspace.files.is_file(path):
            opens[target] = None
        elif place := opened(workspace, page.path, target):
            opens[target] = place
            read.update([path] if "#" in target else [])
    return [
        Clickable(page.locate(link.destination), link.target, opens[link.target])
        for link in links
        if link.target in opens and link.destination.start < link.destination.end
    ]


def opened(workspace: Workspace, page: str, target: str) -> Location | None:
    place = destination(workspace, page, target)
    return place if place and workspace.files.is_file(place.path) else None
