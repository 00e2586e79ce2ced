"""Checks where single occurrences of a name lead, against the answers of compilers for six public projects."""

import json
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Span, whole_words
from kwlsp.resolve import names
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy.oracles import Place
from tools.accuracy.projects import project
from tools.accuracy.samples import quote
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options

ANSWERS = setup.REFERENCE / "oracles" / "uses"
DRAWN = 4  # This many uses and this many namesakes are asked for each declaration.
NEAR = 3  # A compiler may point at a modifier or an annotation, some lines from the name.
OFFERED = 3  # A use is right if its declaration is among this many first places.
TARGETS = {
    "declared": ("a type or function is right", 0.98),
    "member": ("a member is right", 0.94),
    "namesake": ("a namesake is not false", 0.995),
}


class Trial(NamedTuple):
    category: str  # a key of `TARGETS`
    is_right: bool
    seconds: float  # of CPU time


def run(options: Options) -> bool:
    if not (projects := answered_projects()):
        return True
    trials = {file.stem: list(_trials(file, root, options)) for file, root in projects}
    print(f"\n{'right of asked':<24}", *(f"{title:>10}" for title in [*TARGETS, "p95, ms"]))
    for title, own in trials.items():
        cells = [f"{score.right}/{score.asked}" for score in _scores(own)]
        p95 = sorted(trial.seconds for trial in own)[len(own) * 95 // 100]
        print(f"{title:<24}", *(f"{cell:>10}" for cell in [*cells, f"{p95 * 1000:.0f}"]))
    return print_scores("an occurrence of", _scores([trial for own in trials.values() for trial in own]))


def answered_projects() -> list[tuple[Path, Path]]:
    """Return each file of answers with its project. `USES` names a folder of others, and `PROJECTS` one of projects."""
    answers = Path(os.environ.get("USES") or ANSWERS)
    given = Path(os.environ["PROJECTS"]) if os.environ.get("PROJECTS") else None
    files = sorted(answers.glob("*-*.json"))
    if not files:
        print(f"Skipped: {answers} has no compilers' answers.")
    return [(file, project(file.stem.partition("-")[2], given)) for file in files]


def _scores(trials: list[Trial]) -> list[Score]:
    scores = []
    for category, (title, target) in TARGETS.items():
        asked = [trial for trial in trials if trial.category == category]
        scores.append(Score(title, len(asked), sum(trial.is_right for trial in asked), target))
    return scores


def _trials(answers: Path, root: Path, options: Options) -> Iterator[Trial]:
    """A line that has both a use and a namesake is not asked, since the answers give no columns."""
    draw = random.Random(options.seed)
    with Workspace(paths.absolute(root)) as workspace:
        for declaration in json.loads(answers.read_text(encoding="utf-8"))["declarations"]:
            uses, others = ({tuple(line) for line in declaration[key]} for key in ("uses", "others"))
            own = "member" if declaration["class"] == "member" else "declared"
            for category, lines in ((own, uses - others), ("namesake", others - uses)):
                for path, line in draw.sample(sorted(lines), min(DRAWN, len(lines))):
                    yield _trial(workspace, root, declaration, category, Place(root / path, line))


def _trial(workspace: Workspace, root: Path, declaration: dict[str, Any], category: str, asked: Place) -> Trial:
    """A miss is printed."""
    expected = Place(root / declaration["path"], declaration["line"])
    start = time.process_time()
    answers = list(_definitions(workspace, asked, declaration["name"]))
    seconds = time.process_time() - start
    if category == "namesake":
        is_right = not any(places[:1] == [expected] for places in answers)
    else:
        offered = [place for places in answers for place in places[:OFFERED]]
        is_right = any(place.path == expected.path and abs(place.line - expected.line) <= NEAR for place in offered)
    if not is_right:
        landed = next((place for places in answers for place in places if place != asked), None)
        print(f"{declaration['name']} ({category}) in {root.name}/{quote(root, asked)}")
        print(f"  declared {quote(root, expected)}" + (f"\n  landed   {quote(root, landed)}" if landed else ""))
    return Trial(category, is_right, seconds)


def _definitions(workspace: Workspace, asked: Place, name: str) -> Iterator[list[Place]]:
    """Where definition leads from each occurrence of a name on a line."""
    workspace.new_revision()
    origin = workspace.source_of(paths.absolute(asked.path))
    if not origin or not origin.source:
        return
    line = Span(origin.file.offset(asked.line - 1, 0), origin.file.offset(asked.line - 1, len(origin.string)))
    for word in whole_words(origin.string, name, *line):
        resolution = names.at_use(workspace, origin, origin.source.use_at(word))
        yield [Place(Path(each.path), each.start.line + 1) for each in resolution.locations]
