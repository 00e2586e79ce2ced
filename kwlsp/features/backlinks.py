"""The links that lead to a file or a heading."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple
from urllib.parse import quote

from kwlsp.base import paths
from kwlsp.base.text import Span
from kwlsp.book.keywords import SectionRow
from kwlsp.book.pages import KEYWORDS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.index.stages import LINKS
from kwlsp.index.store import posting
from kwlsp.markdown.document import Document, Heading, Link, LinkKind
from kwlsp.markdown.markup import counted
from kwlsp.markdown.pieces import links_naming
from kwlsp.markdown.targets import possible_targets, quote_target, split_target
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import Reader, is_markdown
from kwlsp.resolve.destinations import anchor, section
from kwlsp.vfs.files import File, Node
from kwlsp.vfs.tree import walk
from kwlsp.workspace.workspace import Workspace

_LOOKED_OVER = 5_000  # files that are compared with the index in no time
_PARSED_WHOLE = 20_000  # characters
_LONGEST_LINE = 100_000
_LINE = re.compile(r"L\d")


class Backlink(NamedTuple):
    link: Link
    fragment: str  # decoded


def likely_pages(workspace: Workspace, path: str) -> list[str]:
    """The pages that may link to a path, as far as the index knows."""
    if not workspace.queries.has_links():  # a workspace without a book has no index of them
        return possible_pages(workspace, [path])
    return _with_buffers(workspace, [path, *workspace.queries.linking(path)])


def possible_pages(workspace: Workspace, targets: Collection[str]) -> list[str]:
    """Every page that may link to or into one of `targets`, or is in one, however far the index lags behind."""
    index, queries = workspace.index, workspace.queries
    if index.is_current(LINKS) and index.tree.size > _LOOKED_OVER and queries.has_links():
        folders = [each for each in targets if workspace.files.node(each) is Node.FOLDER]
        inside = [page for each in folders for page in walk(workspace.files, each).files("")]
        found = sorted(queries.linking_into(targets))
        return _with_buffers(workspace, [*targets, *found, *(page for page in inside if not workspace.excluded(page))])
    return _looked_over(workspace, targets)


def links_to(workspace: Workspace, page: File, path: str, anchored: bool = False) -> Iterator[Backlink]:
    """A page's links to a path, outside its embedded copy; if `anchored`, only those that have a fragment."""
    fragment = _fragments(workspace, page, path, anchored)
    return _backlinks(some_links(workspace, page, [path], lambda target: fragment(target) is not None), fragment)


def some_links(workspace: Workspace, page: File, into: Collection[str], wanted: Callable[[str], object]) -> list[Link]:
    """At least the links with a `wanted` target, which leads to or into one of `into` unless the page is in one."""
    if len(page.string) > _PARSED_WHOLE and len(into) == 1 and not enclosing(paths.composed(page.path), into):
        found = links_naming(workspace.without_copy(page), paths.name(*into))
        if found is not None:
            return found
    # Most pages link elsewhere, and need no parsing.
    targets = possible_targets(workspace.without_copy(page))
    return workspace.document(page).links if targets is None or any(map(wanted, targets)) else []


def likely_links_to(workspace: Workspace, page: File, path: str, anchored: bool) -> Iterator[Backlink]:
    """The same, but of a huge page only the lines that name the file are parsed."""
    if beginning(page) is page:
        yield from links_to(workspace, page, path, anchored)
        return
    name, fragment = paths.name(path), _fragments(workspace, page, path, anchored)
    needles = {each + "#" * anchored for each in (name, quote_target(name), quote(name, errors="surrogateescape"))}
    mentions = re.finditer("|".join(map(re.escape, [*needles, "(#"] if path == page.path else needles)), page.string)
    for line in dict.fromkeys(page.line_at(each.start()) for each in islice(mentions, MOST_ITEMS)):
        span = page.line_span(line)
        if span.end - span.start <= _LONGEST_LINE:
            yield from _backlinks(workspace.document_near(page, span).links, fragment)


