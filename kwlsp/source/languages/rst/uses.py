"""Words in reStructuredText, which are all text."""

from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role


class RstUseReader(LexicalUseReader):
    default_role = Role.TEXT
