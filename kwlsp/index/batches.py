"""Packs what a stage made of a batch of files, and replaces batches in the store."""

import json
import pickle
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kwlsp.base.batching import batched
from kwlsp.base.cancellation import check_cancelled
from kwlsp.index.store import TEMPLATE_BIT, Output, encoded, file_id
from kwlsp.vfs.dependencies import Dependencies, pack, unpack_encoded

_ROWS_AT_ONCE = 500  # Requests get their turn between so many.
_IN_JSON = "IN (SELECT value FROM json_each(?))"


class PackedOutput(NamedTuple):
    """An `Output` as a worker sends it, with what it depended on."""

    dependencies: Dependencies
    keys: bytes
    data: bytes
    # The members, the postings of `keys` and the rows of the other tables stay pickled until they are stored,
    # since the objects of many batches would fragment the heap.
    pickled: bytes


def pack_output(output: Output, dependencies: Dependencies) -> PackedOutput:
    members = [
        (file_id(path), encoded(path), encoded(origin) if origin else None, fingerprint, data)
        for path, origin, fingerprint, data in output.members
    ]
    keys = [key for key in output.postings if "\0" not in key]  # `pack` cannot hold a NUL, and no name or path has one.
    postings = [b"".join(output.postings[key]) for key in keys]
    pickled = pickle.dumps((members, postings, output.declarations, output.sources, output.descriptions))
    return PackedOutput(dependencies, pack(keys), output.data, pickled)


def replace_batches(
    db: sqlite3.Connection, stage: str, obsolete: Iterable[int], outputs: dict[int, PackedOutput]
) -> None:
    """Drop the obsolete batches, and store `outputs` in place of any earlier ones. The caller holds a transaction."""
    removed_files: set[int] = set()
    added_ids = defaultdict[bytes, bytearray](bytearray)  # It has an entry for each key whose postings change.
    for batch in (*obsolete, *outputs):
        files, keys = _drop_batch(db, stage, batch)
        removed_files.update(files)
        for key in keys:
            added_ids.setdefault(key, bytearray())
    if stage == "declarations":
        _drop_declarations(db, removed_files)
    (last_description,) = db.execute("SELECT coalesce(max(id), 0) FROM descriptions").fetchone()
    for batch, output in outputs.items():
        members, postings, declarations, sources, descriptions = pickle.loads(output.pickled)
        _insert(db, "batches", [(stage, batch, *output.dependencies, output.keys, output.data)])
        _insert(db, "members", [(stage, member_id, batch, *rest) for member_id, *rest in members])
        _insert(db, "declarations", declarations, verb="INSERT OR IGNORE")  # A query may capture a name twice.
        _insert(db, "sources", sources)
        _insert(db, "descriptions", [(None, *description) for description in descriptions])
        for key, ids in zip(unpack_encoded(output.keys), postings, strict=True):
            added_ids[key] += ids
    db.execute(
        "INSERT INTO description_words (rowid, words, text) SELECT id, words, text FROM descriptions WHERE id > ?",
        (last_description,),
    )
    _update_postings(db, stage, removed_files, added_ids)


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]], verb: str = "INSERT") -> None:
    for part in batched(rows, _ROWS_AT_ONCE):
        check_cancelled()
        db.executemany(f"{verb} INTO {table} VALUES ({', '.join('?' * len(part[0]))})", part)


def _drop_batch(db: sqlite3.Connection, stage: str, batch: int) -> tuple[list[int], list[bytes]]:
    """Return the ids of the batch's files and the keys that they are posted under, if it was stored."""
    row = db.execute("SELECT keys FROM batches WHERE stage = ? AND id = ?", (stage, batch)).fetchone()
    if row is None:
        return [], []
    files = [file for (file,) in db.execute("SELECT id FROM members WHERE stage = ? AND batch = ?", (stage, batch))]
    db.execute("DELETE FROM members WHERE stage = ? AND batch = ?", (stage, batch))
    db.execute("DELETE FROM batches WHERE stage = ? AND id = ?", (stage, batch))
    return files, unpack_encoded(row[0])


def _drop_declarations(db: sqlite3.Connection, files: set[int]) -> None:
    ids = (json.dumps(list(files)),)
    # The word index keeps no copy of a description, so it must be told which words to forget.
    db.execute(
        f"""INSERT INTO description_words (description_words, rowid, words, text)
        SELECT 'delete', id, words, text FROM descriptions WHERE file {_IN_JSON} ORDER BY id""",
        ids,
    )
    for table in "declarations", "descriptions", "sources":
        db.execute(f"DELETE FROM {table} WHERE file {_IN_JSON}", ids)


def _update_postings(
    db: sqlite3.Connection, stage: str, removed_files: set[int], added_ids: dict[bytes, bytearray]
) -> None:
    removed = removed_files | {file | TEMPLATE_BIT for file in removed_files}
    is_first_store = not db.execute("SELECT 1 FROM postings WHERE stage = ?", (stage,)).fetchone()
    rows = []
    for key in sorted(added_ids):
        check_cancelled()
        ids = array("q", added_ids[key])
        if not is_first_store:
            stored = db.execute("SELECT ids FROM postings WHERE stage = ? AND key = ?", (stage, key)).fetchone()
            before = array("q", stored[0] if stored else b"")
            lost = removed.intersection(before)
            if lost == set(ids):
                continue
            ids.extend([posting for posting in before if posting not in lost] if lost else before)
        if ids:
            page_count = len([posting for posting in ids if posting < TEMPLATE_BIT])
            rows.append((stage, key, page_count, min(ids), ids.tobytes()))
        else:
            db.execute("DELETE FROM postings WHERE stage = ? AND key = ?", (stage, key))
    _insert(db, "postings", rows, verb="INSERT OR REPLACE")
