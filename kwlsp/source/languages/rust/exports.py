"""What the macro calls of a Rust module introduce."""

import re

from kwlsp.base.text import Span
from kwlsp.source.exports import ExportReader

# A call at the start of a line goes on for as long as the lines are indented.
_ITEM_CALL = re.compile(r"^(?!macro_rules)[\w:]++!.*+(?:\n++[ \t].*+)*+", re.MULTILINE)
_COMMENT = re.compile(r"//.*")


class RustExportReader(ExportReader):
    def introduction(self, name: str) -> Span | None:
        """The name after an item's keyword in a call, else its first place in any call."""
        if name not in self.string:
            return None
        code = _COMMENT.sub(lambda comment: " " * len(comment[0]), self.string)
        calls = [call.span() for call in _ITEM_CALL.finditer(code)]
        for before in (r"\b(?:struct|enum|fn|type|const|static|ref|trait)\s+", r"(?<![\w.])(?<!::)"):
            pattern = re.compile(rf"{before}({re.escape(name)})\b(?!::|!)")
            if match := next(filter(None, (pattern.search(code, *call) for call in calls)), None):
                return Span(*match.span(1))
        return None
