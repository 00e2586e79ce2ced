"""The grammar allows `#if` only in some of the places where Swift does, so every branch is read as plain code."""

import re
from functools import cached_property
from itertools import accumulate

from kwlsp.source.syntax import Syntax

_DIRECTIVE = re.compile(r"^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b.*", re.MULTILINE)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_MAX_OPEN_COMMENTS = 100


class SwiftSyntax(Syntax):
    @cached_property
    def code(self) -> str:
        if _has_many_open_comments(self.string):
            return " " * len(self.string)
        return _DIRECTIVE.sub(lambda directive: " " * len(directive[0]), super().code)


def _has_many_open_comments(string: str) -> bool:
    """Comments nest, and with a thousand left open the grammar needs far longer than the time limit."""
    depths = accumulate(1 if mark == "/*" else -1 for mark in _COMMENT_MARK.findall(string))
    return max(depths, default=0) > _MAX_OPEN_COMMENTS
