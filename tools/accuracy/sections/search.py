"""Checks that symbol search puts first what a query means, on PyTorch and on Django.

A table has a row for each query: its class, the query, `within` and `accepted`. One of the accepted results must be
among the first `within`. Each is `PATH#NAME`: the end of a path, and a regular expression for the name. With no name,
any result in that file counts, but for the class `file`, where only the file itself does. The rows are model-labelled.
"""

import csv
import re
import shutil
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.features.symbols import SymbolMatch, symbols
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options

PYTORCH_TABLE = setup.REFERENCE / "queries.tsv"
PYTORCH_TARGET = 0.95
DJANGO = "django==5.2"
DJANGO_TABLE = Path(__file__).parents[1] / "queries" / "django.tsv"
DJANGO_TARGET = 0.90


class LabelledQuery(NamedTuple):
    category: str
    text: str
    within: int
    accepted: list[str]

    def accepts(self, symbol: SymbolMatch) -> bool:
        if self.category == "file" and symbol.kind != "file":
            return False
        for path, _, name in (accepted.partition("#") for accepted in self.accepted):
            if (not path or symbol.origin.endswith("/" + path)) and (not name or re.fullmatch(name, symbol.name)):
                return True
        return False


def run(options: Options) -> bool:
    scores = []
    if PYTORCH_TABLE.exists():
        scores.append(score("PyTorch", setup.book(options.book), PYTORCH_TABLE, PYTORCH_TARGET))
    else:
        print(f"PyTorch is skipped, as there is no table at {PYTORCH_TABLE}; set KWLSP_REFERENCE")
    scores.append(score("Django", _django_book(), DJANGO_TABLE, DJANGO_TARGET))
    return print_scores("search", scores)


def score(title: str, root: Path, table: Path, target: float) -> Score:
    """Print the misses of one table, and return its score."""
    with table.open(encoding="utf-8", newline="") as file:
        queries = [
            LabelledQuery(row["class"], row["query"], int(row["within"]), row["accepted"].split(";"))
            for row in csv.DictReader(file, delimiter="\t")
        ]
    right = 0
    with Workspace(paths.absolute(root)) as workspace:
        for query in queries:
            first = symbols(workspace, query.text)[: query.within]
            if any(map(query.accepts, first)):
                right += 1
                continue
            print(f"{title}: {query.text}\n  expected {' or '.join(query.accepted)}")
            for symbol in first:
                print(f"  found    {workspace.relative(symbol.location.path)}#{symbol.name} ({symbol.kind})")
    return Score(title, len(queries), right, target)


def _django_book() -> Path:
    """Return Django's sources, with the book that `kwlsp generate` writes."""
    folder = setup.WORK / "django"
    if not (folder / ".git").exists():
        shutil.rmtree(folder, ignore_errors=True)
        wheels = setup.WORK / "wheels" / "django"
        setup.run(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", wheels, DJANGO)
        with zipfile.ZipFile(next(wheels.glob("*.whl"))) as wheel:
            names = [name for name in wheel.namelist() if name.startswith("django/")]
            wheel.extractall(folder, [name for name in names if not name.endswith((".po", ".mo"))])
        setup.run("git", "init", "--quiet", folder)
    setup.run(sys.executable, "-m", "kwlsp", "generate", "--root", folder)
    return folder
