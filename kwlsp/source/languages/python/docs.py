"""Docstrings, which come before comments as the documentation of a Python declaration."""

import inspect
import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader, is_licence
from kwlsp.source.languages.python.strings import STRING

_DOCSTRING = re.compile(rf"(?:\s++|#[^\n]*+)*+[rRuU]?({STRING})[ \t]*+(?=[\n#;]|\Z)", re.DOTALL)


class PythonDocReader(DocReader):
    def doc(self, string: str, head: Span) -> str:
        return _docstring(string, head.end) or super().doc(string, head)

    def summary(self, string: str, first_declaration: int) -> str:
        docstring = _docstring(string, 0)
        if docstring and not is_licence(docstring[:200]):
            return docstring
        return super().summary(string, first_declaration)


def _docstring(string: str, at: int) -> str:
    match = _DOCSTRING.match(string, at)
    if not match:
        return ""
    quotes = 3 if match[1].startswith(('"""', "'''")) else 1
    return inspect.cleandoc(match[1][quotes:-quotes].removeprefix("\\\n")).strip()
