"""Writes text from a subject as Markdown. Whatever its markup, it can add no link, heading or HTML to a page."""

from kwlsp.markdown.markup import MARKDOWN
from kwlsp.source.docs import DocReader
from kwlsp.source.language import Language
from kwlsp.source.markups.inline import CODE_SPANS, read_inline
from kwlsp.source.markups.writer import DocWriter


def comment_blocks(comment: str, language: Language | None) -> list[str]:
    if not comment or not language:
        return []
    return DocWriter(MARKDOWN, language.fence).comment(DocReader.of(language).read(comment))


def sentence(text: str) -> str:
    """Return the text on one line, escaped but for its code spans."""
    return DocWriter(MARKDOWN, "").prose(read_inline(text, CODE_SPANS))
