"""Docstrings, which come before comments as the documentation of a Python declaration."""

import re

from kwlsp.base.text import Span
from kwlsp.source.comments import is_licence
from kwlsp.source.docs import DocReader, Lookup
from kwlsp.source.languages.python.docstrings import assigned_doc, docstring
from kwlsp.source.languages.python.strings import STRING
from kwlsp.source.model import Kind

_STRING = re.compile(rf"[rRfF]{{0,2}}(?:{STRING})", re.DOTALL)


class PythonDocReader(DocReader):
    def doc(self, string: str, head: Span) -> str:
        return docstring(string, head.end) or assigned_doc(string, head, lambda _: None) or super().doc(string, head)

    def computed_doc(self, string: str, head: Span, lookup: Lookup) -> str:
        return "" if docstring(string, head.end) else assigned_doc(string, head, lookup)

    def summary(self, string: str, first_declaration: int) -> str:
        text = docstring(string, 0)
        if text and not is_licence(text[:200]):
            return text
        return super().summary(string, first_declaration)

    def trimmed_head(self, text: str, kind: Kind) -> str:
        """A string of several lines is left out. It is often the documentation, which is shown anyway."""
        return _STRING.sub(lambda string: '"…"' if "\n" in string[0] else string[0], text)

    def companions(self, path: str) -> list[str]:
        return [path.removesuffix("i")] if path.endswith(".pyi") else [path + "i"]
