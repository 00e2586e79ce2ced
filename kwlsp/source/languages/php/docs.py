"""PHPDoc."""

import re

from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_OPENING = re.compile(r"(?:#!.*\n)?<\?php\s++(?:declare *+\(.*\);)?")
_ATTRIBUTE_LINES = re.compile(r"\A(?:\s*+#\[.*\] *+\n)++")


class PhpDocReader(DocReader):
    def summary(self, string: str, first_declaration: int) -> str:
        start = opening.end() if (opening := _OPENING.match(string)) else 0
        return super().summary(string[start:], max(0, first_declaration - start))

    def trimmed_head(self, text: str, kind: Kind) -> str:
        return _ATTRIBUTE_LINES.sub("", text)
