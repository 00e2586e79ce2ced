"""Doc comments in Go."""

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader


class GoDocReader(DocReader):
    markup = "markdown.MARKDOWN"

    def is_public(self, string: str, owner: Span, head: Span, name: str) -> bool:
        return name[:1].isupper()
