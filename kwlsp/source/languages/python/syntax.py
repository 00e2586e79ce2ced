"""Python's declarations are found in an outline, which takes three fifths of the time of the whole text."""

import re

from kwlsp.source.languages.python.outline import outline
from kwlsp.source.syntax import Syntax


class PythonSyntax(Syntax):
    gap = re.compile(b" " * 48 + rb"(?<! {49})(?:[ \n]*(?=\n)|(?<=\S {48}) *+)")  # It is never a line's indentation.

    def for_declarations(self) -> str:
        return outline(self.code)
