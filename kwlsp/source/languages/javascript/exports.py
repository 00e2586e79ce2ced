"""Default exports, renamed exports and those of CommonJS."""

import re

from kwlsp.base.text import Span
from kwlsp.source.exports import ExportReader

_DECLARING = r"(?:(?:async|abstract)\s+)?(?:function[\s*]+|(?:class|interface)\s+(?!extends\b))([\w$]+)"
_PLAIN = r"([\w$]+)[ \t]*(?:;|$|\bas\b)"
_DEFAULT = r"^[ \t]*export\s+(default)\s+"
_WHOLE = r"^(?:module\.exports|export)\s*=\s*(?:exports\s*=\s*)?"


class JavaScriptExportReader(ExportReader):
    def local_name(self, exported: str) -> str | None:
        """The empty name stands for the module itself, which `module.exports = x` replaces."""
        name = re.escape(exported)
        patterns = (
            [rf"\bexport\s*(?:type\s*)?\{{[^{{}}]*?(?<![\w$])([\w$]++)\s++as\s+{name}\s*[,}}]"] if exported else []
        )
        if exported in ("", "default"):
            starts = (_DEFAULT, _WHOLE) if exported else (_WHOLE,)
            patterns += (start + value for start in starts for value in (_DECLARING, _PLAIN))
        matches = (re.search(pattern, self.string, re.MULTILINE) for pattern in patterns)
        return next((match[match.lastindex or 0] for match in matches if match), None)

    def introduction(self, name: str) -> Span | None:
        pattern = _DEFAULT if name == "default" else rf"^[ \t]*(?:module\.)?exports\.({re.escape(name)})\s*=(?!=)"
        match = re.search(pattern, self.string, re.MULTILINE)
        return Span(*match.span(1)) if match else None
