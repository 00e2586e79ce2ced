"""Python's stand-ins: what a failed import leaves, what only run time sees, and the signatures of an overload."""

import re

from kwlsp.base.text import line_start
from kwlsp.source.conditions import ConditionReader

_OVERLOAD = re.compile(r"(?:@.*+\s++)*?@[\w.]*overload\b")
_TYPE_CHECKING = re.compile(r"if (?:\w+\.)?TYPE_CHECKING:")
_MAX_LINES = 200


class PythonConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        if _OVERLOAD.match(self.string, head_start):
            return False
        start = line_start(self.string, head_start)
        line = self.string[start:head_start]
        if line.lstrip().startswith("except"):
            return False
        clauses = self._clauses_before(start, len(line))
        if clauses and clauses[0].startswith("except"):
            return False
        return not (len(clauses) > 1 and clauses[0].startswith("else") and _TYPE_CHECKING.match(clauses[1]))

    def _clauses_before(self, start: int, depth: int) -> list[str]:
        """The nearest lines above that are indented less than `depth`."""
        lines = self.string[max(0, start - 100 * _MAX_LINES) : start].splitlines()[-_MAX_LINES:] if depth else []
        outer = [line.strip() for line in reversed(lines) if line[:depth].strip()]
        return [line for line in outer if not line.startswith("#")][:2]
