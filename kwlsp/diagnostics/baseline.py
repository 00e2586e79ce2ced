"""The findings that a project has accepted for now. The baseline has no positions, so lines may move."""

import io
import json
import sys
from collections import Counter
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.diagnostics.model import Finding
from kwlsp.markdown.targets import has_backslash

# Version 0.1 took a backslash for a slash, so its baselines may hold such a link under one of these codes.
_FORMER_BACKSLASH_CODES = ("case-mismatch", "broken-anchor")


class BaselineKey(NamedTuple):
    path: str  # It is relative to the root.
    code: str
    target: str


Baseline = Counter[BaselineKey]


def key_of(finding: Finding, root: str) -> BaselineKey:
    return _key(paths.composed(paths.relative(finding.location.path, root)), finding.code, finding.target or "")


def accept(baseline: Baseline, finding: Finding, root: str) -> bool:
    """Whether the baseline holds the finding. Each stored finding accepts only one."""
    key = key_of(finding, root)
    keys = [key]
    if key.code == "broken-link" and has_backslash(key.target):
        keys += (key._replace(code=code) for code in _FORMER_BACKSLASH_CODES)
    for key in keys:
        if baseline[key] > 0:
            baseline[key] -= 1
            return True
    return False


def dumps(baseline: Baseline) -> bytes:
    """Each key gets a line, in sorted order, so that a change to the file is easy to review."""
    stream = io.BytesIO()
    stream.write(b'{"kwlsp-baseline": 1, "findings": [\n')
    for number, key in enumerate(sorted(baseline)):
        row = json.dumps({**key._asdict(), "count": baseline[key]})
        stream.write((",\n" + row if number else row).encode())
    stream.write(b"\n]}\n")
    return stream.getvalue()


def loads(data: bytes) -> Baseline:
    """Raises ValueError for anything but a baseline or an empty file."""
    baseline = Baseline()
    if not data.strip():
        return baseline
    try:
        for key, count in json.loads(data, object_hook=_row)["findings"]:
            baseline[key] += count
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has another shape") from error
    return baseline


def _row(row: dict[str, Any]) -> object:
    """Each row is shrunk as soon as it is parsed, since there may be hundreds of thousands."""
    if "findings" in row:
        return row
    return _key(str(row["path"]), str(row["code"]), str(row["target"])), row["count"]


def _key(path: str, code: str, target: str) -> BaselineKey:
    return BaselineKey(sys.intern(path), sys.intern(code), target)
