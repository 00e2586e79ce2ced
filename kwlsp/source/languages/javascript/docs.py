"""Doc comments in JavaScript and TypeScript."""

from kwlsp.source.docs import DocReader


class JavaScriptDocReader(DocReader):
    def companions(self, path: str) -> list[str]:
        """A declaration file and its script may each hold the documentation."""
        if path.endswith(".d.ts"):
            return [path.removesuffix(".d.ts") + suffix for suffix in (".js", ".mjs", ".jsx")]
        return [path.rpartition(".")[0] + ".d.ts"]
