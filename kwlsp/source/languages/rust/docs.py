"""Doc comments in Rust."""

import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader

_IMPL = re.compile(r"^[ \t]*+(?:unsafe )?impl\b(?:[^{;\n]*?([\w:]++)(?:<[^{;\n]*>)?\s++for\b)?", re.MULTILINE)
_MAX_IMPL = 50_000  # characters from the start of an `impl` block to a method


class RustDocReader(DocReader):
    markup = "markdown.RUSTDOC"

    def documents_next(self, line: str) -> bool:
        """A `//!` comment documents the module around it."""
        return super().documents_next(line) and not line.startswith("//!")

    def implemented_type(self, string: str, head: Span) -> str:
        blocks = _IMPL.findall(string, max(0, head.start - _MAX_IMPL), head.start)
        return blocks[-1] if blocks else ""

    def is_public(self, string: str, owner: Span, head: Span, name: str) -> bool:
        """The items of a trait and the variants of an enum are as public as it is."""
        is_variant = name[:1].isupper() and head.of(string).startswith(name)
        return head.of(string).startswith("pub") or is_variant or "trait " in owner.of(string)
