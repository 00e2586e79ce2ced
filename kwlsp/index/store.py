"""The SQLite file: what each batch of files was found to hold.

A stage reads files in batches. A batch is stored whole with the fingerprints of all that it looked at, and is replaced
whole when one of them changes. So the incremental index always equals a rebuilt one.
"""

import json
import pickle
import sqlite3
import sys
import threading
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from kwlsp.vfs.dependencies import Dependencies, pack, unpack_encoded
from kwlsp.vfs.files import digest

VERSION = 1
TEMPLATE_BIT = 1 << 62  # set in a posting whose entry is not in the origin: a template word, or a stale one

_AT_ONCE = 32  # rows in one INSERT
_TOP_BYTE = 7 if sys.byteorder == "little" else 0
_FAINT_BYTES = bytes(range(TEMPLATE_BIT >> 56, 256))

_SCHEMA = f"""
CREATE TABLE batches (
    stage TEXT, id INTEGER, files BLOB, files_fingerprint INTEGER, asked BLOB, asked_fingerprint INTEGER,
    folders BLOB, folders_fingerprint INTEGER, keys BLOB, data BLOB, PRIMARY KEY (stage, id));
CREATE TABLE members (
    stage TEXT, id INTEGER, batch INTEGER, path BLOB, origin BLOB, fingerprint INTEGER, data TEXT);
CREATE UNIQUE INDEX members_by_id ON members (stage, id);
CREATE INDEX members_by_batch ON members (batch);
CREATE INDEX members_by_origin ON members (origin, id, stage) WHERE origin IS NOT NULL AND stage = 'keywords';
CREATE INDEX members_declaring ON members (id, path, origin, stage) WHERE stage = 'declarations';
CREATE TABLE postings (stage TEXT, key BLOB, clear INTEGER, least INTEGER, ids BLOB);
CREATE UNIQUE INDEX postings_by_key ON postings (stage, key);
CREATE TABLE declarations (
    name TEXT, grade INTEGER, depth INTEGER, scope TEXT, owner INTEGER, preference INTEGER, file INTEGER,
    line INTEGER, column INTEGER, utf8 INTEGER, utf16 INTEGER, kind TEXT, form INTEGER, visibility INTEGER,
    head_start INTEGER, head_end INTEGER, bases TEXT,
    PRIMARY KEY (name, grade, depth, scope, owner, preference, file, line, column)) WITHOUT ROWID;
CREATE TABLE sources (file INTEGER PRIMARY KEY, segments TEXT, names TEXT);
CREATE TABLE symbol_table (part BLOB);
CREATE TABLE state (symbol_table_outdated INTEGER, edition INTEGER);
INSERT INTO state VALUES (0, 0);
PRAGMA user_version = {VERSION};
"""


class Database(sqlite3.Connection):
    def __init__(self, path: str) -> None:
        super().__init__(path, timeout=30, isolation_level=None, check_same_thread=False)
        # An index in memory has one connection, on which a reader would see half a transaction.
        self.lock = threading.RLock()


class Row(NamedTuple):
    """One declaration. Rows that agree up to `owner` are one declared thing, and the first stands for it."""

    name: str
    grade: int
    depth: int  # the length of its container's name
    scope: str
    owner: int  # the file or package that it is private to, if any
    preference: int
    file: int
    line: int
    column: int
    utf8: int
    utf16: int
    kind: str
    form: int
    visibility: int
    head_start: int
    head_end: int
    bases: str


class Member(NamedTuple):
    """A file that postings or declarations refer to."""

    path: str
    origin: str | None = None
    fingerprint: int = 0
    data: str = ""


@dataclass
class Output:
    """What a stage makes of one batch."""

    members: list[Member] = field(default_factory=list)
    postings: defaultdict[str, list[bytes]] = field(default_factory=lambda: defaultdict(list))  # each a `posting`
    declarations: list[tuple[object, ...]] = field(default_factory=list)  # plain tuples pickle five times faster
    sources: list[tuple[int, str, str]] = field(default_factory=list)  # id, path and scope segments, names
    data: bytes = b""
    rough: bool = False  # good enough for now


