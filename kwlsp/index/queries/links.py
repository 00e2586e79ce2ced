"""Asks which pages may link to a path. The answers may name too many, so the caller reads the pages to be sure."""

import sqlite3
from array import array
from collections.abc import Collection, Iterator
from typing import Any

from kwlsp.base import paths
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import LINKS
from kwlsp.index.store import decoded, encoded, stored_dependencies
from kwlsp.pages.reader import Reader
from kwlsp.vfs.dependencies import Dependencies, outdated_batches


class LinkQueries(BaseQueries):
    def has_links(self) -> bool:
        """Return False where there is no book, as links are indexed only beside one."""
        self._index.need(LINKS)
        return not self._index.is_full(LINKS) or bool(self._all("SELECT 1 FROM members WHERE stage = 'links' LIMIT 1"))

    def linking(self, path: str) -> Iterator[str]:
        """Yield the other Markdown files that may link to exactly this path."""
        return self._pages(LINKS, self._key(path))

    def linking_only_within(self, folder: str) -> set[str]:
        """Return pages in a folder whose links certainly never pass outside it."""
        query = "SELECT path, data FROM members WHERE stage = 'links' AND path > ? AND path < ? AND data != ''"
        prefix = encoded(folder + "/")
        pages = with_checkpoints(self._all(query, prefix, encoded(folder + "0")))  # The character after `/` is `0`.
        return {decoded(path) for path, levels_up in pages if int(levels_up) <= path.count(b"/", len(prefix))}

    def linking_for_sure(self, targets: Collection[str], disk: Reader) -> tuple[set[str], set[str]]:
        """Return the pages that are unchanged since they were indexed, and those that may link to or into a target."""

        def ask(db: sqlite3.Connection) -> tuple[dict[int, Dependencies], list[Any], list[bytes]]:
            db.execute("BEGIN")  # The three queries must see one state of the store, while another thread writes.
            with db:
                members = db.execute("SELECT id, batch, path FROM members WHERE stage = 'links'").fetchall()
                return stored_dependencies(db, LINKS.name), members, self._postings_into(db, targets)

        stored, members, postings = self._index.ask(ask)
        linking_ids = _unpacked(postings)
        outdated = outdated_batches(disk.files, stored)
        unchanged = {decoded(path) for _, batch, path in members if batch not in outdated}
        linking = {decoded(path) for page, _, path in members if page in linking_ids}
        return unchanged, linking

    def _key(self, path: str) -> str:
        return paths.composed(paths.relative(path, self._root))

    def _postings_into(self, db: sqlite3.Connection, targets: Collection[str]) -> list[bytes]:
        # The character after `/` is `0`, so one range of keys has the target and all that lies in it.
        query = "SELECT ids FROM postings WHERE stage = 'links' AND key >= ?1 AND key < ?2 AND (key = ?1 OR key >= ?3)"
        keys = [encoded(self._key(target)) for target in targets]
        return [packed for key in keys for (packed,) in db.execute(query, (key, key + b"0", key + b"/"))]


def _unpacked(postings: list[bytes]) -> set[int]:
    return {page for packed in with_checkpoints(postings) for page in array("q", packed)}
