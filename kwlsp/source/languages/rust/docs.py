"""Doc comments in Rust."""

import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader

_IMPL = re.compile(r"^[ \t]*+(?:unsafe )?impl\b(?:[^{;\n]*?([\w:]++)(?:<[^{;\n]*>)?\s++for\b)?", re.MULTILINE)
_MAX_IMPL = 50_000  # characters from the start of an `impl` block to a method


class RustDocReader(DocReader):
    def documents_next(self, line: str) -> bool:
        """A `//!` comment documents the module around it."""
        return super().documents_next(line) and not line.startswith("//!")

    def implemented_type(self, string: str, head: Span) -> str:
        blocks = _IMPL.findall(string, max(0, head.start - _MAX_IMPL), head.start)
        return blocks[-1] if blocks else ""
