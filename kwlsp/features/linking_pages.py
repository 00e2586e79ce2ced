"""Finds the pages that may link to a path, so that only those need to be read."""

from collections.abc import Collection, Iterable, Iterator

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.memory import release_memory
from kwlsp.book.pages import is_markdown
from kwlsp.index.links import Links, path_hash, read_links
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
    wanted = {path_hash(target + ending) for target in targets for ending in ("", "/")}
    folders, whole = tuple(f"{target}/" for target in targets), [f"{folder}/" for folder in moved_whole]
    pages = [
        path
        for path, links in _all_links(workspace, disk)
        if (path.startswith(folders) or not wanted.isdisjoint(links.targets)) and not _stay_within(whole, path, links)
    ]
    return _with_buffers(workspace, [*targets, *sorted(pages)])


def _all_links(workspace: Workspace, disk: Reader) -> Iterator[tuple[str, Links]]:
    """Yield every page with its links, as it is on the disk now."""
    unread = set(filter(is_markdown, walk(disk.files, workspace.root, workspace.settings.exclude).files("")))
    for path, links in workspace.queries.unchanged_links(disk.files):
        unread.discard(path)
        yield path, links
    unreadable = []
    for path in sorted(unread):
        if page := disk.files.read(path):
            yield path, read_links(disk, page)
        else:
            unreadable.append(path)
    warn_of_unreadable(workspace, unreadable)


def _stay_within(folders: list[str], page: str, links: Links) -> bool:
    levels = (page.count("/", len(folder)) for folder in folders if page.startswith(folder))
    return links.levels_up is not None and links.levels_up <= max(levels, default=-1)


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
