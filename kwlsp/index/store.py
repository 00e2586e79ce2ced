"""The tables of the SQLite file, and how a file's rows are replaced.

Each row belongs to one file, and is replaced when that file changes. So the incremental index equals a rebuilt one.
Whatever joins two files is a query, or is worked out afresh by a merge (`merge.py`).
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import NamedTuple

from kwlsp.base.batching import batched
from kwlsp.base.cancellation import check_cancelled, with_checkpoints
from kwlsp.index.words import with_spaces
from kwlsp.vfs.disk import digest

VERSION = 2
MEMORY = ":memory:"
IN_JSON = "IN (SELECT value FROM json_each(?))"
# Only a page about a page can list a template word, so only such a page is given the `words` of its origin.
PAGES_WITH_WORDS = "keyword_files k LEFT JOIN words w ON is_about_page AND w.file = source_id"

Rows = Mapping[str, list[tuple[object, ...]]]  # by table

_ROWS_AT_ONCE = 500  # Requests get their turn between so many.

_SCHEMA = f"""
-- The files that each stage has read. `asked` and `answers` are as in `stages.Provenance`.
CREATE TABLE files (stage TEXT, file INTEGER, path BLOB, fingerprint INTEGER, asked BLOB, answers INTEGER);
CREATE UNIQUE INDEX files_by_id ON files (file, stage);

-- `source` is the origin, or the docs page that embeds it. `names` is packed by `words.pack`.
CREATE TABLE keyword_files (
    file INTEGER UNIQUE, path BLOB, source BLOB, source_id INTEGER, book BLOB, entries INTEGER, is_about_page INTEGER,
    names BLOB);
CREATE INDEX keyword_files_by_source ON keyword_files (source_id, file);
-- These two are as in `links.Links`.
CREATE TABLE links (file INTEGER UNIQUE, targets BLOB, levels_up INTEGER);

CREATE TABLE sources (
    file INTEGER PRIMARY KEY, path BLOB, origin BLOB, fingerprint INTEGER, language TEXT, traits INTEGER);
-- `imports` is JSON, and the others are as `usage.exports` and `usage.references` give them.
CREATE TABLE imports (file INTEGER UNIQUE, imports TEXT, exports TEXT, refs TEXT);
-- These are the `words.hashes` of all the identifiers in a source, wherever they stand.
CREATE TABLE words (file INTEGER UNIQUE, words BLOB);
CREATE TABLE declarations (
    name TEXT, rank INTEGER, depth INTEGER, scope TEXT, owner INTEGER, preference INTEGER, file INTEGER,
    line INTEGER, column INTEGER, utf8 INTEGER, utf16 INTEGER, kind TEXT, form INTEGER, visibility INTEGER,
    head_start INTEGER, head_end INTEGER, extent_start INTEGER, extent_end INTEGER, bases TEXT, traits INTEGER,
    PRIMARY KEY (name, rank, depth, scope, owner, preference, file, line, column)) WITHOUT ROWID;
CREATE INDEX declarations_by_file ON declarations (file, name);
CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY, name TEXT, scope TEXT, owner INTEGER, file INTEGER, words TEXT, text TEXT);
CREATE INDEX descriptions_by_symbol ON descriptions (name, scope, owner);
CREATE INDEX descriptions_by_file ON descriptions (file);

-- A merge writes these three. They hold the journal up to `serial`, and its rows up to there are then deleted.
CREATE TABLE merged (serial INTEGER);
INSERT INTO merged VALUES (0);
CREATE TABLE symbol_table (part BLOB);
CREATE TABLE listed (name BLOB PRIMARY KEY, pages INTEGER, best_page INTEGER) WITHOUT ROWID;
-- The keyword files and sources that have come, changed or gone since the last merge.
CREATE TABLE journal (serial INTEGER PRIMARY KEY AUTOINCREMENT, stage TEXT, file INTEGER, UNIQUE (stage, file));

-- The results of `batches.py`, which depend on many files.
CREATE TABLE batches (
    job TEXT, id INTEGER, files BLOB, files_fingerprint INTEGER, asked BLOB, asked_fingerprint INTEGER,
    folders BLOB, folders_fingerprint INTEGER, data BLOB, PRIMARY KEY (job, id));
