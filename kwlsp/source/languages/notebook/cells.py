"""Takes the cells out of a notebook's JSON, and leaves each word where it is in the file."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.languages.json.members import STRING, members

# This stands in for the JSON around and inside a cell's text. `Syntax.code` makes a space of it.
FILLER = "\0"

# The first is what the kernel itself reported.
LANGUAGE_PATHS = ("metadata", "language_info", "name"), ("metadata", "kernelspec", "language")
_PYTHON = re.compile(r"python|pyspark|sage", re.IGNORECASE)
_STRING = re.compile(STRING)
_ESCAPE = re.compile(r'\\"\\"\\"|\\\\\\\\|\\u[0-9a-fA-F]{4}|\\.')
_LINE_END = re.compile(r"(\\\0*+)?\n\0*+")


@dataclass(frozen=True)
class Cell:
    type: str  # `code`, `markdown` or `raw`
    span: Span  # of its source, with the brackets and quotes
    text: str  # It is as long as the span.

    def plain(self) -> str:
        """The text as its author sees it."""
        return self._plain

    @cached_property
    def offsets(self) -> list[int]:
        """Where each character of the plain text is in the file."""
        return [at for at, character in enumerate(self.text, self.span.start) if character != FILLER]

    @cached_property
    def _plain(self) -> str:
        return self.text.replace(FILLER, "")


class Notebook(NamedTuple):
    cells: list[Cell]
    is_python: bool

    def cell_at(self, offset: int) -> Cell | None:
        at = bisect_right(self.cells, offset, key=lambda cell: cell.span.start) - 1
        return self.cells[at] if at >= 0 and self.cells[at].span.holds(offset) else None


@lru_cache(maxsize=1)  # A doc comment is read from the text alone, once for each declaration.
def read_notebook(string: str) -> Notebook:
    types, sources, languages = {}, {}, {}
    for path, _, value, parent in members(string, max_depth=3):
        if path == ("cells", "cell_type"):
            types[parent] = value.of(string).strip('"')
        elif path == ("cells", "source"):
            sources[parent] = value
        elif path in LANGUAGE_PATHS and string[value.start] == '"':
            languages[path] = value.of(string).strip('"')
    cells = [Cell(types.get(parent, ""), span, _cell_text(span.of(string))) for parent, span in sources.items()]
    language = next(filter(None, map(languages.get, LANGUAGE_PATHS)), "python")
    return Notebook(cells, bool(_PYTHON.search(language)))


def laid_out(texts: list[tuple[Span, str]], length: int) -> str:
    """A text of the file's length, with the cells' texts in their places and spaces elsewhere."""
    pieces, end = [], 0
    for span, text in texts:
        pieces += [" " * (span.start - end), text]
        end = span.end
    return "".join(pieces).ljust(length)


def _cell_text(source: str) -> str:
    """Decode a string, or a list of them. The text starts on a line of its own."""
    pieces, end = ["\n"], 1
    for literal in _STRING.finditer(source):
        content = literal[0][1:-1]
        pieces += [FILLER * (literal.start() + 1 - end), _ESCAPE.sub(_unescaped, content)]
        end = literal.start() + 1 + len(content)
    text = "".join(pieces)
    # Filler goes before a line end, as it would be indentation after one. A backslash must stay next to the line end.
    return _LINE_END.sub(_filled_line_end, text.ljust(len(source), FILLER))


def _filled_line_end(line_end: re.Match[str]) -> str:
    return ("\\\n" if line_end[1] else "\n").rjust(len(line_end[0]), FILLER)


def _unescaped(escape: re.Match[str]) -> str:
    try:
        text: str = json.loads(f'"{escape[0]}"')
    except ValueError:
        return escape[0]
    if text == "\r" or "\ud800" <= text <= "\udfff":
        text = ""
    # A backslash stays next to what it escapes, and a quote next to its prefix.
    return text.rjust(len(escape[0]), FILLER) if text == "\\" else text.ljust(len(escape[0]), FILLER)
