"""Document links: what opens when a link is clicked."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.markdown.document import LinkKind
from kwlsp.pages.links import link_path
from kwlsp.resolve.destinations import destination
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_WEB = lazy_regex(r"https?://|mailto:", re.IGNORECASE)  # Any other scheme may run a command in the editor.
_MOST_READ = 10  # The anchors in any further file are looked up when the link is clicked.


class ClickableLink(NamedTuple):
    source: Location
    target: str  # It is as the page writes it.
    opens: Location | str | None  # A string is a web address, and None leaves it to `resolve_link`.


def document_links(workspace: Workspace, page: File) -> list[ClickableLink]:
    page = beginning(page)
    links = [link for link in workspace.document(page).links if link.kind is not LinkKind.UNDEFINED][:MOST_ITEMS]
    opens = _clickable_targets(workspace, page.path, dict.fromkeys(link.target for link in links))
    return [
        ClickableLink(page.locate(link.destination), link.target, opens[link.target])
        for link in links
        if link.target in opens and link.destination.start < link.destination.end
    ]


def resolve_link(workspace: Workspace, page: str, target: str) -> Location | None:
    place = destination(workspace, page, target)
    return place if place and workspace.files.is_file(place.path) else None


def _clickable_targets(workspace: Workspace, page: str, targets: Iterable[str]) -> dict[str, Location | str | None]:
    opens: dict[str, Location | str | None] = {}
    by_path = defaultdict[str, list[str]](list)
    for target in targets:
        if path := link_path(workspace.top, page, target):
            by_path[path].append(target)
        elif _WEB.match(target):
            opens[target] = target
    read: set[str] = set()
    # Going file by file parses each once, even if the cache of files cannot hold them all.
    for path, targets_in_file in by_path.items():
        is_deferred = len(read) >= _MOST_READ and workspace.files.is_file(path)
        for target in targets_in_file:
            if "#" in target and is_deferred:
                opens[target] = None
            elif place := resolve_link(workspace, page, target):
                opens[target] = place
                if "#" in target:
                    read.add(path)
    return opens
