"""Doc comments in Go."""

from kwlsp.source.docs import DocReader


class GoDocReader(DocReader):
    markup = "markdown.MARKDOWN"
