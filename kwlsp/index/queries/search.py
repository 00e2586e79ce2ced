"""The queries behind symbol search."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from kwlsp.index.queries.base import BaseQueries

# A word in the name counts twice as much as one in the doc comment.
_DESCRIBED = """
SELECT d.name, d.scope, d.owner, -bm25(description_words, 2, 1) AS score
FROM description_words CROSS JOIN descriptions d ON d.id = description_words.rowid
WHERE description_words MATCH ? ORDER BY score DESC, d.name, d.file, d.scope LIMIT ?"""


class Described(NamedTuple):
    """A symbol whose name or doc comment has the words that were asked for."""

    name: str
    scope: str
    owner: int
    score: float  # by BM25


class SearchQueries(BaseQueries):
    def described(self, words: Sequence[str], required: int, most: int) -> list[Described]:
        """Return the symbols that `required` of the words describe, in any inflection, the best first."""
        groups = (" ".join(f'"{word}"' for word in group) for group in combinations(words, required))
        return list(map(Described._make, self._all(_DESCRIBED, " OR ".join(f"({group})" for group in groups), most)))

    def description(self, name: str, scope: str, owner: int) -> str:
        """Return the start of a symbol's doc comment, which may stand at its prototype in another file."""
        query = "SELECT text FROM descriptions WHERE name = ? AND scope = ? AND owner = ? AND text != '' ORDER BY file"
        rows = self._all(query + " LIMIT 1", name, scope, owner)
        return str(rows[0][0]) if rows else ""
