"""Signatures and doc comments in C, C++ and CUDA."""

import re
from bisect import bisect_left
from functools import lru_cache

from kwlsp.base.text import Span, line_start
from kwlsp.source.docs import DocReader
from kwlsp.source.model import Kind

_INITIALIZERS = re.compile(r"(\)[\w\s]*+):(?!:).*", re.DOTALL)
_ACCESS = re.compile(r"(public|protected|private) ?:(?!:)")
_DELETED = re.compile(r"= ?delete\b")
_TEMPLATE = re.compile(r"<.*>", re.DOTALL)
_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".cuh")


class CDocReader(DocReader):
    markup = "doxygen.DOXYGEN"

    def indentation(self, before: str) -> str:
        """Plain words before a head are macros that the parser did not see, and are part of the signature."""
        return before if re.fullmatch(r"[\w\s]*", before) else super().indentation(before)

    def trimmed_head(self, text: str, kind: Kind) -> str:
        return _INITIALIZERS.sub(r"\1", text) if kind is Kind.CONSTRUCTOR else text

    def companions(self, path: str) -> list[str]:
        stem, _, suffix = path.rpartition(".")
        return [] if f".{suffix}" in _HEADERS else [stem + header for header in _HEADERS]

    def is_public(self, string: str, owner: Span, head: Span, name: str) -> bool:
        """The last label before the member counts. One that is indented further than the member is a nested type's."""
        if _DELETED.search(string, head.start, head.end + len(" = delete")):
            return False
        column = head.start - line_start(string, head.start)
        labels = _access_labels(string)
        before = labels[bisect_left(labels, (owner.end,)) : bisect_left(labels, (head.start,))]
        is_class = re.search(r"(?<!enum )\bclass\b", _TEMPLATE.sub("", owner.of(string)))
        is_open = next((is_open for _, at, is_open in reversed(before) if at <= column), not is_class)
        return is_open and not name.startswith(("_", "~", "operator"))

    def aliased(self, signature: str, name: str) -> str:
        if signature.startswith("typedef "):
            return signature.removeprefix("typedef ").removesuffix(name).strip()
        return signature.partition(f"{name} =")[2].strip()


@lru_cache(maxsize=4)
def _access_labels(string: str) -> list[tuple[int, int, bool]]:
    """The offset and the column of each label such as `private:`, and whether it is `public:`."""
    return [
        (label.start(), label.start() - line_start(string, label.start()), label[1] == "public")
        for label in _ACCESS.finditer(string)
    ]
