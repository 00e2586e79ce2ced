"""Doc comments in JavaScript and TypeScript."""

from kwlsp.source.docs import DocReader
from kwlsp.source.languages.javascript.modules import file_paths, script_of


class JavaScriptDocReader(DocReader):
    def companions(self, path: str) -> list[str]:
        """A declaration file and its script may each hold the documentation."""
        return script_of(path) or [each for each in file_paths(path) if script_of(each)]
