"""The least that Python must do for a row, on one core, with none of kwlsp's checks."""

import os
import re
import sqlite3
import tempfile
from array import array
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

from tools.bench.watch import timed

_ENTRY = re.compile(rb"- \*\*`([^`]+)")


def floors(book):
    times = defaultdict(list)
    for _ in range(3):
        timed(times["stat floor"], _stat, book)
        timed(times["names floor"], _names, book)
    return {name: median(seconds) for name, seconds in times.items()}


def _files(book):
    return [folder + os.sep + name for folder, _, names in os.walk(book) for name in names]


def _stat(book):
    for path in _files(book):
        os.stat(path)


def _names(book):
    postings = defaultdict(lambda: array("q"))
    for number, path in enumerate(_files(book)):
        if path.endswith("_kw.md"):
            with open(path, "rb", buffering=0) as page:
                for name in set(_ENTRY.findall(page.read())):
                    postings[name].append(number)
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(Path(folder, "names"))) as db, db:
        db.execute("CREATE TABLE postings (name BLOB PRIMARY KEY, ids BLOB)")
        db.executemany("INSERT INTO postings VALUES (?, ?)", sorted(postings.items()))
