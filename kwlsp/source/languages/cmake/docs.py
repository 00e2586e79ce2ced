"""Docs in CMake."""

import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader

_HELP_TEXT = re.compile(r'(?:\w*option\s*+\(\s*+\S++|set\b.*?\bCACHE\s++\w++)\s++"([^"]++)"', re.IGNORECASE | re.DOTALL)


class CMakeDocReader(DocReader):
    def doc(self, string: str, head: Span) -> str:
        """An option and a cache entry have a help text."""
        help_text = _HELP_TEXT.match(string, *head)
        return help_text[1] if help_text else super().doc(string, head)
