"""Signatures in C, C++ and CUDA."""

import re

from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_INITIALIZERS = re.compile(r"(\)[\w\s]*+):(?!:).*", re.DOTALL)


class CDocReader(DocReader):
    markup = "doxygen.DOXYGEN"

    def indentation(self, before: str) -> str:
        """Plain words before a head are macros that the parser did not see, and are part of the signature."""
        return before if re.fullmatch(r"[\w\s]*", before) else super().indentation(before)

    def trimmed_head(self, text: str, kind: Kind) -> str:
        return _INITIALIZERS.sub(r"\1", text) if kind is Kind.CONSTRUCTOR else text
