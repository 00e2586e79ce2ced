"""XML doc comments in C#."""

import re

from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_ATTRIBUTE_LINES = re.compile(r"\A(?:\s*+\[.*\] *+\n)++")


class CSharpDocReader(DocReader):
    def trimmed_head(self, text: str, kind: Kind) -> str:
        return _ATTRIBUTE_LINES.sub("", text)
