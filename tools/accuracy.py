"""Check where definitions land in a real book against independent oracles: `make accuracy [BOOK=...]`."""

import argparse
import os
import random
import sys
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.keywords import Entry
from kwlsp.book.pages import KEYWORDS_SUFFIX
from kwlsp.features.definition import definition
from kwlsp.resolve import names
from kwlsp.source.languages import language_of
from kwlsp.source.model import Role
from kwlsp.workspace.workspace import Workspace
from tools import oracles, setup

DECLARED, DECLARED_TARGET = 2_000, 0.98
IMPORTED, IMPORTED_TARGET = 500, 0.95
JUMPS = 50
PAGES = 6_000  # that the samples are drawn from
GENERATED = "/ATen/ops/"  # most of PyTorch's files, all alike; at most a tenth of a sample


class Listed(NamedTuple):
    page: str
    origin: Path
    entry: Entry


class Result(NamedTuple):
    listed: Listed
    expected: set[tuple[Path, int]]  # line 0 is the file as a whole
    landed: tuple[Path, int] | None

    @property
    def right(self):
        return bool(self.landed) and bool({self.landed, (self.landed[0], 0)} & self.expected)


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy", description=__doc__)
    parser.add_argument("book", nargs="?", help="a repository that has a book; by default PyTorch's is built")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jumps", action="store_true", help=f"print {JUMPS} C++ jumps to another file, to be read")
    arguments = parser.parse_args()
    root, chance = setup.book(arguments.book), random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["KWLSP_CACHE_DIR"] = cache
        with Workspace(paths.absolute(root)) as workspace:
            entries = listed_entries(workspace, chance)
            if arguments.jumps:
                return print_jumps(workspace, entries)
            return report(root, declared_rows(workspace, entries) | imported_rows(workspace, entries))


def listed_entries(workspace, chance):
    """The entries of some keyword files whose origin is source code, each name once an origin, in random order."""
    pages = sorted(paths.absolute(page) for page in Path(workspace.root).rglob(f"*{KEYWORDS_SUFFIX}"))
    entries = {}
    for page in chance.sample(pages, min(PAGES, len(pages))):
        origin, file = workspace.source_path(page), workspace.files.read(page)
        keywords = workspace.keywords(file) if origin and file and language_of(origin) else None
        for entry in keywords.entries if keywords else ():
            entries.setdefault((origin, entry.name), Listed(page, Path(origin), entry))
    return chance.sample(list(entries.values()), len(entries))


def declared_rows(workspace, entries):
    """By language: entries that their origin declares, by `ast` for Python and by Universal Ctags for the rest."""
    others = sorted({each.origin for each in entries if _family(each) != "python"})
    tags = oracles.ctags(setup.program("ctags"), others) if others else {}

    def named(each):
        found = oracles.python_tags(each.origin) if _family(each) == "python" else tags.get(each.origin, [])
        return [tag for tag in found if tag.name == each.entry.name]

    rows = defaultdict(list)
    for each in _sample(entries, DECLARED, lambda each: any(tag.kind != "namespace" for tag in named(each))):
        expected = {(each.origin, tag.line) for tag in named(each)}
        language = "C, C++, CUDA" if _family(each) == "c" else language_of(each.origin.name).name
        rows[f"declared: {language}", DECLARED_TARGET].append(Result(each, expected, _landing(workspace, each)))
    return rows


def imported_rows(workspace, entries):
    """Entries that a Python origin only imports, and that jedi finds in the workspace."""

    def results():
        for each in entries:
            place = oracles.python_imports(each.origin).get(each.entry.name) if _family(each) == "python" else None
            if not place or any(tag.name == each.entry.name for tag in oracles.python_tags(each.origin)):
                continue
            if expected := oracles.jedi_places(Path(workspace.root), each.origin, *place):
                yield Result(each, expected, _landing(workspace, each))

    found = list(islice(results(), IMPORTED))
    return {("imported: Python", IMPORTED_TARGET): found} if found else {}


def report(root, rows):
    """Print the misses and the table. Returns the exit status."""
    for miss in (result for results in rows.values() for result in results if not result.right):
        print(f"{miss.listed.entry.name} in {Path(miss.listed.page).relative_to(root).as_posix()}")
        print(f"  expected {_quoted(root, *min(miss.expected))}")
        print(f"  landed   {_quoted(root, *miss.landed) if miss.landed else 'nowhere'}")
    print(f"\n{'entries':<26}{'asked':>7}{'right':>7}{'share':>8}{'target':>8}")
    failed = not rows
    for (title, target), results in sorted(rows.items()):
        right = sum(result.right for result in results)
        short = right / len(results) < target
        failed |= short
        print(f"{title:<26}{len(results):>7}{right:>7}{right / len(results):>8.1%}{target:>8.0%}{'  FAILED' * short}")
    if not rows:
        print("No keyword file here lists a name that its source declares.")
    return int(failed)


def print_jumps(workspace, entries):
    """No oracle knows where a C++ use leads without compiling it, so these are for a reader to judge."""

    def resolved(each):
        workspace.new_revision()
        return names.of_entry(workspace, workspace.files.read(each.page), each.entry)

    root = Path(workspace.root)
    for each in _sample(entries, JUMPS, lambda each: _family(each) == "c" and resolved(each).rule is names.Rule.USED):
        origin, found = workspace.origin(each.page), resolved(each)
        use = next((use for use in origin.source.uses(found.name) if use.role is Role.NAME), None)
        scope = "::".join(found.declarations[0].scope) if found.declarations else ""
        print(f"{each.entry.name} -> {scope}::{found.name}")
        print(f"  used   {_quoted(root, each.origin, origin.locate(use.span).start.line + 1 if use else 0)}")
        print(f"  landed {_quoted(root, *_landing(workspace, each))}")
    return 0


def _family(listed):
    return language_of(listed.origin.name).family


def _sample(entries, size, fits):
    """The first entries that fit. `fits` is slow, so it is not asked of one that could not be taken."""
    chosen = generated = 0
    for each in entries:
        is_generated = GENERATED in each.origin.as_posix()
        if chosen < size and (not is_generated or generated < size // 10) and fits(each):
            chosen, generated = chosen + 1, generated + is_generated
            yield each


def _landing(workspace, listed):
    """Only the first location counts: it is where an editor goes."""
    workspace.new_revision()
    found = definition(workspace, listed.page, listed.entry.span.start)
    return (Path(found.locations[0].path), found.locations[0].start.line + 1) if found else None


def _quoted(root, path, line):
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    return f"{path.relative_to(root).as_posix()}:{line}  {lines[line - 1].strip()[:110] if line else ''}"


if __name__ == "__main__":
    sys.exit(main())
