"""The steps that measure the least that Python must do for a row, on one core and with none of kwlsp's care."""

import os
import re
import sqlite3
import sys
import tempfile
import timeit
from array import array
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import tree_sitter
import tree_sitter_cpp
import tree_sitter_python

from tools.bench.questions import Questions
from tools.bench.stopwatch import Figures, TimedServer, p95, timed

_ENTRY = re.compile(rb"- \*\*`([^`]+)")
_BARE_SERVER = """
from pygls.lsp.server import LanguageServer
server = LanguageServer("bare", "0")
server.feature("workspace/symbol")(lambda params: [])
server.start_io()
"""


def bare_server(book: Path, questions: Questions) -> Figures:
    starts = []
    answers: list[float] = []
    for _ in range(5):
        with TimedServer([sys.executable, "-c", _BARE_SERVER], book) as server:
            starts.append(server.elapsed())
            for _ in range(40):
                with timed(answers):
                    server.symbols("")
            memory = server.memory.sample()
    return {"bare-start": median(starts), "bare-answer": p95(answers), "bare-memory": memory}


def file_work(book: Path, questions: Questions) -> Figures:
    works = {"stat": _stat_files, "read": read_files, "postings": _store_postings}
    return {name: timeit.timeit(partial(work, book), number=1) for name, work in works.items()}


def parsing(book: Path, questions: Questions) -> Figures:
    python = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    cpp = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
    parsers = {".py": python, ".h": cpp, ".cpp": cpp, ".cuh": cpp}
    times: list[float] = []
    for path in map(Path, _files(book)):
        if path.suffix in parsers:
            with timed(times):
                parsers[path.suffix].parse(path.read_bytes())
    return {"parse": sum(times)}


def read_files(book: Path) -> None:
    for path in _files(book):
        with open(path, "rb", buffering=0) as file:
            file.read()


def _files(book: Path) -> list[str]:
    return [folder + os.sep + name for folder, _, names in os.walk(book) for name in names]


def _stat_files(book: Path) -> None:
    for path in _files(book):
        os.stat(path)


def _store_postings(book: Path) -> None:
    """Store which keyword files list each name."""
    postings: dict[bytes, array[int]] = defaultdict(lambda: array("q"))
    for number, path in enumerate(_files(book)):
        if path.endswith("_kw.md"):
            with open(path, "rb", buffering=0) as page:
                for name in set(_ENTRY.findall(page.read())):
                    postings[name].append(number)
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(Path(folder, "names"))) as database:
        database.execute("CREATE TABLE postings (name BLOB PRIMARY KEY, ids BLOB)")
        database.executemany("INSERT INTO postings VALUES (?, ?)", sorted(postings.items()))
        database.commit()
