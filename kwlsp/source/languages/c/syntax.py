"""The grammar knows no macros, so they are blanked before it sees the code."""

import re

from kwlsp.source.languages.c.outline import outline, without_macros
from kwlsp.source.syntax import Syntax


class CSyntax(Syntax):
    gap = re.compile(b" " * 48 + rb" *+(?:\n *+)*+")

    def for_declarations(self) -> str:
        return outline(self.code)

    def for_uses(self) -> str:
        return without_macros(self.code)
