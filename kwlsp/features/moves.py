"""The edits that keep links working when files or folders move. They are for the files as they are before the move."""

from collections.abc import Iterator, Mapping
from functools import cache

from kwlsp.base import paths
from kwlsp.base.text import Edit
from kwlsp.features.backlinks import enclosing, possible_pages, some_links
from kwlsp.features.relink import WRITTEN_OUT, with_path
from kwlsp.pages.links import link_path
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


def relinked(workspace: Workspace, moves: Mapping[str, str]) -> list[Edit]:
    """`moves` is from old paths to new."""
    moves = {old: new for old, new in moves.items() if old != new and workspace.files.inside(old)}
    pages = filter(None, map(workspace.files.read, possible_pages(workspace, moves) if moves else ()))
    composed = {paths.composed(old): new for old, new in moves.items()}
    return [edit for page in pages for edit in _edits(workspace, page, composed)]


def _edits(workspace: Workspace, page: File, moves: Mapping[str, str]) -> Iterator[Edit]:
    moved = _moved(page.path, moves)
    new_path = cache(lambda target: _new_path(workspace, page.path, moved, target, moves))
    for link in some_links(workspace, page, moves, new_path):
        if link.kind in WRITTEN_OUT and (path := new_path(link.target)):
            yield with_path(page, link, path, paths.parent(moved), workspace.root)


def _new_path(workspace: Workspace, page: str, moved: str, target: str, moves: Mapping[str, str]) -> str | None:
    """Where a target must lead after the move, unless it does so as it is written."""
    before = link_path(workspace.root, page, target)
    after = before if moved == page else link_path(workspace.root, moved, target)
    if before is None or after is None:
        return None
    wanted = _moved(before, moves)
    if paths.composed(wanted) == paths.composed(after):
        return None
    mended_by_the_move = page != moved and not workspace.files.spelling(before) and workspace.files.spelling(after)
    return None if mended_by_the_move else wanted


def _moved(path: str, moves: Mapping[str, str]) -> str:
    old = enclosing(paths.composed(path), moves)
    return "/".join([moves[old], *path.split("/")[old.count("/") + 1 :]]) if old else path
