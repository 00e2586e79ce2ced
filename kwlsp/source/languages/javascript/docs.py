"""Doc comments in JavaScript and TypeScript."""

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader
from kwlsp.source.languages.javascript.modules import file_paths, script_of
from kwlsp.source.model import Form


class JavaScriptDocReader(DocReader):
    doc_marker = r"/\*\*(?![*/])"

    def overload_rank(self, string: str, head: Span, form: Form) -> int:
        """JSDoc comes before a plain comment, and an overload before the implementation, which no caller sees."""
        comment = self.comment(string, head)
        return 0 if comment and comment.is_doc else 1 + (form is Form.BODY)

    def companions(self, path: str) -> list[str]:
        """A declaration file and its script may each hold the documentation."""
        return script_of(path) or [each for each in file_paths(path) if script_of(each)]
