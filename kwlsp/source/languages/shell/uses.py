"""Uses in shell scripts."""

from kwlsp.base.text import Span
from kwlsp.source.chains import Access
from kwlsp.source.uses import UseReader


class ShellUseReader(UseReader):
    def chain(self, span: Span) -> list[Access]:
        """The shell has no members: a dot is part of a word."""
        return []
