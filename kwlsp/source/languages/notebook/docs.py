"""Signatures and docs in a notebook, which are read from the text of a cell."""

import json
from bisect import bisect_left
from itertools import takewhile

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import markdown, python
from kwlsp.source.languages.notebook.cells import read_notebook
from kwlsp.source.languages.python.docs import PythonDocReader
from kwlsp.source.model import Kind


class NotebookDocReader(PythonDocReader):
    def signature(self, string: str, head: Span, kind: Kind) -> str:
        reader, text, head = self._in_cell(string, head)
        return reader.signature(text, head, kind)

    def doc(self, string: str, head: Span) -> str:
        reader, text, head = self._in_cell(string, head)
        return reader.doc(text, head)

    def summary(self, string: str, first_declaration: int) -> str:
        """The first paragraph of the Markdown cells at the top."""
        cells = takewhile(lambda cell: cell.type == "markdown", read_notebook(string).cells)
        return DocReader.of(markdown.LANGUAGES[0]).summary("\n".join(cell.plain() for cell in cells), 0)

    def shown_line(self, line: str) -> str:
        """Jupyter writes each line of a cell as a string on a line of its own."""
        try:
            text = json.loads(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError):
            return line
        return text if isinstance(text, str) else line

    def _in_cell(self, string: str, head: Span) -> tuple[DocReader, str, Span]:
        """The reader and the text of the cell that holds `head`, and where `head` is in that text."""
        cell = read_notebook(string).cell_at(head.start)
        if cell is None:
            return DocReader.of(python.LANGUAGES[0]), string, head
        reader = DocReader.of((markdown if cell.type == "markdown" else python).LANGUAGES[0])
        start, end = (bisect_left(cell.offsets, offset) for offset in head)
        return reader, cell.plain(), Span(start, end)
