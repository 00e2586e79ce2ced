"""Checks the uses of declarations and the subtypes of types against the answers of compilers for public projects."""

import json
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from kwlsp.base import paths
from kwlsp.base.text import whole_words
from kwlsp.features.uses.implementations import implementations
from kwlsp.features.uses.limits import Limits
from kwlsp.features.uses.search import uses
from kwlsp.resolve.occurrences import meaning
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace
from tools.accuracy.oracles import Place
from tools.accuracy.samples import quote
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options
from tools.accuracy.sections.occurrences import NEAR, answered_projects

ALL = Limits(10**9)
MOST_MISSES = 5  # No more are printed for one declaration.
TARGETS = {
    "declared": ("uses of types and functions are found", 0.97),
    "member": ("uses of members are found", 0.92),
    "true": ("judged lines of an answer are true uses", 0.99),
    "subtypes": ("direct subtypes are found", 0.95),
    "listed": ("uses are found or listed as possible", 0.97),
}

Tally = Counter[tuple[str, bool]]  # by a key of `TARGETS`, and whether the answer was right


def run(options: Options) -> bool:
    if not (projects := answered_projects()):
        return True
    results = {file.stem: _of_project(file, root) for file, root in projects}
    print(f"\n{'right of asked':<20}", *(f"{title:>10}" for title in [*TARGETS, "median, ms"]))
    for title, (tally, seconds) in results.items():
        cells = [f"{score.right}/{score.asked}" for score in _scores(tally)]
        print(f"{title:<20}", *(f"{cell:>10}" for cell in [*cells, f"{statistics.median(seconds) * 1000:.0f}"]))
    return print_scores("in all", _scores(sum((tally for tally, _ in results.values()), Tally())))


def _scores(tally: Tally) -> list[Score]:
    return [
        Score(title, tally[key, True] + tally[key, False], tally[key, True], target)
        for key, (title, target) in TARGETS.items()
    ]


def _of_project(file: Path, root: Path) -> tuple[Tally, list[float]]:
    """The seconds are the CPU time of each search for uses."""
    answers, tally, seconds = json.loads(file.read_text(encoding="utf-8")), Tally(), []
    with Workspace(paths.absolute(root)) as workspace:
        for declaration in answers["declarations"]:
            start = time.process_time()
            tally += _check_uses(workspace, root, declaration)
            seconds.append(time.process_time() - start)
        for supertype in answers["supertypes"]:
            tally += _check_subtypes(workspace, root, supertype)
    return tally, seconds


def _check_uses(workspace: Workspace, root: Path, expected: dict[str, Any]) -> Tally:
    """A line that has both a use and a namesake counts as a use, since the answers give no columns."""
    declarations = _declared(workspace, root, expected)
    found = uses(workspace, declarations, ALL) if declarations else None
    certain, possible = (
        {Place(Path(use.location.path), use.location.start.line + 1) for use in each}
        for each in ((found.certain, found.possible) if found else ((), ()))
    )
    true, others = ({Place(root / path, line) for path, line in expected[key]} for key in ("uses", "others"))
    own = "member" if expected["class"] == "member" else "declared"
    false, lost = certain & others - true, true - certain - possible
    for verdict, places in (("false", false), ("missed", lost), ("only possible", true & possible - certain)):
        _print_misses(root, expected, verdict, places)
    tally = Tally((own, each in certain) for each in true)
    tally.update(("listed", each not in lost) for each in true)
    tally.update(("true", each in true) for each in certain & (true | others))
    return tally


def _check_subtypes(workspace: Workspace, root: Path, expected: dict[str, Any]) -> Tally:
    found = implementations(workspace, _declared(workspace, root, expected), ALL).certain
    places = [Place(Path(each.shown.location.path), each.shown.location.start.line + 1) for each in found]
    wanted = {Place(root / path, line) for _, path, line in expected["subtypes"]}
    missed = {
        one for one in wanted if not any(one.path == each.path and abs(one.line - each.line) <= NEAR for each in places)
    }
    _print_misses(root, expected, "subtype missed", missed)
    return Tally(("subtypes", each not in missed) for each in wanted)


def _declared(workspace: Workspace, root: Path, expected: dict[str, Any]) -> list[LocatedDeclaration]:
    """What a reader would ask about, with the cursor on the declaration's name."""
    workspace.new_revision()
    origin = workspace.source_of(paths.absolute(root / expected["path"]))
    line = origin.file.line_span(expected["line"] - 1) if origin else None
    for word in whole_words(origin.string, expected["name"], *line) if origin and line else ():
        found = meaning(workspace, origin, word).declarations if origin else ()
        if own := [each for each in found if each.location.start.line == expected["line"] - 1]:
            return own[:1]
    print(f"{expected['name']} is not declared at {root.name}/{expected['path']}:{expected['line']}")
    return []


def _print_misses(root: Path, expected: dict[str, Any], verdict: str, places: set[Place]) -> None:
    if places:
        print(f"{expected['name']} of {root.name}/{expected['path']}:{expected['line']}: {len(places)} {verdict}")
    for place in sorted(places)[:MOST_MISSES]:
        print(f"  {quote(root, place)}")
