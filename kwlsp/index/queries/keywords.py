"""Asks which keyword files list a name, and which are about a source."""

import json
from collections.abc import Iterator

from kwlsp.index.queries.base import BaseQueries
from kwlsp.index.stages import KEYWORDS
from kwlsp.index.store import TEMPLATE_BIT, decoded, encoded


class KeywordQueries(BaseQueries):
    def listed(self, name: str) -> int:
        """Return how many keyword files list a name."""
        self._index.need(KEYWORDS)
        rows = self._all("SELECT length(ids) / 8 FROM postings WHERE stage = 'keywords' AND key = ?", encoded(name))
        return int(rows[0][0]) if rows else 0

    def listing(self, name: str) -> Iterator[str]:
        """Yield the keyword files that list a name: first those whose origin has it, and shorter paths first."""
        return self._pages(KEYWORDS, name)

    def first_listing(self, names: list[str]) -> dict[str, str]:
        """Return the first of each name's `listing`."""
        self._index.need(KEYWORDS)
        query = f"""
            SELECT j.value, m.path FROM json_each(?) j
            CROSS JOIN postings p ON p.stage = 'keywords' AND p.key = CAST(j.value AS BLOB)
            CROSS JOIN members m ON m.stage = 'keywords' AND m.id = p.least_id & ~{TEMPLATE_BIT}"""
        return {name: decoded(path) for name, path in self._all(query, json.dumps(names))}

    def listed_for(self, name: str, most: int, folder: str) -> list[tuple[str, str | None]]:
        """Return keyword files that list a name that their origin has, each with its source path.

        They are the first `most` of `listing`, and up to as many more whose source is in `folder`.
        """
        ids = sorted(posting for posting in self._postings(KEYWORDS, name) if posting < TEMPLATE_BIT)
        if len(ids) > most:
            query = """
                SELECT id FROM members INDEXED BY members_by_origin
                WHERE origin > ? AND origin < ? AND stage = 'keywords' LIMIT ?"""
            # The character after `/` is `0`, so this range is all that lies in the folder.
            in_folder = {page for (page,) in self._all(query, encoded(folder + "/"), encoded(folder + "0"), most)}
            ids[most:] = sorted(in_folder.intersection(ids[most:]))
        query = """
            SELECT m.path, m.origin FROM json_each(?) j
            CROSS JOIN members m ON m.stage = 'keywords' AND m.id = j.value"""
        return [(decoded(path), origin and decoded(origin)) for path, origin in self._all(query, json.dumps(ids))]

    def keyword_files(self, source_path: str) -> list[str]:
        """Return the keyword files whose chain ends in this file, the nearest first."""
        self._index.need(KEYWORDS)
        query = """
            SELECT path FROM members INDEXED BY members_by_origin
            WHERE origin = ? AND stage = 'keywords' ORDER BY id"""
        return [decoded(path) for (path,) in self._all(query, encoded(source_path))]
