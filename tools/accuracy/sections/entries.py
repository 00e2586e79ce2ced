"""Checks where the entries of a real book lead, against `ast`, Universal Ctags and jedi."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy import oracles
from tools.accuracy.oracles import Place, Tag
from tools.accuracy.samples import ListedEntry, landing, quote, sample, shuffled_entries
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options

DECLARED_SAMPLE = 2_000
DECLARED_TARGET = 0.98
IMPORTED_SAMPLE = 500
IMPORTED_TARGET = 0.95


class Trial(NamedTuple):
    listed: ListedEntry
    expected: set[Place]
    landed: Place | None

    @property
    def is_right(self) -> bool:
        if not self.landed:
            return False
        return self.landed in self.expected or Place(self.landed.path, 0) in self.expected


def run(options: Options) -> bool:
    root = setup.book(options.book)
    declared = defaultdict(list)
    with Workspace(paths.absolute(str(root))) as workspace:
        entries = shuffled_entries(workspace, options.seed)
        for trial in _declared_trials(workspace, entries):
            declared[trial.listed.language].append(trial)
        imported = list(islice(_imported_trials(workspace, entries), IMPORTED_SAMPLE))

    scores = [_score(root, f"declared: {name}", declared[name], DECLARED_TARGET) for name in sorted(declared)]
    if imported:
        scores.append(_score(root, "imported: Python", imported, IMPORTED_TARGET))
    if not scores:
        print("No keyword file here lists a name that its source declares.")
    return print_scores("entries", scores)


def _declared_trials(workspace: Workspace, entries: list[ListedEntry]) -> Iterator[Trial]:
    """Try the entries that their origin declares, according to `ast` for Python and to Ctags for the rest."""
    not_python = sorted({listed.origin for listed in entries if listed.language != "Python"})
    ctags = oracles.ctags(setup.program("ctags"), not_python) if not_python else {}

    def tags_of(listed: ListedEntry) -> list[Tag]:
        tags = oracles.python_tags(listed.origin) if listed.language == "Python" else ctags.get(listed.origin, [])
        return [tag for tag in tags if tag.name == listed.entry.name]

    def is_declared(listed: ListedEntry) -> bool:
        return any(tag.kind != "namespace" for tag in tags_of(listed))

    for listed in sample(entries, DECLARED_SAMPLE, is_declared):
        expected = {Place(listed.origin, tag.line) for tag in tags_of(listed)}
        yield Trial(listed, expected, landing(workspace, listed))


def _imported_trials(workspace: Workspace, entries: list[ListedEntry]) -> Iterator[Trial]:
    """Try the entries that a Python origin only imports, and that jedi finds in the workspace."""
    for listed in entries:
        if listed.language != "Python":
            continue
        position = oracles.python_imports(listed.origin).get(listed.entry.name)
        if not position or any(tag.name == listed.entry.name for tag in oracles.python_tags(listed.origin)):
            continue
        if expected := oracles.jedi_places(Path(workspace.root), listed.origin, *position):
            yield Trial(listed, expected, landing(workspace, listed))


def _score(root: Path, title: str, trials: list[Trial], target: float) -> Score:
    """Print the misses of one row, and return its score."""
    misses = [trial for trial in trials if not trial.is_right]
    for miss in misses:
        print(f"{miss.listed.entry.name} in {Path(miss.listed.page).relative_to(root).as_posix()}")
        print(f"  expected {quote(root, min(miss.expected))}")
        print(f"  landed   {quote(root, miss.landed)}")
    return Score(title, len(trials), len(trials) - len(misses), target)
