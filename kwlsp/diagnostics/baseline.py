"""The findings that a project has accepted for now. They are counted, not placed, so lines may move."""

import json
from collections import Counter
from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.diagnostics.model import Finding

Key = tuple[str, str, str]  # path from the root, code, target
Baseline = Counter[Key]

_FIELDS = ("path", "code", "target")


def key(finding: Finding, root: str) -> Key:
    return paths.composed(paths.relative(finding.location.path, root)), finding.code, finding.target or ""


def beyond(baseline: Baseline, findings: Iterable[Finding], root: str) -> list[Finding]:
    seen, new = Baseline(), []
    for finding in findings:
        own = key(finding, root)
        seen[own] += 1
        if seen[own] > baseline[own]:
            new.append(finding)
    return new


def dumps(baseline: Baseline) -> str:
    """Sorted and with a line for each, so that a change to it is easy to review."""
    rows = (json.dumps({**dict(zip(_FIELDS, own, strict=True)), "count": n}) for own, n in sorted(baseline.items()))
    return '{"kwlsp-baseline": 1, "findings": [\n' + ",\n".join(rows) + "\n]}\n"


def loads(data: bytes) -> Baseline:
    """Raises ValueError for anything but a baseline or an empty file."""
    baseline = Baseline()
    try:
        for row in json.loads(data)["findings"] if data.strip() else ():
            path, code, target = (str(row[name]) for name in _FIELDS)
            baseline[path, code, target] += row["count"]
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has another shape") from error
    return baseline
