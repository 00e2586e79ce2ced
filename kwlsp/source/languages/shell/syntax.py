"""Rewrites the zsh that Bash's grammar cannot read."""

import re
from functools import cached_property

from kwlsp.source.syntax import Syntax

_BEFORE_BRACE = re.compile(r"(?<=[^\s;&{\\])[ \t](?=[ \t]{0,8}\}[ \t]*+(?:$|[;#&|)<>]))", re.MULTILINE)


class ShellSyntax(Syntax):
    @cached_property
    def code(self) -> str:
        """zsh needs no semicolon in `{ command }`."""
        return _BEFORE_BRACE.sub(";", super().code)
