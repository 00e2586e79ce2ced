"""The grammar allows `#if` only in some of the places where Swift does, so every branch is read as plain code."""

import re
from functools import cached_property

from kwlsp.source.syntax import Syntax

_DIRECTIVE = re.compile(r"^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b.*", re.MULTILINE)


class SwiftSyntax(Syntax):
    @cached_property
    def code(self) -> str:
        return _DIRECTIVE.sub(lambda directive: " " * len(directive[0]), super().code)
