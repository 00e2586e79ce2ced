"""Docstrings, which come before comments as the documentation of a Python declaration."""

import inspect
import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader, is_licence
from kwlsp.source.languages.python.strings import STRING

_DOCSTRING = re.compile(rf"(?:\s++|#[^\n]*+)*+([rRuU]?)({STRING})[ \t]*+(?=[\n#;]|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"""\\(?:([\\'"])|\n)""")  # Others, such as `\t`, are clearer as they are written.


class PythonDocReader(DocReader):
    markup = "rest.REST"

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
    prefix, literal = match.groups()
    quotes = 3 if literal.startswith(('"""', "'''")) else 1
    text = literal[quotes:-quotes].removeprefix("\\\n")
    return inspect.cleandoc(text if prefix in ("r", "R") else _ESCAPE.sub(r"\1", text)).strip()
