"""Checks where names lead across files, against the answers of compilers for seven public projects."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.resolve.lookup import on_page
from kwlsp.resolve.resolution import WordKind
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy.oracles import Place
from tools.accuracy.projects import project
from tools.accuracy.samples import quote
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options

ANSWERS = setup.REFERENCE / "oracles" / "definitions"
BOOK = "keyword-book"
NEAR = 3  # A compiler may point at a modifier or an annotation, some lines from the name.
TARGETS = {
    "import": ("imported", 0.97),
    "use": ("otherwise used", 0.92),
    "member": ("a member", 0.75),
    "outside": ("from outside, so no jump", 0.99),
}
MOST_WRONG = 0.005


class Question(NamedTuple):
    file: str
    name: str
    category: str  # a key of `TARGETS`
    target: str
    line: int


class Trial(NamedTuple):
    question: Question
    is_right: bool
    is_wrong: bool  # An answer that stays in the file is neither right nor wrong, unless the name is from outside.
    is_disowned: bool  # The name is the project's own, and hover says that it is from outside.


def run(options: Options) -> bool:
    """`PROJECTS` names a folder that has the projects already, and `ANSWERS` one with other tables."""
    answers = Path(os.environ.get("ANSWERS") or ANSWERS)
    given = Path(os.environ["PROJECTS"]) if os.environ.get("PROJECTS") else None
    tables = sorted(answers.glob("*-*.tsv"))
    if not tables:
        print(f"Skipped: {answers} has no compilers' answers.")
        return True
    trials = {table.stem: list(_trials(table, project(table.stem.partition("-")[2], given))) for table in tables}
    print(f"\n{'right of asked':<24}", *(f"{category:>10}" for category in [*TARGETS, "wrong"]))
    for title, own in trials.items():
        cells = [f"{score.right}/{score.asked}" for score in _scores(own)[: len(TARGETS)]]
        print(f"{title:<24}", *(f"{cell:>10}" for cell in [*cells, sum(trial.is_wrong for trial in own)]))
    return print_scores("the name is", _scores([trial for own in trials.values() for trial in own]))


def _scores(trials: list[Trial]) -> list[Score]:
    scores = []
    for category, (title, target) in TARGETS.items():
        asked = [trial for trial in trials if trial.question.category == category]
        scores.append(Score(title, len(asked), sum(trial.is_right for trial in asked), target))
    own = [trial for trial in trials if trial.question.category != "outside"]
    return [
        *scores,
        Score("any, and no jump is wrong", len(trials), sum(not trial.is_wrong for trial in trials), 1 - MOST_WRONG),
        Score("the project's, and not called outside", len(own), sum(not trial.is_disowned for trial in own), 1),
    ]


def _trials(table: Path, sources: Path) -> Iterator[Trial]:
    """Ask in a copy of the project, to which a book is added."""
    rows = (line.split("\t") for line in table.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    questions = [Question(file, name, category, target, int(line)) for file, name, category, target, line in rows]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve() / sources.name
        shutil.copytree(sources, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        _write_book(root, questions)
        with Workspace(paths.absolute(root)) as workspace:
            yield from (_trial(workspace, root, question) for question in questions)


def _write_book(root: Path, questions: list[Question]) -> None:
    names = defaultdict(list)
    for question in questions:
        names[question.file].append(question.name)
    for file, listed in names.items():
        page = _page(root, file)
        page.parent.mkdir(parents=True, exist_ok=True)
        entries = "".join(f"- **`{name}`**: listed\n" for name in listed)
        page.write_text(f"# Keyword Index: `{file}`\n\n## Keywords\n\n{entries}", encoding="utf-8")


def _page(root: Path, file: str) -> Path:
    return root / BOOK / f"{file}_kw.md"


def _trial(workspace: Workspace, root: Path, question: Question) -> Trial:
    """Judge the first location, because that is where an editor goes. A miss is printed."""
    workspace.new_revision()
    resolution = on_page(workspace, workspace.files.require(paths.absolute(_page(root, question.file))), question.name)
    assert resolution is not None, "a listed name always has a resolution"
    first = resolution.locations[0]
    landed = Place(Path(first.path), first.start.line + 1)
    stays = landed.path in (root / question.file, _page(root, question.file))
    expected = None if question.category == "outside" else Place(root / question.target, question.line)
    is_right = landed.path == expected.path and abs(landed.line - expected.line) <= NEAR if expected else stays
    is_called_outside = bool(expected) and resolution.word_kind is WordKind.OUTSIDE
    trial = Trial(question, is_right, not (is_right or stays), is_called_outside)
    if not is_right:
        verdict = "WRONG" if trial.is_wrong else "called outside" if trial.is_disowned else "stays"
        print(f"{question.name} ({question.category}) in {root.name}/{question.file}: {verdict}")
        print(f"  expected {quote(root, expected)}\n  landed   {quote(root, landed)}")
    return trial
