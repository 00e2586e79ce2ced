"""Rename a heading, and mend every link that would no longer find its own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Edit, Location, Span, normalize
from kwlsp.features.backlinks import heading_at, heading_named, links_to, possible_pages, rows_to
from kwlsp.features.relink import WRITTEN_OUT, with_fragment
from kwlsp.markdown import escape
from kwlsp.markdown.document import Heading, Link
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import link_path
from kwlsp.resolve.cursor import Name, cursor
from kwlsp.resolve.destinations import anchor, section
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class RefusedError(Exception):
    """Its message tells the user why."""


class Renamable(NamedTuple):
    source: Location  # what the cursor is on
    file: File
    heading: Heading
    span: Span  # the heading's title, or its `{#id}`


def renamable(workspace: Workspace, page: File, offset: int) -> Renamable:
    """The heading that the cursor is on, or that the link under it leads to."""
    found = cursor(workspace, page, offset)
    heading = heading_at(workspace.document(page), offset)
    if isinstance(found, Name) and (found.entry or not heading):
        raise RefusedError(f"{found.text} belongs to the source: rename it there, and generate the book again.")
    file: File | None = page
    if isinstance(found, Link) and not heading:
        path, parts = link_path(workspace.root, page.path, found.target), split_target(found.target)
        file = workspace.files.read(workspace.files.spelling(path) or path) if path else None
        heading = heading_named(workspace, file, parts[1]) if file and parts else None
    if not file or not heading:
        raise RefusedError("Only a heading can be renamed here. To rename a file, move it in the editor.")
    keywords = workspace.keywords(file)
    if keywords and (entry := next((it for it in keywords.entries if heading.title.holds(it.span.start)), None)):
        raise RefusedError(f"{entry.name} belongs to the source: rename it there, and generate the book again.")
    if file is not page or not heading.span.holds(offset):
        return Renamable(page.locate(found.span if found else heading.title), file, heading, heading.title)
    own = file.string.find(f"#{heading.slug}", heading.title.end, heading.span.end) + 1
    span = Span(own, own + len(heading.slug)) if own and heading.slug and offset >= own - 2 else heading.title
    return Renamable(page.locate(span), file, heading, span)


def rename(workspace: Workspace, page: File, offset: int, name: str, others: Sequence[Workspace] = ()) -> list[Edit]:
    """`others` are further workspaces whose pages may link to the heading."""
    old = renamable(workspace, page, offset)
    name = normalize(name).strip()
    if not name or "\n" in name:
        raise RefusedError("A heading needs a name, on one line.")
    before, span = old.file, old.span
    after = File(before.path, before.string[: span.start] + name + before.string[span.end :], 0)
    headings = workspace.document(before).headings, workspace.document(after).headings
    if [each.level for each in headings[0]] != [each.level for each in headings[1]]:
        raise RefusedError("That name would change which lines of the page are headings.")
    successors = dict(zip(*headings, strict=True))
    edits = {before.locate(span): name}
    for each in (workspace, *others):
        for edit in _mended(each, old, after, successors):
            edits.setdefault(*edit)
    return [Edit(*pair) for pair in edits.items()]


def _mended(workspace: Workspace, old: Renamable, after: File, successors: dict[Heading, Heading]) -> Iterator[Edit]:
    pages = possible_pages(workspace, [old.file.path])
    fragments: dict[str, str] = {}
    for page in filter(None, map(workspace.files.read, pages)):
        for link, fragment in links_to(workspace, page, old.file.path, anchored=True):
            replaced = page.path == old.file.path and old.span.holds(link.destination.start)
            if fragment and link.kind in WRITTEN_OUT and not replaced:
                if fragment not in fragments:
                    fragments[fragment] = _fragment(workspace, old.file, after, fragment, successors)
                if fragments[fragment] != fragment:
                    yield with_fragment(page, link, fragments[fragment])
    renamed = successors[old.heading]
    for page, row in rows_to(workspace, pages, old.file, old.heading):
        if renamed.text != old.heading.text and renamed.text != row.name:
            if section(workspace, after, renamed.text) != renamed.title:
                raise RefusedError(f"An earlier section has that name, and {paths.name(page.path)} maps to this one.")
            yield Edit(page.locate(row.span), escape.plain(renamed.text))


def _fragment(
    workspace: Workspace, before: File, after: File, fragment: str, successors: dict[Heading, Heading]
) -> str:
    """What names the same place afterwards. The numbers of repeated headings shift, so it may be any heading's."""
    was, now = heading_named(workspace, before, fragment), heading_named(workspace, after, fragment)
    if was is None:
        if now and anchor(workspace, before, fragment):
            raise RefusedError(f"That name would take #{fragment} from the place that links mean by it.")
        return fragment
    wanted = successors[was]
    if now == wanted:
        return fragment
    if heading_named(workspace, after, wanted.slug) != wanted:
        raise RefusedError(f"With that name, no link could reach the heading that is #{fragment} now.")
    return wanted.slug
