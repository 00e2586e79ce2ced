"""Uses in a notebook."""

from kwlsp.base.text import Span
from kwlsp.source.languages.python.uses import PythonUseReader
from kwlsp.source.model import Role
from kwlsp.source.uses import Classification


class NotebookUseReader(PythonUseReader):
    def classify(self, span: Span) -> Classification:
        """A word in a Markdown cell or a magic is text."""
        if span.of(self.syntax.code).isspace():
            return Classification(Role.TEXT)
        return super().classify(span)
