"""What the code cells of a notebook declare, and the headings of its Markdown cells."""

from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.markdown.document import parse
from kwlsp.source.headings import SectionTitle, sections
from kwlsp.source.languages.markdown.declarations import titles
from kwlsp.source.languages.notebook.cells import FILLER, Cell, read_notebook
from kwlsp.source.languages.python.declarations import PythonDeclarationReader
from kwlsp.source.model import Declaration, Import, Parts
from kwlsp.source.scanning import nested


class NotebookReader(PythonDeclarationReader):
    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        declarations, imports = super().read()
        cells = read_notebook(self.string).cells
        found = [title for cell in cells if cell.type == "markdown" for title in _titles(cell)]
        return declarations | nested(sections(found, cells[-1].span.end if cells else 0)), imports


def _titles(cell: Cell) -> Iterator[SectionTitle]:
    found = titles(parse(cell.plain()))
    offsets = [at for at, character in enumerate(cell.text, cell.span.start) if character != FILLER] if found else []

    def in_file(span: Span) -> Span:
        last = offsets[span.end - 1]
        is_escaped = cell.text[last - cell.span.start] == '"'
        return Span(offsets[span.start], last + 1 + is_escaped)

    for title in found:
        if title.text:
            yield title._replace(span=in_file(title.span), lines=in_file(title.lines))
