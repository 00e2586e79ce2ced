"""The Python of a notebook is its code cells, without what only IPython understands."""

import re
from functools import cached_property

from kwlsp.source.languages.notebook.cells import Cell, laid_out, read_notebook
from kwlsp.source.languages.python.syntax import PythonSyntax
from kwlsp.source.syntax import in_ascii

_OTHER_LANGUAGE = re.compile(r"\s*+%%(?!(?:time|timeit|capture|prun|debug|px|pyspark|spark)\b)")
_COMMENT_OR_STRING = re.compile(
    r"""#.*|("{3}|'{3})(?:[^\\]|\\(?s:.))*?\1|(?P<unclosed>"{3}|'{3})(?s:.*)"""
    r"""|"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?"""
)
_MAGIC = re.compile(r"^(?P<before>[ \t]*+(?:[\w, ]++= *+)?)(?:!(?!=)|%%?[A-Za-z]|\?)(?:.*\\\n)*+.*", re.MULTILINE)


class NotebookSyntax(PythonSyntax):
    @cached_property
    def text(self) -> str:
        return laid_out(read_notebook(self.string).cells, len(self.string))

    @cached_property
    def code(self) -> str:
        notebook = read_notebook(self.string)
        cells = (cell for cell in notebook.cells if notebook.is_python and _is_python(cell))
        cells = (cell._replace(text=_without_magics(cell.text)) for cell in cells)
        return laid_out([cell for cell in cells if _is_finished(cell.text)], len(self.string))


def _is_python(cell: Cell) -> bool:
    return cell.type == "code" and not _OTHER_LANGUAGE.match(cell.plain())


def _without_magics(text: str) -> str:
    """A magic becomes a number, because it may be a value or the whole body of a loop."""
    return _MAGIC.sub(lambda magic: f"{magic['before']}0".ljust(len(magic[0])), in_ascii(text))


def _is_finished(code: str) -> bool:
    """A bracket or a string that one cell leaves open would swallow the cells after it."""
    bare = _COMMENT_OR_STRING.sub(lambda text: text["unclosed"] or "", code)
    return '"' not in bare and "'" not in bare and sum(map(bare.count, "([{")) <= sum(map(bare.count, ")]}"))
