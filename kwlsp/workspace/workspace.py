"""The object that every feature is given: one root folder with its files, settings and index."""

import copy
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kwlsp.base import paths
from kwlsp.base.settings import Exclude, Settings
from kwlsp.book.pages import KEYWORDS_SUFFIX, is_markdown
from kwlsp.index.index import Index
from kwlsp.index.listener import Listener
from kwlsp.index.queries import Queries
from kwlsp.index.sources import IGNORE_FILE
from kwlsp.pages.origin import Origin
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.source.languages import MANIFESTS, language_of
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import File
from kwlsp.vfs.tree import FileTree, exclusion, in_skipped, walk
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.outlines import Outlines

T = TypeVar("T")

_REMEMBERED = 80_000  # The memo is emptied at this weight, whose unit is some 200 bytes.


@dataclass
class _Memo:
    """The results that `remember` keeps for one generation of the index."""

    generation: int
    results: dict[Hashable, Any] = field(default_factory=dict)
    weight: int = 0


class Workspace(Reader):
    """One root folder. One thread uses it, and any other thread takes a `snapshot`."""

    def __init__(
        self,
        root: str,
        settings: Settings | None = None,
        listener: Listener | None = None,
        others: Iterable[str] = (),
        needs_book: bool = False,
    ) -> None:
        """If it `needs_book`, nothing is indexed while it has none."""
        self.settings = settings or Settings()
        super().__init__(bounds(root, others, self.settings.exclude))
        self.index = Index(self, self.settings.exclude, listener or Listener(), needs_book)
        self.queries = Queries(self.index, root)
        self.redacts = True  # The language server turns this off, since an editor shows users their own files.
        self.outlines = Outlines(self, self.queries, self.quotable)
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
        snapshot.outlines = Outlines(snapshot, self.queries, snapshot.quotable)
        snapshot.new_revision()  # This must replace each per-revision cache, since clearing one would leave it shared.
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
        """Pass on to the index what a watcher saw. Return False if it is of no concern, like a growing log file."""
        self.new_revision()
        if changes.anything:
            self.index.changed(None)
            return True
        is_poll = changes == Changes()
        if is_poll:
            changed = self._changed_in_open_chains()
        else:
            changed = [path for path in changes.moved if self._is_tracked(path)]
            changed += [path for path in changes.edited if self._is_tracked(path) and self._content_matters(path)]
        if changed:
            self.index.changed(changed)
        return is_poll or bool(changed)

    def excluded(self, path: str) -> bool:
        """Return whether a walk leaves this file out."""
        if in_skipped(path, self.root):
            return True
        if not self.settings.exclude:
            return False
        folders = paths.ancestors(path, self.root)[:-1]
        return self._excluded(path) or any(self._excluded(folder + "/") for folder in folders)

    def quotable(self, text: File | Origin) -> str:
        """Return the text from which an answer takes all that it quotes. It has the offsets of `text.string`."""
        if not self.redacts:
            return text.string
        from kwlsp.pages.quoting import for_answer  # It is slow to import, and `check` quotes no source.

        if isinstance(text, File):
            return for_answer(self, text)
        return for_answer(self, text.file)[text.start : text.start + len(text.string)]

    def nearest(self, tail: str, near: str) -> str | None:
        """Return the file nearest to `near` whose path ends with `tail`."""
        candidates = self.tree_around(near).ending(tail)
        for folder in paths.ancestors(near, self.top):
            if self.files.is_file(path := paths.join(folder, tail)):
                candidates.append(path)
        candidates.sort(key=lambda path: (paths.distance(path, near), path))
        return next(filter(self.files.is_file, candidates), None)

    def docs_page(self, source_path: str, near: str | None = None) -> str | None:
        """Return a source's own docs page. Until the index has it, it is looked for in the book of the page `near`."""
        if self.chain(source_path):
            return source_path
        pages = self.queries.keyword_files(source_path)
        if near and (nearby := self.chain(near)):
            mirrored = paths.relative(source_path, paths.parent(nearby.book))
            pages.append(paths.join(nearby.book, mirrored + KEYWORDS_SUFFIX))
        for page in pages:
            chain = self.chain(page)
            if chain and chain.subject == source_path and chain.docs_page and self.files.is_file(chain.docs_page):
                return chain.docs_page
        return None

    def tree_around(self, path: str) -> FileTree:
        """Return a walk that covers `path`. Sources lie outside the root when the book itself is the workspace."""
        if paths.within(path, self.root):
            return self.index.tree
        return self.remember("tree", lambda: walk(self.files, self.top))

    def _is_tracked(self, path: str) -> bool:
        """A change in a skipped folder, such as `node_modules`, matters only where a page's chain leads."""
        if not self.files.inside(path):
            return False
        if not in_skipped(path, self.root):
            return True
        folder = paths.parent(path)
        return self.index.reads_unwalked(path) or (in_skipped(folder, self.root) and self.index.reads_unwalked(folder))

    def _content_matters(self, path: str) -> bool:
        if is_markdown(path) or language_of(path) or self.files.node(path) is Node.FOLDER:
            return True
        if path.endswith((IGNORE_FILE, *MANIFESTS)):  # These say which sources count, and where imports lead.
            return True
        return bool(self.queries.keyword_files(path))

    def _changed_in_open_chains(self) -> list[str]:
        """Return the files in the chains of the open pages that have changed since the last poll."""
        before, now = self._chain_fingerprints, {}
        for chain in filter(None, map(self.chain, self.files.buffers)):
            for path in filter(None, (chain.origin, chain.docs_page, *chain.pages)):
                now[path] = self.files.fingerprint(path)
        self._chain_fingerprints = now
        return [path for path, fingerprint in now.items() if before.get(path) != fingerprint]


def bounds(root: str, others: Iterable[str] = (), exclude: Exclude = ()) -> Bounds:
    return Bounds(root, tuple(sorted({paths.repository(folder) or folder for folder in (root, *others)})), exclude)
