"""The edits that keep links working when files or folders move. They apply to the files as they are before the move."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from kwlsp.base import paths
from kwlsp.base.text import Edit
from kwlsp.features.backlinks import candidate_links
from kwlsp.features.linking_pages import enclosing, possible_pages
from kwlsp.features.relink import WITH_OWN_TARGET, with_path
from kwlsp.index.indexer import Progress
from kwlsp.pages.links import link_path
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

STAGE = "moves"

_BATCH = 128  # pages


def edits_for_moves(
    workspace: Workspace, moves: Mapping[str, str], report: Callable[[Progress], None] = lambda _: None
) -> list[Edit]:
    """`moves` maps the old paths to the new."""
    moves = {old: new for old, new in moves.items() if old != new and workspace.files.inside(old)}
    if not moves:
        return []
    pages = possible_pages(workspace, moves)
    composed = {paths.composed(old): new for old, new in moves.items()}
    edits: list[Edit] = []
    for start in range(0, len(pages), _BATCH):
        report(Progress(STAGE, start, len(pages)))
        for path in pages[start : start + _BATCH]:
            if page := workspace.files.read(path):
                edits += _page_edits(workspace, page, composed)
    return edits


def _page_edits(workspace: Workspace, page: File, moves: Mapping[str, str]) -> Iterator[Edit]:
    new_page = _after_moves(page.path, moves)
    new_path = cache(lambda target: _new_path(workspace, page.path, new_page, target, moves))
    for link in candidate_links(workspace, page, moves, new_path):
        if link.kind in WITH_OWN_TARGET and (path := new_path(link.target)):
            yield with_path(page, link, path, paths.parent(new_page), workspace.top)


def _new_path(workspace: Workspace, page: str, new_page: str, target: str, moves: Mapping[str, str]) -> str | None:
    """Return where a target must lead after the move, or None if it can stay as it is."""
    before = link_path(workspace.top, page, target)
    after = before if new_page == page else link_path(workspace.top, new_page, target)
    if before is None or after is None:
        return None
    wanted = _after_moves(before, moves)
    if paths.composed(wanted) == paths.composed(after):
        return None
    mended_by_the_move = page != new_page and not workspace.files.spelling(before) and workspace.files.spelling(after)
    return None if mended_by_the_move else wanted


def _after_moves(path: str, moves: Mapping[str, str]) -> str:
    old = enclosing(paths.composed(path), moves)
    if old is None:
        return path
    below = path.split("/")[old.count("/") + 1 :]  # Composing may change a path's length, but not its depth.
    return "/".join([moves[old], *below])
