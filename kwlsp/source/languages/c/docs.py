"""Signatures and doc comments in C, C++ and CUDA."""

import re

from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_INITIALIZERS = re.compile(r"(\)[\w\s]*+):(?!:).*", re.DOTALL)
_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".cuh")


class CDocReader(DocReader):
    attribute = r"\[\]|template\s*+<.*>|(?:[A-Z_][A-Z0-9_]{3,}+|__\w++)(?:\(\))?"  # A macro may be one.

    def indentation(self, before: str) -> str:
        """Plain words before a head are macros that the parser did not see, and are part of the signature."""
        return before if re.fullmatch(r"[\w\s]*", before) else super().indentation(before)

    def trimmed_head(self, text: str, kind: Kind) -> str:
        return _INITIALIZERS.sub(r"\1", text) if kind is Kind.CONSTRUCTOR else text

    def companions(self, path: str) -> list[str]:
        stem, _, suffix = path.rpartition(".")
        return [] if f".{suffix}" in _HEADERS else [stem + header for header in _HEADERS]

    def aliased(self, signature: str, name: str) -> str:
        if signature.startswith("typedef "):
            return signature.removeprefix("typedef ").removesuffix(name).strip()
        return signature.partition(f"{name} =")[2].strip()
