"""Doc comments in Swift."""

from kwlsp.source.docs import DocReader


class SwiftDocReader(DocReader):
    markup = "markdown.MARKDOWN"
