"""Doc comments in Rust."""

import re

from kwlsp.base.text import Span
from kwlsp.source.comments import Comment
from kwlsp.source.docs import DocReader

_IMPL = re.compile(r"^[ \t]*+(?:unsafe )?impl\b(?:[^{;\n]*?([\w:]++)(?:<[^{;\n]*>)?\s++for\b)?", re.MULTILINE)
_INNER_DOC = re.compile(r"\s*+/[/*]!")
_MAX_IMPL = 50_000  # characters from the start of an `impl` block to a method


class RustDocReader(DocReader):
    doc_marker = r"/\*\*(?![*/])|///(?!/)"

    def comment(self, string: str, head: Span) -> Comment | None:
        """A `//!` comment documents the module around it."""
        comment = super().comment(string, head)
        return None if comment and _INNER_DOC.match(string, comment.start) else comment

    def implemented_type(self, string: str, head: Span) -> str:
        blocks = _IMPL.findall(string, max(0, head.start - _MAX_IMPL), head.start)
        return blocks[-1] if blocks else ""
