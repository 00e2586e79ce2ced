"""The links that lead to a file or a heading."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from kwlsp import paths
from kwlsp.book.keywords import SectionRow
from kwlsp.book.pages import KEYWORDS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.features.destinations import anchor, section
from kwlsp.index.files import File
from kwlsp.index.links import link_path
from kwlsp.index.reader import Reader, is_markdown
from kwlsp.index.stages import LINKS
from kwlsp.index.store import file_id
from kwlsp.index.tree import walk
from kwlsp.index.workspace import Workspace
from kwlsp.markdown.document import Document, Heading, Link, LinkKind
from kwlsp.markdown.targets import split_target
from kwlsp.text import Span

_LINE = re.compile(r"L\d")


class Backlink(NamedTuple):
    page: File
    link: Link
    fragment: str  # decoded


def likely_pages(workspace: Workspace, path: str) -> list[str]:
    """The pages that may link to a path, as far as the index knows."""
    if not workspace.queries.has_links():  # a workspace without a book has no index of them
        return possible_pages(workspace, [path])
    return _with_buffers(workspace, [path, *workspace.queries.linking(path)])


def possible_pages(workspace: Workspace, targets: Collection[str]) -> list[str]:
    """Every page that may link to or into one of `targets`, or is in one, however far the index lags behind."""
    disk = Reader(workspace.bounds)
    pages = [*filter(is_markdown, walk(disk.files, workspace.root, workspace.settings.exclude).files(""))]
    indexed, found = workspace.queries.linking_for_sure(targets, disk)
    keys = {paths.composed(workspace.relative(target)) for target in targets}
    unread = [page for page in pages if page not in indexed]
    for at in range(0, len(unread), LINKS.batch):
        disk.look_again()
        output = LINKS.job(disk, unread[at : at + LINKS.batch])
        ids = {each for key, posted in output.postings.items() if enclosing(key, keys) for each in posted}
        found.update(member.path for member in output.members if file_id(member.path) in ids)
    folders = tuple(f"{target}/" for target in targets)
    return _with_buffers(workspace, [*targets, *sorted(found), *(page for page in pages if page.startswith(folders))])


def links_to(workspace: Workspace, page: File, path: str) -> Iterator[Backlink]:
    """A page's links to a path, outside its embedded copy."""
    wanted = paths.composed(path)
    fragments: dict[str, str | None] = {}
    for link in workspace.document(page).links:
        if link.target not in fragments:
            parts, named = split_target(link.target), link_path(workspace.root, page.path, link.target)
            fragments[link.target] = parts[1] if parts and named and paths.composed(named) == wanted else None
        fragment = fragments[link.target]
        if fragment is not None and link.kind is not LinkKind.UNDEFINED:
            yield Backlink(page, link, fragment)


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


def _with_buffers(workspace: Workspace, pages: list[str]) -> list[str]:
    return [*filter(is_markdown, dict.fromkeys(chain(pages, workspace.files.buffers)))]
