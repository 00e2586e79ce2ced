"""Signatures and docs for the formats in which line ends and indentation carry meaning."""

import re
import textwrap

from kwlsp.base.text import Span, line_start
from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_MAX_LINES = 8
_MAX_WIDTH = 120
_MAX_HEAD = 16_000  # characters that are read for a signature
_MAX_LEAD = 2000  # characters after a heading, in which its first paragraph is looked for
_BLOCK_END = re.compile(r"\n\s*\n|\n(?=#|```|[-*] )")
_HEADING_LINE = re.compile(r"^#.*", re.MULTILINE)
_UNDERLINED = re.compile(r".*\n[^\w\s]{3,}\s*$")
_PROSE = re.compile(r"[^\W\d]|\*\*?\w|`{1,2}\w|\[(?!!|[^\]]*\]:)|:\w+:`")


class VerbatimDocReader(DocReader):
    """A signature is the first lines of a declaration, as they are written."""

    def signature(self, string: str, head: Span, kind: Kind) -> str:
        column = head.start - line_start(string, head.start)
        text = string[head.start : min(head.end, head.start + _MAX_HEAD)]
        lines = [line.rstrip() for line in (" " * min(column, _MAX_WIDTH) + text).split("\n") if line.strip()]
        if len(lines) > _MAX_LINES:
            lines[_MAX_LINES - 1 :] = [re.sub(r"\S.*", "…", lines[_MAX_LINES - 1])]
        lines = textwrap.dedent("\n".join(lines)).split("\n")
        return "\n".join(line if len(line) <= _MAX_WIDTH else f"{line[:_MAX_WIDTH]}…" for line in lines).strip()


class ProseDocReader(VerbatimDocReader):
    """A heading is documented by the first paragraph of its section, and a file by the first of all."""

    def doc(self, string: str, head: Span) -> str:
        is_heading = not re.match(r"\s*(?:\[.*\]:|<|\.\. _)", string[head.start : head.start + _MAX_WIDTH])
        return _lead(string, head.end, stops_at_heading=True) if is_heading else ""

    def summary(self, string: str, first_declaration: int) -> str:
        return _lead(string, first_declaration, stops_at_heading=False)


def _lead(string: str, start: int, stops_at_heading: bool) -> str:
    """The first paragraph of prose after `start`. It passes over badges and lists, and stops at code."""
    for block in _BLOCK_END.split(_HEADING_LINE.sub(r"\g<0>\n", string[start : start + _MAX_LEAD])):
        block = block.strip("\n")
        if block.startswith(("```", "~~~")):
            break
        if block.startswith("#") or _UNDERLINED.match(block):
            if stops_at_heading:
                break
        elif _PROSE.match(block):
            return block.strip()
    return ""