class Reading(NamedTuple):
    """An `Output`, packed by the worker, with what it depended on."""

    dependencies: Dependencies
    keys: bytes
    data: bytes
    # Members, the postings of `keys`, declarations and sources. As objects, many batches would shred the heap.
    pickled: bytes


def reading(output: Output, dependencies: Dependencies) -> Reading:
    members = [
        (file_id(path), encoded(path), encoded(origin) if origin else None, fingerprint, data)
        for path, origin, fingerprint, data in output.members
    ]
    keys = [key for key in output.postings if "\0" not in key]  # `pack` cannot hold it, nor can a name or a path
    postings = [*map(b"".join, map(output.postings.__getitem__, keys))]
    pickled = pickle.dumps((members, postings, output.declarations, output.sources))
    return Reading(dependencies, pack(keys), output.data, pickled)


@lru_cache(maxsize=1024)  # a batch needs each more than once
def file_id(path: str) -> int:
    """The same in every index, and smaller for a shorter path: the least posting of a name is its best entry."""
    return min(len(path), 1023) << 52 | digest(path) >> 11


def posting(path: str, is_template_word: bool = False) -> bytes:
    return (file_id(path) | TEMPLATE_BIT * is_template_word).to_bytes(8, sys.byteorder)


def encoded(path: str) -> bytes:
    """SQLite's text cannot hold a file name that is not UTF-8."""
    return path.encode("utf-8", "surrogatepass")


def decoded(path: bytes) -> str:
    return path.decode("utf-8", "surrogatepass")


def connect(path: str) -> Database:
    db = Database(path)
    try:
        db.execute("PRAGMA page_size = 8192")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("PRAGMA journal_size_limit = 1000000")
        if _version(db) == 0:
            with transaction(db):
                if _version(db) == 0:  # unless another process was first
                    for statement in _SCHEMA.split(";"):
                        db.execute(statement)
        if _version(db) != VERSION:
            raise sqlite3.DatabaseError("it was written by another version")
    except sqlite3.Error:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    with db.lock, db:
        db.execute("BEGIN IMMEDIATE")
        yield
    db.execute("PRAGMA shrink_memory")


def clear(db: Database) -> None:
    with transaction(db):
        for table in ("batches", "members", "postings", "declarations", "sources"):
            db.execute(f"DELETE FROM {table}")
        db.execute("UPDATE state SET symbol_table_outdated = 1")


def stored_dependencies(db: sqlite3.Connection, stage: str) -> dict[int, Dependencies]:
    """By batch, in the order of their storing, in which neighbours read the same folders."""
    rows = db.execute(
        f"SELECT id, {', '.join(Dependencies._fields)} FROM batches WHERE stage = ? ORDER BY rowid", (stage,)
    )
    return {row[0]: Dependencies._make(row[1:]) for row in rows}


def origins(db: sqlite3.Connection) -> list[str]:
    query = """
        SELECT DISTINCT origin FROM members INDEXED BY members_by_origin
        WHERE origin IS NOT NULL AND stage = 'keywords' ORDER BY origin"""
    return [decoded(origin) for (origin,) in db.execute(query)]


def is_empty(db: sqlite3.Connection, stage: str) -> bool:
    return not db.execute("SELECT 1 FROM batches WHERE stage = ?", (stage,)).fetchone()


