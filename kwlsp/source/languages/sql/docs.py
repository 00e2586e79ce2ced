"""Comments in SQL and in Jinja."""

import inspect

from kwlsp.base.text import Span
from kwlsp.source.verbatim import VerbatimDocReader

_MAX_COMMENT = 4000  # characters


class SqlDocReader(VerbatimDocReader):
    def doc(self, string: str, head: Span) -> str:
        """A macro's comment may stand a blank line above it."""
        before = string[max(0, head.start - _MAX_COMMENT) : head.start].rstrip()
        if before.endswith("#}") and "{#" in before and string.startswith("{%", head.start):
            return inspect.cleandoc(before[before.rindex("{#") + 2 : -2].strip("-")).strip()
        return super().doc(string, head)
