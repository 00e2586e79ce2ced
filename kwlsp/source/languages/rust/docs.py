"""Doc comments in Rust."""

from kwlsp.source.docs import DocReader


class RustDocReader(DocReader):
    markup = "markdown.RUSTDOC"

    def documents_next(self, line: str) -> bool:
        """A `//!` comment documents the module around it."""
        return super().documents_next(line) and not line.startswith("//!")
