"""The tables of the SQLite file, and the records that go into them.

A stage reads files in batches. A batch is stored whole with the fingerprints of all that it looked at, and is replaced
whole when one of them changes. So the incremental index always equals a rebuilt one.
"""

import sqlite3
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from kwlsp.vfs.dependencies import Dependencies, unpack
from kwlsp.vfs.disk import digest

VERSION = 1
MEMORY = ":memory:"
TEMPLATE_BIT = 1 << 62  # It is set in a posting whose name is not in the origin: a template word, or a stale entry.

_SCHEMA = f"""
-- A batch has its `Dependencies`, the keys that its files are posted under, and whatever else its stage keeps.
CREATE TABLE batches (
    stage TEXT, id INTEGER, files BLOB, files_fingerprint INTEGER, asked BLOB, asked_fingerprint INTEGER,
    folders BLOB, folders_fingerprint INTEGER, keys BLOB, data BLOB, PRIMARY KEY (stage, id));
-- A member is a file that a stage has read.
CREATE TABLE members (
    stage TEXT, id INTEGER, batch INTEGER, path BLOB, origin BLOB, fingerprint INTEGER, data TEXT);
CREATE UNIQUE INDEX members_by_id ON members (stage, id);
CREATE INDEX members_by_batch ON members (batch);
CREATE INDEX members_by_origin ON members (origin, id, stage) WHERE origin IS NOT NULL AND stage = 'keywords';
CREATE INDEX members_declaring ON members (id, path, origin, stage) WHERE stage = 'declarations';
-- A key is a name or a link's target, and `ids` are the pages that have it. `page_count` leaves out template words.
CREATE TABLE postings (stage TEXT, key BLOB, page_count INTEGER, least_id INTEGER, ids BLOB);
CREATE UNIQUE INDEX postings_by_key ON postings (stage, key);
CREATE TABLE declarations (
    name TEXT, rank INTEGER, depth INTEGER, scope TEXT, owner INTEGER, preference INTEGER, file INTEGER,
    line INTEGER, column INTEGER, utf8 INTEGER, utf16 INTEGER, kind TEXT, form INTEGER, visibility INTEGER,
    head_start INTEGER, head_end INTEGER, bases TEXT, traits INTEGER,
    PRIMARY KEY (name, rank, depth, scope, owner, preference, file, line, column)) WITHOUT ROWID;
CREATE INDEX declarations_by_file ON declarations (file, name);
CREATE TABLE sources (
    file INTEGER PRIMARY KEY, path BLOB, origin BLOB, language TEXT, traits INTEGER, exports TEXT, refs TEXT);
CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY, name TEXT, scope TEXT, owner INTEGER, file INTEGER, words TEXT, text TEXT);
CREATE INDEX descriptions_by_symbol ON descriptions (name, scope, owner);
CREATE INDEX descriptions_by_file ON descriptions (file);
CREATE VIRTUAL TABLE description_words USING fts5 (
    words, text, content = descriptions, content_rowid = id, tokenize = porter);
CREATE TABLE symbol_table (part BLOB);
CREATE TABLE state (symbol_table_outdated INTEGER, edition INTEGER);
INSERT INTO state VALUES (0, 0);
PRAGMA user_version = {VERSION};
"""


class Database(sqlite3.Connection):
    def __init__(self, path: str) -> None:
        super().__init__(path, timeout=30, isolation_level=None, check_same_thread=False)
        self.path = path
        # An index in memory has one connection, on which a reader would see half a transaction.
        self.lock = threading.RLock()


class Row(NamedTuple):
    """One declaration. Rows that agree up to `owner` declare one symbol, and the first of them stands for it."""

    name: str
    rank: int
    depth: int  # the length of its container's name
    scope: str
    owner: int  # the file or package that it is private to, if any
    preference: int  # A body comes before a prototype, and that before a forward declaration.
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
    traits: int  # the bits of `ranking.Trait`


class SourceRow(NamedTuple):
    """One source file, with what ranking needs to know of it."""

    file: int
    path: bytes
    origin: bytes
    language: str
    traits: int
    exports: str | None  # as `usage.exports` gives them
    refs: str  # as `usage.references` gives them


class Description(NamedTuple):
    """The words that a symbol or a file is found by."""

    name: str
    scope: str
    owner: int
    file: int
    words: str  # of its name
    text: str  # the start of its doc comment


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
    # These are each a `Row`, a `SourceRow` and a `Description`. Plain tuples pickle faster.
    declarations: list[tuple[object, ...]] = field(default_factory=list)
    sources: list[tuple[object, ...]] = field(default_factory=list)
    descriptions: list[tuple[object, ...]] = field(default_factory=list)
    data: bytes = b""
    is_provisional: bool = False


@lru_cache(maxsize=1024)  # A batch needs each id more than once.
def file_id(path: str) -> int:
    """An id is the same in every index, and smaller for a shorter path. So a name's least posting is its best entry."""
    return min(len(path), 1023) << 52 | digest(path) >> 11


def posting(path: str, is_template_word: bool = False) -> bytes:
    """Return a page's id as one item of an `array("q")`."""
    flag = TEMPLATE_BIT if is_template_word else 0
    return (file_id(path) | flag).to_bytes(8, sys.byteorder)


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
                if _version(db) == 0:  # Another process may have been first.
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
        for table in ("batches", "members", "postings", "declarations", "sources", "descriptions"):
            db.execute(f"DELETE FROM {table}")
        db.execute("INSERT INTO description_words (description_words) VALUES ('delete-all')")
        db.execute("UPDATE state SET symbol_table_outdated = 1")


def stored_dependencies(db: sqlite3.Connection, stage: str) -> dict[int, Dependencies]:
    """Return them by batch, in the order of storing, in which neighbours read the same folders."""
    rows = db.execute(
        f"SELECT id, {', '.join(Dependencies._fields)} FROM batches WHERE stage = ? ORDER BY rowid", (stage,)
    )
    return {row[0]: Dependencies._make(row[1:]) for row in rows}


def listed_folders(db: sqlite3.Connection, *stages: str) -> set[str]:
    """Return the folders whose listings the batches of these stages depend on."""
    folders: set[str] = set()
    for stage in stages:
        for (packed,) in db.execute("SELECT folders FROM batches WHERE stage = ?", (stage,)):
            folders.update(listing.removesuffix("/") for listing in unpack(packed))
    return folders


def origins(db: sqlite3.Connection) -> list[str]:
    query = """
        SELECT DISTINCT origin FROM members INDEXED BY members_by_origin
        WHERE origin IS NOT NULL AND stage = 'keywords' ORDER BY origin"""
    return [decoded(origin) for (origin,) in db.execute(query)]


def is_empty(db: sqlite3.Connection, stage: str) -> bool:
    return not db.execute("SELECT 1 FROM batches WHERE stage = ?", (stage,)).fetchone()


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
