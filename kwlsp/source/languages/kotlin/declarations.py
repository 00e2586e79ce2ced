"""Declarations in Kotlin."""

import re

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Declaration, Kind, Visibility

_ENUM = re.compile(r"\benum\s+class\s+$")
_PRIVATE = re.compile(r"(?:^|\s)private\s")


class KotlinDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"(?<=`)[^`.\n]+(?=`)|\w+")  # Backticks allow spaces in a name.

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        return Kind.ENUM if _ENUM.search(candidate.prefix) else super().kind(candidate, enclosure)

    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        """At the top level, `private` keeps a name to its file."""
        declaration = super().declare(candidate, enclosures)
        if declaration and enclosures[-1].kind is Kind.NAMESPACE and _PRIVATE.search(candidate.prefix):
            return declaration._replace(visibility=Visibility.FILE)
        return declaration
