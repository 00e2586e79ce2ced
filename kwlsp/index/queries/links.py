"""Asks which pages may link to a path. The answers may name too many, so the caller reads the pages to be sure."""

from array import array
from collections.abc import Iterator

from kwlsp.base.cancellation import check_cancelled
from kwlsp.index.links import Links, path_hash
from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import LINKS, Provenance
from kwlsp.index.store import decoded
from kwlsp.vfs.files import Files

_PAGES = "links l CROSS JOIN files f ON f.file = l.file AND stage != 'declarations'"
_PAGES_AT_ONCE = 200  # Other requests get the connection between so many.


class LinkQueries(BaseQueries):
    def has_links(self) -> bool:
        """Return False in a workspace that is not indexed, for want of a book."""
        return not self._index.is_dormant

    def linking(self, path: str) -> list[str]:
        """Return the Markdown files that may link to exactly this path."""
        self._index.need(LINKS)
        query = f"SELECT l.file, path FROM {_PAGES} WHERE instr(targets, ?)"
        return [decoded(page) for _, page in sorted(self._scan(query, array("I", [path_hash(path)]).tobytes()))]

    def unchanged_links(self, files: Files) -> Iterator[tuple[str, Links]]:
        """Yield the Markdown files that are still as they were indexed, each with its links."""
        query = f"""
            SELECT l.rowid, path, fingerprint, asked, answers, targets, levels_up FROM {_PAGES}
            WHERE l.rowid > ? ORDER BY l.rowid LIMIT {_PAGES_AT_ONCE}"""
        last = 0
        while rows := self._all(query, last):
            check_cancelled()
            last = rows[-1][0]
            for _, stored_path, fingerprint, asked, answers, targets, levels_up in rows:
                path, known = decoded(stored_path), Provenance(fingerprint, asked, answers)
                if known.has_same_bytes(files, path) and known.has_same_answers(files):
                    yield path, Links(array("I", targets), levels_up)