PRAGMA user_version = {VERSION};
"""
_FTS5_SCHEMA = "CREATE VIRTUAL TABLE description_words USING fts5 (words, text, content = '', tokenize = porter)"
# These are the tables that each stage fills.
_TABLES = {
    "keywords": ("keyword_files", "links"),
    "declarations": ("sources", "imports", "words", "declarations", "descriptions"),
    "links": ("links",),
}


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
    extent_start: int
    extent_end: int
    bases: str
    traits: int  # the bits of `ranking.Trait`


class Description(NamedTuple):
    """The words that a symbol or a file is found by."""

    name: str
    scope: str
    owner: int
    file: int
    words: str  # of its name
    text: str  # the start of its doc comment


def file_id(path: str) -> int:
    """An id is the same in every index, and smaller for a shorter path. So sorting by id puts the best page first."""
    return min(len(path), 1023) << 52 | digest(path) >> 11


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
                    for statement in (_SCHEMA + (_FTS5_SCHEMA if has_fts5() else "")).split(";"):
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


@contextmanager
def read_transaction(db: Database) -> Iterator[None]:
    """The queries inside this block see one state of the store."""
    with db.lock, db:
        db.execute("BEGIN")
        yield


def replace_files(db: Database, stage: str, files: Sequence[int], batches: Iterable[Rows] = ()) -> None:
    """Drop all that a stage has stored for these files, and store the new rows of those that remain."""
    with transaction(db):
        stored = db.execute(f"SELECT file FROM files WHERE file {IN_JSON} AND stage = ?", (json.dumps(files), stage))
        if dropped := [file for (file,) in stored]:
            _drop(db, stage, json.dumps(dropped))
        if stage != "links":
            journal = "INSERT OR REPLACE INTO journal (stage, file) SELECT ?, value FROM json_each(?)"
            db.execute(journal, (stage, json.dumps(files)))
        (last_description,) = db.execute("SELECT coalesce(max(id), 0) FROM descriptions").fetchone()
        for rows in batches:
            for table, table_rows in rows.items():
                insert(db, table, table_rows)
        _tell_fts5(db, None, "id > ?", last_description)


def insert(db: sqlite3.Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    """A row that is there already is left out, since a language's query may capture a name twice."""
    for part in batched(rows, _ROWS_AT_ONCE):
        check_cancelled()
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(part[0]))})", part)


def clear(db: Database) -> None:
    for stage in _TABLES:
        replace_files(db, stage, [file for (file,) in db.execute("SELECT file FROM files WHERE stage = ?", (stage,))])
    with transaction(db):
        db.execute("DELETE FROM batches")


@cache
def has_fts5() -> bool:
    """Some builds of Python have an SQLite without this module."""
    with closing(sqlite3.connect(MEMORY)) as db:
        try:
            db.execute(_FTS5_SCHEMA)
        except sqlite3.OperationalError:
            return False
    return True


def _drop(db: sqlite3.Connection, stage: str, files: str) -> None:
    if "descriptions" in _TABLES[stage]:
        _tell_fts5(db, "delete", f"file {IN_JSON}", files)
    for table in _TABLES[stage]:
        db.execute(f"DELETE FROM {table} WHERE file {IN_JSON}", (files,))
    db.execute(f"DELETE FROM files WHERE file {IN_JSON} AND stage = ?", (files, stage))


def _tell_fts5(db: sqlite3.Connection, command: str | None, condition: str, parameter: object) -> None:
    """Add some descriptions to the full-text index, or delete them. It keeps no copy, so both need their text."""
    if has_fts5():
        rows = db.execute(f"SELECT id, words, text FROM descriptions WHERE {condition} ORDER BY id", (parameter,))
        db.executemany(
            "INSERT INTO description_words (description_words, rowid, words, text) VALUES (?, ?, ?, ?)",
            ((command, row, with_spaces(words), with_spaces(text)) for row, words, text in with_checkpoints(rows)),
        )


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
