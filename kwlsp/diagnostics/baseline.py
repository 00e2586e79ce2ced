"""The findings that a project has accepted for now. The baseline has no positions, so lines may move."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.diagnostics.model import Finding


class BaselineKey(NamedTuple):
    path: str  # It is relative to the root.
    code: str
    target: str


Baseline = Counter[BaselineKey]


def key_of(finding: Finding, root: str) -> BaselineKey:
    return BaselineKey(paths.composed(paths.relative(finding.location.path, root)), finding.code, finding.target or "")


def not_accepted(baseline: Baseline, findings: Iterable[Finding], root: str) -> list[Finding]:
    """The findings that exceed the baseline's count for their key."""
    seen, new = Baseline(), []
    for finding in findings:
        key = key_of(finding, root)
        seen[key] += 1
        if seen[key] > baseline[key]:
            new.append(finding)
    return new


def dumps(baseline: Baseline) -> str:
    """Each key gets a line, in sorted order, so that a change to the file is easy to review."""
    rows = (json.dumps({**key._asdict(), "count": count}) for key, count in sorted(baseline.items()))
    return '{"kwlsp-baseline": 1, "findings": [\n' + ",\n".join(rows) + "\n]}\n"


def loads(data: bytes) -> Baseline:
    """Raises ValueError for anything but a baseline or an empty file."""
    baseline = Baseline()
    if not data.strip():
        return baseline
    try:
        for row in json.loads(data)["findings"]:
            baseline[BaselineKey(str(row["path"]), str(row["code"]), str(row["target"]))] += row["count"]
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has another shape") from error
    return baseline