def replace(db: sqlite3.Connection, stage: str, dropped: Iterable[int], added: dict[int, Reading]) -> None:
    """Drop some batches of a stage and add others. The caller holds a transaction."""
    gone: set[int] = set()
    changed = defaultdict[bytes, bytearray](bytearray)
    for batch in dropped:
        changed.update({key: bytearray() for key in _drop(db, stage, batch, gone) if key not in changed})
    if stage == "declarations":
        _undeclare(db, gone)
    for batch, new in added.items():
        members, postings, declarations, sources = pickle.loads(new.pickled)
        _insert(db, "batches", [(stage, batch, *new.dependencies, new.keys, new.data)])
        _insert(db, "members", [(stage, member[0], batch, *member[1:]) for member in members])
        _insert(db, "declarations", declarations)
        _insert(db, "sources", sources)
        for key, ids in zip(unpack_encoded(new.keys), postings, strict=True):
            changed[key] += ids
    if db.execute("SELECT 1 FROM postings WHERE stage = ?", (stage,)).fetchone():
        gone |= {member | TEMPLATE_BIT for member in gone}
        for key, ids in changed.items():
            _repost(db, stage, key, gone, ids)
    else:
        fresh = [(stage, key, _clear(ids), min(_ids(ids)), ids) for key in sorted(changed) if (ids := changed[key])]
        _insert(db, "postings", fresh)


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Many rows a statement take up to a third less time than one each."""
    if rows:
        verb = "INSERT OR IGNORE" if table == "declarations" else "INSERT"  # a name may be captured twice
        row, whole = f"({', '.join('?' * len(rows[0]))})", len(rows) - len(rows) % _AT_ONCE
        if whole:
            groups = ([*chain.from_iterable(rows[at : at + _AT_ONCE])] for at in range(0, whole, _AT_ONCE))
            db.executemany(f"{verb} INTO {table} VALUES {', '.join([row] * _AT_ONCE)}", groups)
        db.executemany(f"{verb} INTO {table} VALUES {row}", rows[whole:])


def _drop(db: sqlite3.Connection, stage: str, batch: int, gone: set[int]) -> list[bytes]:
    where = "WHERE stage = ? AND batch = ?", (stage, batch)
    gone.update(member for (member,) in db.execute(f"SELECT id FROM members {where[0]}", where[1]))
    db.execute(f"DELETE FROM members {where[0]}", where[1])
    row = db.execute("SELECT keys FROM batches WHERE stage = ? AND id = ?", (stage, batch)).fetchone()
    db.execute("DELETE FROM batches WHERE stage = ? AND id = ?", (stage, batch))
    return unpack_encoded(row[0]) if row else []


def _undeclare(db: sqlite3.Connection, files: set[int]) -> None:
    """Declarations are stored by name, and found again through each file's list of names."""
    ids, among = (json.dumps(list(files)),), "IN (SELECT value FROM json_each(?))"
    lists = db.execute(f"SELECT names FROM sources WHERE file {among}", ids)
    names = json.dumps(list({name for (listed,) in lists for name in listed.split("\n")}))
    db.execute(f"DELETE FROM declarations WHERE name {among} AND +file {among}", (names, *ids))
    db.execute(f"DELETE FROM sources WHERE file {among}", ids)


def _repost(db: sqlite3.Connection, stage: str, key: bytes, gone: set[int], added: bytearray) -> None:
    ids, clear = _ids(added), _clear(added)
    row = db.execute("SELECT rowid, clear, ids FROM postings WHERE stage = ? AND key = ?", (stage, key)).fetchone()
    if row is None:
        if ids:
            _insert(db, "postings", [(stage, key, clear, min(ids), added)])
        return
    kept, clear = _ids(row[2]), clear + row[1]
    if gone and (lost := gone.intersection(kept)):
        if lost == set(ids):
            return
        kept = array("q", [member for member in kept if member not in lost])
        clear -= sum(map(TEMPLATE_BIT.__gt__, lost))
    if ids := kept + ids:
        values = clear, min(ids), ids.tobytes(), row[0]
        db.execute("UPDATE postings SET clear = ?, least = ?, ids = ? WHERE rowid = ?", values)
    else:
        db.execute("DELETE FROM postings WHERE rowid = ?", (row[0],))


def _clear(packed: bytearray) -> int:
    """The number of pages that list the name, other than as a template word."""
    return len(packed[_TOP_BYTE::8].translate(None, _FAINT_BYTES))


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _ids(packed: bytes | bytearray) -> "array[int]":
    return array("q", packed)
