"""The edits that keep links working when files or folders move. They apply to the files as they are before the move."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from kwlsp.base import paths
from kwlsp.base.batching import batched
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Edit
from kwlsp.features.backlinks import candidate_links
from kwlsp.features.linking_pages import enclosing, possible_pages, warn_of_unreadable
from kwlsp.features.mark_edits import mark_edits
from kwlsp.features.relink import WITH_OWN_TARGET, with_path
from kwlsp.index.indexer import Progress
from kwlsp.index.pool import Pool
from kwlsp.pages.links import link_path, linked_path, may_be_folder_page
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

STAGE = "moves"

_BATCH = 128  # pages
_WORTH_WORKERS = 1_500  # pages
_MAY_LEAVE_FOLDER = lazy_regex(r"^/|\.\.|[%\\]")


class _Moves:
    def __init__(self, new_paths: Mapping[str, str]) -> None:
        self.new_paths = {paths.composed(old): new for old, new in new_paths.items()}
        self._folders_around = {folder for old in self.new_paths for folder in _ancestors(old)}

    def apply(self, path: str) -> str:
        old = enclosing(paths.composed(path), self.new_paths)
        if old is None:
            return path
        below = path.split("/")[old.count("/") + 1 :]  # Composing may change a path's length, but not its depth.
        return "/".join([self.new_paths[old], *below])

    def keeps_whole(self, folder: str) -> bool:
        """Say whether all that is in the folder stays together, whether the folder moves or not."""
        return paths.composed(folder) not in self._folders_around


def edits_for_moves(
    workspace: Workspace, moves: Mapping[str, str], report: Callable[[Progress], None] = lambda _: None
) -> list[Edit]:
    """`moves` maps the old paths to the new."""
    moves = {old: new for old, new in moves.items() if old != new and workspace.files.inside(old)}
    if not moves:
        return []
    plan = _Moves(moves)
    pages = possible_pages(workspace, moves, filter(plan.keeps_whole, moves))
    # Workers see only the disk, so the open pages are read here.
    buffers = workspace.files.buffers
    edits = _batch_edits(workspace, plan, [page for page in pages if page in buffers])
    closed = [page for page in pages if page not in buffers]
    parallel = len(closed) > _WORTH_WORKERS
    job = partial(_in_worker, workspace.bounds, plan) if parallel else partial(_batch_edits, workspace, plan)
    done = 0
    with Pool() as pool:
        for batch in pool.run(job, list(batched(closed, _BATCH)), parallel):
            edits += batch.result
            warn_of_unreadable(workspace, batch.failed)
            done += len(batch.batch)
            report(Progress(STAGE, done, len(closed)))
    return sorted(edits, key=lambda edit: edit.location.path)


def _in_worker(bounds: Bounds, moves: _Moves, pages: list[str]) -> list[Edit]:
    reader = _worker_reader(bounds)
    reader.new_revision()
    return _batch_edits(reader, moves, pages)


@cache
def _worker_reader(bounds: Bounds) -> Reader:
    """A worker keeps the folders' listings from one batch to the next."""
    return Reader(bounds)


def _batch_edits(reader: Reader, moves: _Moves, pages: list[str]) -> list[Edit]:
    edits: list[Edit] = []
    for page in filter(None, map(reader.files.read, pages)):
        relinked = list(_page_edits(reader, page, moves))
        edits += relinked + mark_edits(page, relinked)
    return edits


def _page_edits(reader: Reader, page: File, moves: _Moves) -> Iterator[Edit]:
    new_page = moves.apply(page.path)
    folder_stays_whole = moves.keeps_whole(paths.parent(page.path))

    @cache
    def new_path(target: str) -> str | None:
        if folder_stays_whole and not _MAY_LEAVE_FOLDER.search(target):  # Most links lead to the page's neighbours.
            return None
        return _new_path(reader, page.path, new_page, target, moves)

    for link in candidate_links(reader, page, moves.new_paths, new_path):
        if link.kind in WITH_OWN_TARGET and (path := new_path(link.target)):
            yield with_path(page, link, path, paths.parent(new_page), reader.top)


def _new_path(reader: Reader, page: str, new_page: str, target: str, moves: _Moves) -> str | None:
    """Return where a target must lead after the move, or None if it can stay as it is."""
    before = link_path(reader.top, page, target)
    after = before if new_page == page else link_path(reader.top, new_page, target)
    if before is None or after is None:
        return None
    wanted = moves.apply(before)
    shown = linked_path(reader.files, reader.top, page, target) if "#" in target else None
    if shown and shown != before and not _is_page_of(moves.apply(shown), wanted):
        return moves.apply(shown)  # The anchor was on a folder, and its README leaves it.
    if paths.composed(wanted) == paths.composed(after):
        return None
    mended_by_the_move = page != new_page and not reader.files.spelling(before) and reader.files.spelling(after)
    return None if mended_by_the_move else wanted


def _is_page_of(page: str, folder: str) -> bool:
    return may_be_folder_page(page) and paths.composed(paths.parent(page)) == paths.composed(folder)


def _ancestors(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
    yield "/"
