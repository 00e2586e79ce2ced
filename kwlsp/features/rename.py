"""Renames a heading, and mends every link that would otherwise lose its place."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Edit, Location, Span, normalize
from kwlsp.features.backlinks import links_to
from kwlsp.features.headings import heading_at, heading_named, section_rows_to
from kwlsp.features.linking_pages import possible_pages
from kwlsp.features.mark_edits import all_mark_edits
from kwlsp.features.relink import WITH_OWN_TARGET, with_fragment
from kwlsp.markdown import escape
from kwlsp.markdown.document import Heading, Link
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import linked_path
from kwlsp.resolve.cursor import Mention, cursor
from kwlsp.resolve.destinations import anchor, section
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_NOT_A_HEADING = "Only a heading can be renamed here. To rename a file, move it in the editor."
_BELONGS_TO_SOURCE = "{} belongs to the source: rename it there, and generate the book again."


class RenameError(Exception):
    """The rename is refused, and the message tells the user why."""


class RenameTarget(NamedTuple):
    source: Location  # The cursor is on this.
    file: File
    heading: Heading
    span: Span  # The new name replaces this: the heading's title, or its `{#id}`.


class _Renaming(NamedTuple):
    target: RenameTarget
    after: File  # This is the heading's file, with the new name in it.
    successors: dict[Heading, Heading]  # It maps each heading of the file to the same one in `after`.


def prepare_rename(workspace: Workspace, page: File, offset: int) -> RenameTarget:
    """Return the heading that the cursor is on, or that the link under it leads to."""
    at_cursor = cursor(workspace, page, offset)
    heading = heading_at(workspace.document(page), offset)
    if isinstance(at_cursor, Mention) and (at_cursor.entry or not heading):
        raise RenameError(_BELONGS_TO_SOURCE.format(at_cursor.text))
    if heading:
        span = _id_or_title(page, heading, offset)
        target = RenameTarget(page.locate(span), page, heading, span)
    elif isinstance(at_cursor, Link):
        target = _behind_link(workspace, page, at_cursor)
    else:
        raise RenameError(_NOT_A_HEADING)
    keywords = workspace.keywords(target.file)
    for entry in keywords.entries if keywords else ():
        if target.heading.title.holds(entry.span.start):
            raise RenameError(_BELONGS_TO_SOURCE.format(entry.name))
    return target


def rename(workspace: Workspace, page: File, offset: int, name: str, others: Sequence[Workspace] = ()) -> list[Edit]:
    """`others` are further workspaces whose pages may link to the heading."""
    target = prepare_rename(workspace, page, offset)
    name = normalize(name).strip()
    if not name or "\n" in name:
        raise RenameError("A heading needs a name, on one line.")
    before, span = target.file, target.span
    after = File(before.path, before.string[: span.start] + name + before.string[span.end :], 0)
    old_headings, new_headings = workspace.document(before).headings, workspace.document(after).headings
    if [heading.level for heading in old_headings] != [heading.level for heading in new_headings]:
        raise RenameError("That name would change which lines of the page are headings.")
    renaming = _Renaming(target, after, dict(zip(old_headings, new_headings, strict=True)))
    edits = {before.locate(span): name}
    for linking in (workspace, *others):
        pages = possible_pages(linking, [before.path])
        mending = [*_link_edits(linking, pages, renaming), *_section_row_edits(linking, pages, renaming)]
        # Only the heading's page counts as edited by the user.
        mending += all_mark_edits(linking.files, (edit for edit in mending if edit.location.path != before.path))
        for edit in mending:
            edits.setdefault(edit.location, edit.text)
    return [Edit(location, text) for location, text in edits.items()]


def _id_or_title(page: File, heading: Heading, offset: int) -> Span:
    mark = page.string.find(f"#{heading.slug}", heading.title.end, heading.span.end) if heading.slug else -1
    if mark >= 0 and offset >= mark - len("{"):
        return Span(mark + 1, mark + 1 + len(heading.slug))
    return heading.title


def _behind_link(workspace: Workspace, page: File, link: Link) -> RenameTarget:
    path, parts = linked_path(workspace.files, workspace.top, page.path, link.target), split_target(link.target)
    file = workspace.files.read(workspace.files.spelling(path) or path) if path else None
    heading = heading_named(workspace, file, parts[1]) if file and parts else None
    if not file or not heading:
        raise RenameError(_NOT_A_HEADING)
    return RenameTarget(page.locate(link.span), file, heading, heading.title)


def _link_edits(workspace: Workspace, pages: list[str], renaming: _Renaming) -> Iterator[Edit]:
    target = renaming.target
    new_fragment = cache(lambda fragment: _new_fragment(workspace, renaming, fragment))
    for page in filter(None, map(workspace.files.read, pages)):
        for link, fragment in links_to(workspace, page, target.file.path, anchored=True):
            is_in_old_name = page.path == target.file.path and target.span.holds(link.destination.start)
            if fragment and link.kind in WITH_OWN_TARGET and not is_in_old_name and new_fragment(fragment) != fragment:
                yield with_fragment(page, link, new_fragment(fragment))


def _section_row_edits(workspace: Workspace, pages: list[str], renaming: _Renaming) -> Iterator[Edit]:
    old = renaming.target.heading
    new = renaming.successors[old]
    for page, row in section_rows_to(workspace, pages, renaming.target.file, old):
        if new.text not in (old.text, row.name):
            if section(workspace, renaming.after, new.text) != new.title:
                raise RenameError(f"An earlier section has that name, and {paths.name(page.path)} maps to this one.")
            yield Edit(page.locate(row.span), escape.plain(new.text))


def _new_fragment(workspace: Workspace, renaming: _Renaming, fragment: str) -> str:
    """Return what names the same place afterwards. Repeated headings are renumbered, so any fragment may change."""
    before, after = renaming.target.file, renaming.after
    named_before, named_after = heading_named(workspace, before, fragment), heading_named(workspace, after, fragment)
    if named_before is None:
        if named_after and anchor(workspace, before, fragment):
            raise RenameError(f"That name would take #{fragment} from the place that links mean by it.")
        return fragment
    wanted = renaming.successors[named_before]
    if named_after == wanted:
        return fragment
    if heading_named(workspace, after, wanted.slug) != wanted:
        raise RenameError(f"With that name, no link could reach the heading that is #{fragment} now.")
    return wanted.slug
