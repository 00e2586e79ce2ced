"""Works out what search needs of all files together: the symbol table, and the pages that list each name."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from struct import Struct

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.index import store, words
from kwlsp.index.symbol_builder import build_table

# Only a page about a page gets its origin's words.
_PAGES = """
SELECT k.file, names, words FROM keyword_files k
LEFT JOIN sources s ON is_about_page AND s.path = source LEFT JOIN words w ON w.file = s.file ORDER BY k.file"""
_ID = Struct("q")
_Pages = defaultdict[bytes, list[bytes]]  # the packed ids of keyword files, by name


def merge(db: store.Database, root: str) -> None:
    """Store both. Other connections may write meanwhile, and their changes stay in the journal."""
    with store.read_transaction(db):
        (serial,) = db.execute("SELECT coalesce(max(serial), 0) FROM journal").fetchone()
        if not serial:
            return
        listed = list(_listed(db))
        table = build_table(db, root, {store.decoded(name): len(pages) // 8 for name, _, pages, _ in listed})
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


def _listed(db: sqlite3.Connection) -> Iterator[tuple[bytes, int, bytes, bytes]]:
    """Yield the rows of `listed`. A name is a template word on a page about a page whose origin lacks it."""
    pages, template_pages = _Pages(list), _Pages(list)
    # A name such as a path has several identifiers, and the origin must have them all.
    parts = cache(lambda name: tuple(words.hashes(words.identifiers(store.decoded(name)))))
    for file, packed, origin_words in with_checkpoints(db.execute(_PAGES)):
        page = _ID.pack(file)
        if origin_words is None:
            for name in words.unpack(packed):
                pages[name].append(page)
        else:
            in_origin = set(array("I", origin_words))
            for name in words.unpack(packed):
                (pages if in_origin.issuperset(parts(name)) else template_pages)[name].append(page)
    for name in with_checkpoints(sorted(pages.keys() | template_pages.keys())):
        real, template = pages.pop(name, []), template_pages.pop(name, [])
        yield name, _ID.unpack((real or template)[0])[0], b"".join(real), b"".join(template)
