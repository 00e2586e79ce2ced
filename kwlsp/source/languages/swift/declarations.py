"""Declarations in Swift."""

import re

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Declaration, Kind, Visibility

_PRIVATE = re.compile(r"(?:^|\s)(?:file)?private\s")  # `private(set)` hides only the setter.


class SwiftDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"[^\s`]+")  # A name may be an operator, or a keyword in backticks.

    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        """At the top level, `private` keeps a name to its file."""
        declaration = super().declare(candidate, enclosures)
        if declaration and enclosures[-1].kind is Kind.NAMESPACE and _PRIVATE.search(candidate.prefix):
            return declaration._replace(visibility=Visibility.FILE)
        return declaration
