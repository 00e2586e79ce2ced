"""The Workspace: what every feature is given."""

import copy
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kwlsp.base import paths
from kwlsp.base.settings import Settings
from kwlsp.book.pages import KEYWORDS_SUFFIX
from kwlsp.index.index import Index, Listener
from kwlsp.index.queries import Queries
from kwlsp.pages.reader import Bounds, Reader, is_markdown
from kwlsp.source.languages import language_of
from kwlsp.vfs.files import Node
from kwlsp.vfs.tree import Tree, exclusion, in_skipped, repository, walk
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.outlines import Outlines

T = TypeVar("T")

_REMEMBERED = 80_000  # in units of some 200 bytes


@dataclass
class _Memo:
    """The results that `remember` keeps for one generation of the index."""

    generation: int
    results: dict[Hashable, Any] = field(default_factory=dict)
    weight: int = 0


class Workspace(Reader):
    """One root folder. One thread uses it, and any other thread takes a `snapshot`."""

    def __init__(
        self, root: str, settings: Settings | None = None, listener: Listener | None = None, others: Iterable[str] = ()
    ) -> None:
        super().__init__(bounds(root, others))
        self.settings = settings or Settings()
        self.index = Index(self, self.settings.exclude, listener or Listener())
        self.queries = Queries(self.index, root)
        self.outlines = Outlines(self, self.queries)
        self._excluded = exclusion(root, self.settings.exclude)
        self._memo = _Memo(self.index.generation)
        self._chain_fingerprints: dict[str, int] = {}

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.index.close()

    def new_revision(self) -> None:
        super().new_revision()
        self.outlines.new_revision()
        if self._memo.generation != self.index.generation or self._memo.weight > _REMEMBERED:
            self._memo = _Memo(self.index.generation)

    def snapshot(self) -> "Workspace":
        """A copy for another thread, with the buffers and settings as they are now. It shares the index and caches."""
        self.new_revision()
        snapshot = copy.copy(self)
        snapshot.files = self.files.snapshot()
        snapshot.outlines = Outlines(snapshot, self.queries)
        snapshot.new_revision()  # this must replace each per-revision cache, since clearing one would leave it shared
        return snapshot

    def remember(self, key: Hashable, work: Callable[[], T], weight: int | Callable[[T], int] = 1) -> T:
        """Cache `work()` until something changes on disk, for a result that depends on too many files to check."""
        memo = self._memo
        if key not in memo.results:
            memo.results[key] = work()
            memo.weight += weight(memo.results[key]) if callable(weight) else weight
        result: T = memo.results[key]
        return result

    def changed(self, changes: Changes) -> bool:
        """Take in what a watcher saw. False if it is of no concern, like a growing log file."""
        self.new_revision()
        edited = [path for path in changes.edited if self._concerns(path)]
        moved = [path for path in changes.moved if self.files.inside(path) and not in_skipped(path, self.root)]
        if changes == Changes():
            edited = self._polled()
        if changes.anything or edited or moved:
            self.index.changed(None if changes.anything else [*edited, *moved])
        return bool(changes.anything or edited or moved or changes == Changes())

    def excluded(self, path: str) -> bool:
        """Whether a walk leaves this file out."""
        if in_skipped(path, self.root):
            return True
        excluded = self._excluded
        folders = paths.ancestors(path, self.root)[:-1]
        return excluded is not None and (excluded(path) or any(excluded(folder + "/") for folder in folders))

    def nearest(self, tail: str, near: str) -> str | None:
        """The file nearest to `near` whose path ends with `tail`."""
        found = self.tree_around(near).ending(tail)
        found += (path for top in paths.ancestors(near, self.top) if self.files.is_file(path := paths.join(top, tail)))
        ranked = sorted(found, key=lambda path: (paths.distance(path, near), path))
        return next(filter(self.files.is_file, ranked), None)

    def docs_page(self, source_path: str, near: str | None = None) -> str | None:
        """A source's own docs page. Until the index has it, it is looked for in the book of the page `near`."""
        if self.chain(source_path):
            return source_path
        chain = self.chain(near) if near else None
        pages = self.queries.keyword_files(source_path)
        if chain:
            pages.append(
                paths.join(chain.book, paths.relative(source_path, paths.parent(chain.book)) + KEYWORDS_SUFFIX)
            )
        chains = (self.chain(page) for page in pages)
        own = (each.docs_page for each in chains if each and each.docs_page and each.subject == source_path)
        return next(filter(self.files.is_file, own), None)

    def tree_around(self, path: str) -> Tree:
        """Sources lie outside the root when the book itself is the workspace."""
        if paths.within(path, self.root):
            return self.index.tree
        return self.remember("tree", lambda: walk(self.files, self.top))

    def _concerns(self, path: str) -> bool:
        if not self.files.inside(path) or in_skipped(path, self.root):
            return False
        readable = is_markdown(path) or language_of(path) or self.files.node(path) is Node.FOLDER
        return bool(readable or self.queries.keyword_files(path))

    def _polled(self) -> list[str]:
        """The files in the chains of the open pages that have changed since the last poll."""
        chains = filter(None, map(self.chain, self.files.buffers))
        wanted = (path for each in chains for path in (each.origin, each.docs_page, *each.pages) if path)
        before, self._chain_fingerprints = (
            self._chain_fingerprints,
            {path: self.files.fingerprint(path) for path in wanted},
        )
        return [path for path, fingerprint in self._chain_fingerprints.items() if before.get(path) != fingerprint]


def bounds(root: str, others: Iterable[str] = ()) -> Bounds:
    return Bounds(root, tuple(sorted({repository(folder) or folder for folder in (root, *others)})))
