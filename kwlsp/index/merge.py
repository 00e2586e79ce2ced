"""Works out what search needs of all files together: the symbol table, and how many pages list each name."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from itertools import compress
from operator import not_

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index import store, words
from kwlsp.index.symbol_builder import build_table


class _Tally:
    """Counts the pages that list each name, and notes the first of them."""

    def __init__(self) -> None:
        self.pages = Counter[bytes]()
        self._first_pages: list[int] = []  # in the order of `pages`, which puts each new name last

    def add(self, page: int, names: Iterable[bytes]) -> None:
        self.pages.update(names)
        self._first_pages += [page] * (len(self.pages) - len(self._first_pages))

    def first_pages(self) -> dict[bytes, int]:
        return dict(zip(self.pages, self._first_pages, strict=True))


def merge(db: store.Database, root: str) -> None:
    """Store both. Other connections may write meanwhile, and their changes stay in the journal."""
    with store.read_transaction(db):
        (serial,) = db.execute("SELECT coalesce(max(serial), 0) FROM journal").fetchone()
        if not serial:
            return
        listed, pages_by_name = _listed(db)
        table = build_table(db, root, pages_by_name)
    with store.transaction(db):
        # Another process may have merged a later state by now.
        if db.execute("UPDATE merged SET serial = ?1 WHERE serial < ?1", (serial,)).rowcount:
            db.execute("DELETE FROM journal WHERE serial <= ?", (serial,))
            db.execute("DELETE FROM listed")
            db.execute("DELETE FROM symbol_table")
            store.insert(db, "listed", listed)
            db.executemany("INSERT INTO symbol_table VALUES (?)", ((part,) for part in table.packed()))


def merge_in(store_path: str, root: str) -> None:
    """A worker calls this, as it cannot be sent a connection."""
    with closing(store.connect(store_path)) as db:
        db.execute("PRAGMA wal_autocheckpoint = 0")  # The writer does that, after it has published the table.
        merge(db, root)


def _listed(db: sqlite3.Connection) -> tuple[list[tuple[bytes, int, int]], dict[str, int]]:
    """Return the rows of `listed`, and how many pages list each name other than as a template word."""
    real, template = _Tally(), _Tally()
    # A name such as a path has several identifiers, and the origin must have them all.
    parts = cache(lambda name: tuple(words.hashes(words.identifiers(store.decoded(name)))))
    query = f"SELECT k.file, names, words FROM {store.PAGES_WITH_WORDS} ORDER BY k.file"
    for page, packed, origin_words in with_checkpoints(db.execute(query)):
        names = words.unpack(packed)
        if origin_words is not None:
            in_origin = list(map(set(array("I", origin_words)).issuperset, map(parts, names)))
            template.add(page, compress(names, map(not_, in_origin)))
            names = list(compress(names, in_origin))
        real.add(page, names)
    best_pages = sorted((template.first_pages() | real.first_pages()).items())
    listed = [(name, real.pages[name] + template.pages[name], page) for name, page in best_pages]
    return listed, {store.decoded(name): real.pages[name] for name, _ in best_pages}
