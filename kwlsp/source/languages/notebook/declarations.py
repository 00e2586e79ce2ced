"""What the code cells of a notebook declare, and the headings of its Markdown cells."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.markdown.document import parse
from kwlsp.source.headings import SectionTitle, sections
from kwlsp.source.languages.markdown.declarations import titles
from kwlsp.source.languages.notebook.cells import Cell, read_notebook
from kwlsp.source.languages.python.declarations import PythonDeclarationReader
from kwlsp.source.model import Declaration, Import, Parts
from kwlsp.source.scanning import nested

_ESCAPE = re.compile(r'\\u(?P<code>[0-9a-fA-F]{4})|\\"')


class NotebookReader(PythonDeclarationReader):
    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        declarations, imports = super().read()
        cells = read_notebook(self.string).cells
        found = [title for cell in cells if cell.type == "markdown" for title in _titles(cell, self.string)]
        return declarations | nested(sections(found, cells[-1].span.end if cells else 0)), imports

    def spelling(self, written: str) -> str:
        """JSON may write a letter of a name as an escape."""
        return _ESCAPE.sub(lambda escape: chr(int(escape["code"] or "22", 16)), written)


def _titles(cell: Cell, string: str) -> Iterator[SectionTitle]:

    def in_file(span: Span) -> Span:
        last = cell.offsets[span.end - 1]
        escape = _ESCAPE.match(string, last)
        return Span(cell.offsets[span.start], escape.end() if escape else last + 1)

    for title in titles(parse(cell.plain())):
        if title.text:
            yield title._replace(span=in_file(title.span), lines=in_file(title.lines))
