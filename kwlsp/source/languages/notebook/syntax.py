"""The Python of a notebook is its code cells, without what only IPython understands."""

import re
from functools import cached_property

from kwlsp.source.languages.notebook.cells import FILLER, Cell, laid_out, read_notebook
from kwlsp.source.languages.python.syntax import PythonSyntax
from kwlsp.source.syntax import in_ascii

_OTHER_LANGUAGE = re.compile(r"\s*+%%(?!(?:time|timeit|capture|prun|debug|px|pyspark|spark|local)\b)")
_TOKEN = re.compile(
    r"""#.*|\\ *+\n|("{3}|'{3})(?:[^\\]|\\(?s:.))*?\1|(?P<unclosed>(?:"{3}|'{3})(?s:.*))"""
    r"""|"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<line>\n)"""
)
_MAGIC = re.compile(
    r"(?P<before>[ \t]*+(?:[\w,.() ]++= *+)?)"
    r"(?:(?P<timed>%(?:time|prun) ++(?=\w))|(?:!(?!=)|%%?[A-Za-z]|\?)(?:.*\\\n)*+.*)"
)
# JSON may write a letter as `\u00f6`. In a cell's text that is the letter and five fillers.
_ESCAPED_WORD = re.compile(rf"(?<!\w)(?a:\w*+)(?:(?![\0-\x7f])\w{FILLER}{{5}}(?a:\w*+))++")


class NotebookSyntax(PythonSyntax):
    @cached_property
    def text(self) -> str:
        """A word with escapes is put together, so that a search finds it where it starts."""
        text = laid_out([(cell.span, cell.text) for cell in read_notebook(self.string).cells], len(self.string))
        if text.isascii():
            return text
        return _ESCAPED_WORD.sub(lambda word: word[0].replace(FILLER, "").ljust(len(word[0])), text)

    @cached_property
    def code(self) -> str:
        notebook = read_notebook(self.string)
        cells = (cell for cell in notebook.cells if notebook.is_python and _is_python(cell))
        return laid_out([(cell.span, _python(cell.text)) for cell in cells], len(self.string))


def _is_python(cell: Cell) -> bool:
    return cell.type == "code" and not _OTHER_LANGUAGE.match(cell.plain())


def _python(text: str) -> str:
    """A cell as Python. As in IPython, a magic can only start a logical line, or follow the `=` on one.

    A bracket or a string that the cell leaves open is blanked, since it would swallow the cells after it.
    """
    code = in_ascii(text if text.isascii() else _ESCAPED_WORD.sub(lambda word: word[0].replace(FILLER, "z"), text))
    result = bytearray(code, "ascii")
    open_brackets: list[int] = []
    at = 0
    while token := _TOKEN.search(code, at):
        at = token.end()
        if token["open"]:
            open_brackets.append(token.start())
        elif token["close"]:
            del open_brackets[-1:]
        elif token["unclosed"]:
            result[token.start() :] = b" " * len(token[0])
        elif token["line"] and not open_brackets and (magic := _MAGIC.match(code, at)):
            # A magic becomes a number, because it may be a value or the body of a loop. `%time` runs its statement.
            start, at = magic.end("before"), magic.end()
            result[start:at] = (b"0;" if magic["timed"] else b"0").ljust(at - start)
    for bracket in open_brackets:
        result[bracket] = ord("?")
    return result.decode()
