"""Asks which pages may link to a path. The answers may name too many, so the caller reads the pages to be sure."""

import json
import sqlite3
from collections.abc import Collection
from typing import Any

from kwlsp.base import paths
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index.indexer import compare
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import LINKS
from kwlsp.index.store import decoded, encoded
from kwlsp.pages.reader import Reader

_READINGS = """
SELECT f.path, fingerprint, asked, answers, f.file FROM files f
WHERE stage != 'declarations' AND EXISTS (SELECT 1 FROM pages WHERE file = f.file)"""
# The character after `/` is `0`, so one range has the target and all that lies in it.
_LINKING_INTO = """
SELECT json_group_array(DISTINCT file) FROM linked
WHERE target >= ?1 AND target < ?2 AND (target = ?1 OR target >= ?3)"""


class LinkQueries(BaseQueries):
    def has_links(self) -> bool:
        """Return False in a workspace that is not indexed, for want of a book."""
        return not self._index.is_dormant

    def linking(self, path: str) -> list[str]:
        """Return the other Markdown files that may link to exactly this path."""
        self._index.need(LINKS)
        query = "SELECT path FROM linked l CROSS JOIN pages p ON p.file = l.file WHERE target = ? ORDER BY l.file"
        return [decoded(page) for (page,) in self._all(query, self._target(path))]

    def linking_only_within(self, folder: str) -> set[str]:
        """Return pages in a folder whose links certainly never pass outside it."""
        query = "SELECT path, levels_up FROM pages WHERE path > ? AND path < ? AND levels_up IS NOT NULL"
        prefix = encoded(folder + "/")
        pages = with_checkpoints(self._all(query, prefix, encoded(folder + "0")))
        return {decoded(path) for path, levels_up in pages if levels_up <= path.count(b"/", len(prefix))}

    def linking_for_sure(self, targets: Collection[str], disk: Reader) -> tuple[set[str], set[str]]:
        """Return the pages that are unchanged since they were indexed, and those that may link to or into a target."""

        def ask(db: sqlite3.Connection) -> tuple[list[Any], list[str]]:
            ranges = [(target, target + b"0", target + b"/") for target in map(self._target, targets)]
            return db.execute(_READINGS).fetchall(), [db.execute(_LINKING_INTO, each).fetchone()[0] for each in ranges]

        pages, found = self._index.ask(ask)
        linking = {page for ids in found for page in json.loads(ids)}
        return compare(pages, disk.files)[1], {decoded(page[0]) for page in pages if page[-1] in linking}

    def _target(self, path: str) -> bytes:
        return encoded(paths.composed(paths.relative(path, self._root)))
