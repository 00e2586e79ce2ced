"""Uses in SQL. Only the macros that Jinja calls are looked up in other files."""

from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.languages.sql.jinja import JINJA
from kwlsp.source.languages.sql.tokens import tokenize
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role

_ROLES = {"comment": Role.COMMENT, "string": Role.STRING}


class SqlUseReader(LexicalUseReader):
    @cached_property
    def _regions(self) -> list[tuple[Span, Role]]:
        tags = [(Span(*tag.span()), Role.NAME if tag["code"] else Role.COMMENT) for tag in JINJA.finditer(self.string)]
        return sorted(
            tags + [(token.span, _ROLES[token.type]) for token in tokenize(self.string) if token.type in _ROLES]
        )
