"""Finds the pages that may link to a path, so that only those need to be read."""

from collections.abc import Collection, Iterable

from kwlsp.base import paths
from kwlsp.base.batching import batched
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.book.pages import is_markdown
from kwlsp.index.stages import LINKS
from kwlsp.index.store import posting
from kwlsp.markdown.markup import counted
from kwlsp.pages.reader import Reader
from kwlsp.vfs.disk import Node
from kwlsp.vfs.tree import walk
from kwlsp.workspace.workspace import Workspace

_FEW_FILES = 5_000  # Comparing so many with the index takes no time that a user would notice.


def likely_pages(workspace: Workspace, path: str) -> list[str]:
    """Return the pages that may link to a path, as far as the index knows."""
    if not workspace.queries.has_links():  # A workspace without a book has no index of its links.
        return possible_pages(workspace, [path])
    return _with_buffers(workspace, [path, *workspace.queries.linking(path)])


def possible_pages(workspace: Workspace, targets: Collection[str]) -> list[str]:
    """Return every page that may link to or into one of `targets`, or is inside one, however far the index lags."""
    if not _trusts_index(workspace):
        return _possible_pages_on_disk(workspace, targets)
    inside: list[str] = []
    for target in targets:
        if workspace.files.node(target) is Node.FOLDER:
            files = walk(workspace.files, target).files("")
            inside += (page for page in with_checkpoints(files) if not workspace.excluded(page))
    return _with_buffers(workspace, [*targets, *sorted(workspace.queries.linking_into(targets)), *inside])


def self_contained_pages(workspace: Workspace, folder: str) -> set[str]:
    """Return pages in a folder whose links never leave it, and so survive its move. It may leave out any of them."""
    if workspace.files.node(folder) is not Node.FOLDER or not _trusts_index(workspace):
        return set()
    return workspace.queries.linking_only_within(folder).difference(workspace.files.buffers)


def enclosing(path: str, candidates: Collection[str]) -> str | None:
    """Return the one of `candidates` that is `path`, or else the nearest that is a folder around it."""
    while path and path not in candidates:
        path = path.rpartition("/")[0]
    return path or None


def _trusts_index(workspace: Workspace) -> bool:
    index = workspace.index
    return index.is_current(LINKS) and index.tree.size > _FEW_FILES and workspace.queries.has_links()


def _possible_pages_on_disk(workspace: Workspace, targets: Collection[str]) -> list[str]:
    """Compare every page with the index, and read those that differ."""
    disk = Reader(workspace.bounds)
    tree = walk(disk.files, workspace.root, workspace.settings.exclude)
    pages = [path for path in tree.files("") if is_markdown(path)]
    checked, linking = workspace.queries.linking_for_sure(targets, disk)
    keys = {paths.composed(workspace.relative(target)) for target in targets}
    unchecked = [page for page in pages if page not in checked]
    for batch in batched(unchecked, LINKS.batch):
        output = LINKS.job(disk, batch)
        ids = {page_id for key, page_ids in output.postings.items() if enclosing(key, keys) for page_id in page_ids}
        checked.update(member.path for member in output.members)
        linking.update(member.path for member in output.members if posting(member.path) in ids)
    warn_of_unreadable(workspace, [page for page in unchecked if page not in checked])
    folders = set(targets)
    inside = [page for page in pages if enclosing(page, folders)]
    return _with_buffers(workspace, [*targets, *sorted(linking), *inside])


def warn_of_unreadable(workspace: Workspace, pages: list[str]) -> None:
    closed = [page for page in pages if page not in workspace.files.buffers]
    if closed:
        first = workspace.relative(closed[0])
        others = f" and {counted(len(closed) - 1, 'other page')}" if len(closed) > 1 else ""
        workspace.index.listener.problem(f"Links were not checked in {first}{others}: unreadable.")


def _with_buffers(workspace: Workspace, pages: Iterable[str]) -> list[str]:
    """The index does not know what the buffers link to, so all of them count."""
    return [path for path in with_checkpoints(dict.fromkeys([*pages, *workspace.files.buffers])) if is_markdown(path)]
