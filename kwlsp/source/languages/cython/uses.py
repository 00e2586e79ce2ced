"""Uses in Cython. Without a syntax tree, a local cannot be told from a global."""

import re

from kwlsp.base.text import Span
from kwlsp.source.chains import chain_before
from kwlsp.source.languages.cython.lines import STRING
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role
from kwlsp.source.uses import Classification


class CythonUseReader(LexicalUseReader):
    tokens = re.compile(rf"(?P<comment>#.*)|(?P<string>{STRING})")

    def classify_code(self, span: Span) -> Classification:
        words = tuple(access.operand.of(self.string) for access in chain_before(self.syntax.code, span.start))
        if words == ("self",) and (owner := self.outline.owner_at(span.start)):
            return Classification(Role.NAME, owner)
        return Classification(Role.NAME, words) if all(words) and "self" not in words else Classification(Role.MEMBER)
