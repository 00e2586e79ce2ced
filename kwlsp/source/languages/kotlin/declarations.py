"""Declarations in Kotlin."""

import re

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Kind

_ENUM = re.compile(r"\benum\s+class\s+$")


class KotlinDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"(?<=`)[^`.\n]+(?=`)|\w+")  # Backticks allow spaces in a name.
    private_pattern = re.compile(r"(?:^|\s)private\s")

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        return Kind.ENUM if _ENUM.search(candidate.prefix) else super().kind(candidate, enclosure)
