"""Words in Markdown, which are all text."""

from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role


class MarkdownUseReader(LexicalUseReader):
    default_role = Role.TEXT
