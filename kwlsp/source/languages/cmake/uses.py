"""Uses in CMake."""

import re

from kwlsp.base.text import Span
from kwlsp.source.languages.cmake.commands import COMMENT, QUOTED
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role
from kwlsp.source.uses import Classification


class CMakeUseReader(LexicalUseReader):
    tokens = re.compile(rf"(?P<comment>{COMMENT})|(?P<string>{QUOTED})")

    def classify(self, span: Span) -> Classification:
        """A variable is expanded in a string too."""
        classification = super().classify(span)
        is_expanded = classification.role is Role.STRING and self.string.endswith("${", 0, span.start)
        return Classification(Role.NAME) if is_expanded else classification