def rows_to(
    workspace: Workspace, pages: list[str], docs_page: File, heading: Heading
) -> Iterator[tuple[File, SectionRow]]:
    """The Section Map rows that name a heading, in the docs page's own keyword file or in one of `pages`."""
    if page_kind(docs_page.path) is not PageKind.DOCS:
        return
    for path in dict.fromkeys([f"{page_stem(docs_page.path)}{KEYWORDS_SUFFIX}", *pages]):
        found = workspace.chain(path) if page_kind(path) is PageKind.KEYWORDS else None
        page = workspace.files.read(path) if found and found.docs_page == docs_page.path else None
        keywords = workspace.keywords(page) if page else None
        for row in keywords.section_rows if keywords else ():
            if page and section(workspace, docs_page, row.name) == heading.title:
                yield page, row


def heading_named(workspace: Workspace, file: File, fragment: str) -> Heading | None:
    """The heading that a fragment names, by its slug or by an id in it. A line number names none."""
    span = anchor(workspace, file, fragment) if fragment and is_markdown(file.path) else None
    document = workspace.document(file) if span else None
    if not span or not document or (fragment not in document.anchors and _LINE.match(fragment)):
        return None
    return heading_at(document, span.start) if span != Span(0, 0) else None


def heading_at(document: Document, offset: int) -> Heading | None:
    at = bisect_right(document.headings, offset, key=lambda heading: heading.span.start)
    return document.headings[at - 1] if at and document.headings[at - 1].span.holds(offset) else None


def enclosing(path: str, candidates: Collection[str]) -> str | None:
    """The one of `candidates` that is `path`, or the nearest folder around it."""
    while path and path not in candidates:
        path = path.rpartition("/")[0]
    return path or None


def _looked_over(workspace: Workspace, targets: Collection[str]) -> list[str]:
    """Compares every page with the index, and reads those that differ."""
    disk = Reader(workspace.bounds)
    pages = [*filter(is_markdown, walk(disk.files, workspace.root, workspace.settings.exclude).files(""))]
    read, found = workspace.queries.linking_for_sure(targets, disk)
    keys = {paths.composed(workspace.relative(target)) for target in targets}
    unread = [page for page in pages if page not in read]
    for at in range(0, len(unread), LINKS.batch):
        output = LINKS.job(disk, unread[at : at + LINKS.batch])
        ids = {each for key, posted in output.postings.items() if enclosing(key, keys) for each in posted}
        read.update(member.path for member in output.members)
        found.update(member.path for member in output.members if posting(member.path) in ids)
    if lost := [page for page in unread if page not in read and page not in workspace.files.buffers]:
        others = f" and {counted(len(lost) - 1, 'other page')}" if len(lost) > 1 else ""
        workspace.index.listener.problem(f"Links were not checked in {disk.relative(lost[0])}{others}: unreadable.")
    folders = tuple(f"{target}/" for target in targets)
    return _with_buffers(workspace, [*targets, *sorted(found), *(page for page in pages if page.startswith(folders))])


def _fragments(workspace: Workspace, page: File, path: str, anchored: bool) -> Callable[[str], str | None]:
    """A function from a target on the page to its fragment, or to None if it is not one of those wanted."""
    wanted = paths.composed(path)

    @cache
    def fragment(target: str) -> str | None:
        parts = None if anchored and "#" not in target else split_target(target)
        named = link_path(workspace.root, page.path, target) if parts else None
        return parts[1] if parts and named and paths.composed(named) == wanted else None

    return fragment


def _backlinks(links: list[Link], fragment: Callable[[str], str | None]) -> Iterator[Backlink]:
    for link in links:
        if link.kind is not LinkKind.UNDEFINED and (found := fragment(link.target)) is not None:
            yield Backlink(link, found)


def _with_buffers(workspace: Workspace, pages: list[str]) -> list[str]:
    return [*filter(is_markdown, dict.fromkeys(chain(pages, workspace.files.buffers)))]
