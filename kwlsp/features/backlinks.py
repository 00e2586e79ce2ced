"""Finds the links of one page that lead to a path. Those inside an embedded copy do not count."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from kwlsp.base import paths
from kwlsp.features.limits import MOST_ITEMS, is_huge
from kwlsp.features.linking_pages import enclosing
from kwlsp.markdown.document import Dialect, Link, LinkKind
from kwlsp.markdown.pieces import links_naming, links_with_targets
from kwlsp.markdown.targets import possible_targets, quote_target, split_target
from kwlsp.pages.links import linked_path, may_be_folder_page
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_LONG_PAGE = 20_000  # characters
_LONGEST_LINE = 100_000


class Backlink(NamedTuple):
    link: Link
    fragment: str  # It is decoded.


def links_to(workspace: Workspace, page: File, path: str, anchored: bool = False) -> Iterator[Backlink]:
    """With `anchored`, only the links that have a fragment count."""
    fragment_of = _fragment_finder(workspace, page, path, anchored)
    links = candidate_links(workspace, page, [path], lambda target: fragment_of(target) is not None)
    return _backlinks(links, fragment_of)


def likely_links_to(workspace: Workspace, page: File, path: str, anchored: bool) -> Iterator[Backlink]:
    """Like `links_to`, but in a huge page it parses only the lines that name the file."""
    if not is_huge(page):
        yield from links_to(workspace, page, path, anchored)
        return
    names = {paths.name(path), paths.composed(paths.name(path))}
    if may_be_folder_page(path):
        folder = paths.name(paths.parent(path))
        names |= {folder, f"{folder}/"}
    spellings = {each for name in names for each in (name, quote_target(name), quote(name, errors="surrogateescape"))}
    needles = [f"{spelling}#" if anchored else spelling for spelling in spellings]
    if path == page.path:
        needles.append("(#")
    mentions = islice(re.finditer("|".join(map(re.escape, needles)), page.string), MOST_ITEMS)
    fragment_of = _fragment_finder(workspace, page, path, anchored)
    for line in dict.fromkeys(page.line_at(mention.start()) for mention in mentions):
        span = page.line_span(line)
        if span.end - span.start <= _LONGEST_LINE:
            yield from _backlinks(workspace.document_near(page, span).links, fragment_of)


def candidate_links(
    reader: Reader, page: File, destinations: Collection[str], is_wanted: Callable[[str], object]
) -> list[Link]:
    """Return at least the links whose target `is_wanted`, and parse as little of the page as that takes.

    Unless the page is itself in one of `destinations`, a wanted target must lead to or into one of them.
    """
    if reader.dialect(page) is not Dialect.GITHUB:
        return reader.document(page).links
    text = reader.without_copy(page)
    if len(text) > _LONG_PAGE and len(destinations) == 1 and not enclosing(paths.composed(page.path), destinations):
        (destination,) = destinations
        links = None if may_be_folder_page(destination) else links_naming(text, paths.name(destination))
        if links is not None:
            return links
    targets = possible_targets(text)
    if targets is not None:
        wanted = [target for target in targets if is_wanted(target)]
        # A moved keyword file has one link to mend among hundreds.
        links = links_with_targets(text, wanted) if wanted else []
        if links is not None:
            return links
    return reader.document(page).links


def _fragment_finder(workspace: Workspace, page: File, path: str, anchored: bool) -> Callable[[str], str | None]:
    """Return a function that gives a target's fragment if the target leads to `path`, and otherwise None."""
    wanted = paths.composed(path)

    @cache
    def fragment_of(target: str) -> str | None:
        if anchored and "#" not in target:
            return None
        parts, named = split_target(target), linked_path(workspace.files, workspace.top, page.path, target)
        return parts[1] if parts and named and paths.composed(named) == wanted else None

    return fragment_of


def _backlinks(links: list[Link], fragment_of: Callable[[str], str | None]) -> Iterator[Backlink]:
    for link in links:
        if link.kind is not LinkKind.UNDEFINED and (fragment := fragment_of(link.target)) is not None:
            yield Backlink(link, fragment)
