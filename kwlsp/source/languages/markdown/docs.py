"""What a hover shows of a Markdown heading."""

from kwlsp.source.verbatim import ProseDocReader


class MarkdownDocReader(ProseDocReader):
    markup = "markdown.MARKDOWN"
