"""Declarations in JavaScript and TypeScript."""

import re

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Kind

_ACCESSOR = re.compile(r"@[\w.]*property\b|\b[gs]et\s+$")


class JavaScriptDeclarationReader(DeclarationReader):
    methods_are_assignable = True

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        kind = super().kind(candidate, enclosure)
        return Kind.PROPERTY if kind is Kind.METHOD and _ACCESSOR.search(candidate.prefix) else kind
