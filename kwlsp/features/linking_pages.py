"""Finds the pages that may link to a path, so that only those need to be read."""

from collections.abc import Collection, Iterable

from kwlsp.base import paths
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.memory import release_memory
from kwlsp.book.pages import is_markdown
from kwlsp.index.stages import link_targets
from kwlsp.markdown.markup import counted
from kwlsp.pages.reader import Reader
from kwlsp.vfs.tree import walk
from kwlsp.workspace.workspace import Workspace


def likely_pages(workspace: Workspace, path: str) -> list[str]:
    """Return the pages that may link to a path, as far as the index knows."""
    if not workspace.queries.has_links():  # A workspace without a book has no index of its links.
        return possible_pages(workspace, [path])
    return _with_buffers(workspace, [path, *workspace.queries.linking(path)])


def possible_pages(workspace: Workspace, targets: Collection[str], moved_whole: Iterable[str] = ()) -> list[str]:
    """Return every page that may link to or into one of `targets`, or is inside one.

    A watcher reports a write only after a delay, so every page is compared with the index, and read if it differs.
    A page whose links never leave one of the folders `moved_whole` survives the move, and may be left out.
    """
    disk = Reader(workspace.bounds, workspace.files)
    try:
        return _possible_pages(workspace, disk, targets, moved_whole)
    finally:
        # A reader refers to itself, so what it knows of every page would wait for a full garbage collection.
        disk.new_revision()
        release_memory()


def _possible_pages(
    workspace: Workspace, disk: Reader, targets: Collection[str], moved_whole: Iterable[str]
) -> list[str]:
    tree = walk(disk.files, workspace.root, workspace.settings.exclude)
    pages = [path for path in tree.files("") if is_markdown(path)]
    unchanged, linking = workspace.queries.linking_for_sure(targets, disk)
    keys = {paths.composed(workspace.relative(target)) for target in targets}
    unreadable = []
    for path in pages:
        if path in unchanged:
            continue
        if not (page := disk.files.read(path)):
            unreadable.append(path)
        elif any(enclosing(target, keys) for target in link_targets(disk, page)[0]):
            linking.add(path)
    warn_of_unreadable(workspace, unreadable)
    folders = tuple(f"{target}/" for target in targets)
    inside = [page for page in pages if page.startswith(folders)]
    unaffected = unchanged & {page for folder in moved_whole for page in workspace.queries.linking_only_within(folder)}
    return _with_buffers(workspace, [page for page in (*targets, *sorted(linking), *inside) if page not in unaffected])


def enclosing(path: str, candidates: Collection[str]) -> str | None:
    """Return the one of `candidates` that is `path`, or else the nearest that is a folder around it."""
    while path and path not in candidates:
        path = path.rpartition("/")[0]
    return path or None


def warn_of_unreadable(workspace: Workspace, pages: list[str]) -> None:
    closed = [page for page in pages if page not in workspace.files.buffers]
    if closed:
        first = workspace.relative(closed[0])
        others = f" and {counted(len(closed) - 1, 'other page')}" if len(closed) > 1 else ""
        workspace.index.listener.problem(f"Links were not checked in {first}{others}: unreadable.")


def _with_buffers(workspace: Workspace, pages: Iterable[str]) -> list[str]:
    """The index does not know what the buffers link to, so all of them count."""
    return [path for path in with_checkpoints(dict.fromkeys([*pages, *workspace.files.buffers])) if is_markdown(path)]
