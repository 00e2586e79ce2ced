"""Splits code into nested blocks by its indentation. That still shows the structure where a grammar fails."""

import re
from dataclasses import dataclass, field

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span

_LINE = lazy_regex(r"^([ \t]*+)(\S.*)\n?", re.MULTILINE)
# Such a line belongs to the block above it, though it is indented no further.
_CONTINUES = lazy_regex(r"[)\]}{>]|(?:end|else|elif|elsif|elseif|except|finally|rescue|ensure|where|fi|done|esac)\b")
_MAX_DEPTH = 32


@dataclass
class IndentedBlock:
    """A line, with the lines that are indented under it and those that close it."""

    start: int
    end: int
    indentation: int
    children: list["IndentedBlock"] = field(default_factory=list)
    has_open_brace: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def layout(code: str) -> IndentedBlock:
    """The block of the whole text."""
    around = [IndentedBlock(0, len(code), -1)]
    for line in _LINE.finditer(code):
        indentation, text = len(line[1].expandtabs(4)), line[2].rstrip()
        while around[-1].indentation > indentation:
            around.pop()
        if around[-1].indentation == indentation and _CONTINUES.match(text):
            if text[0] == "}" and not around[-1].has_open_brace:
                _close_unindented(around)
        elif around[-1].indentation == indentation or len(around) <= _MAX_DEPTH:
            if around[-1].indentation == indentation:
                around.pop()
            around[-1].children.append(IndentedBlock(line.start(), line.end(), indentation))
            around.append(around[-1].children[-1])
        if text[0] == "}" or text[-1] == "{":
            around[-1].has_open_brace = text[-1] == "{"
        elif "{" in text:
            around[-1].has_open_brace = text.count("{") > text.count("}")
        for block in around[1:]:
            block.end = line.end()
    return around[0]


def _close_unindented(around: list[IndentedBlock]) -> None:
    """A brace closes a block whose contents are not indented, as in a namespace or after `public:`."""
    siblings = around[-2].children
    for at in range(len(siblings) - 1, max(-1, len(siblings) - 2000), -1):
        if siblings[at].has_open_brace and siblings[at].indentation == around[-1].indentation:
            siblings[at].children += siblings[at + 1 :]
            del siblings[at + 1 :]
            around[-1] = siblings[at]
            return
