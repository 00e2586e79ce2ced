"""What a hover shows of a Terraform block."""

import re
import textwrap

from kwlsp.base.text import Span, line_start
from kwlsp.source.model import Kind
from kwlsp.source.verbatim import VerbatimDocReader

_DESCRIPTION = re.compile(
    r'\n(?:  |\t)description *+= *+(?:"(?P<line>(?:[^"\\\n]|\\.)*+)"'
    r"|<<-?(?P<mark>\w++)\n(?P<lines>(?s:.*?))\n\s*+(?P=mark)\b)"
)


class TerraformDocReader(VerbatimDocReader):
    def signature(self, string: str, head: Span, kind: Kind) -> str:
        """The description is left out, because it is shown as the doc."""
        before = string[line_start(string, head.start) : head.start]
        text = before + _DESCRIPTION.sub("", head.of(string), count=1)
        return super().signature(text, Span(len(before), len(text)), kind)

    def doc(self, string: str, head: Span) -> str:
        if description := _DESCRIPTION.search(string, *head):
            return textwrap.dedent(description["lines"] or description["line"] or "").replace('\\"', '"')
        return super().doc(string, head)
