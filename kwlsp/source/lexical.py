"""Reads how a word is used in a language that has no grammar, by whether it is in a comment or a string."""

import re
from bisect import bisect_right
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source import syntax
from kwlsp.source.model import Role
from kwlsp.source.uses import Classification, UseReader


class LexicalUseReader(UseReader):
    """Goes by `Language.tokens`. A subclass may give that pattern itself."""

    tokens: re.Pattern[str] | None = None

    def classify(self, span: Span) -> Classification:
        if len(self.string) > syntax.MAX_CHARACTERS:
            return Classification(Role.TEXT)
        if self.outline.is_declaration(span):
            return Classification(Role.NAME)
        index = bisect_right(self._regions, span.start, key=lambda region: region[0].start) - 1
        if index >= 0 and span.start < self._regions[index][0].end:
            return Classification(self._regions[index][1])
        return self.classify_code(span)

    def classify_code(self, span: Span) -> Classification:
        return Classification(Role.TEXT if self.language.words_are_text else Role.NAME)

    @cached_property
    def _regions(self) -> list[tuple[Span, Role]]:
        matches = re.finditer(self.tokens or self.language.tokens or "(?!)", self.string)
        return [(Span(*match.span(role)), Role[role.upper()]) for match in matches if (role := match.lastgroup)]
