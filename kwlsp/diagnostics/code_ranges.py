"""Finds the code in a page, which no fix may reword."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.markdown.document import Document

_HTML_CODE_TAG = re.compile(r"<(?P<closing>/?)(?:pre|code|samp|kbd|tt|script|style)(?=[\s>])", re.IGNORECASE)


def code_ranges(string: str, document: Document) -> Iterator[Span]:
    """The code spans, the fenced and indented blocks, and the HTML elements that hold code."""
    markdown = sorted([*document.code_spans, *document.indented_code, *(fence.span for fence in document.fences)])
    yield from markdown
    opened: list[int] = []  # The HTML elements that are open start at these offsets.
    for tag in _HTML_CODE_TAG.finditer(string):
        previous = bisect_right(markdown, tag.start(), key=lambda span: span.start) - 1
        if previous >= 0 and tag.start() < markdown[previous].end:
            continue
        if not tag["closing"]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            if not opened:  # The outermost element covers those inside it.
                yield Span(start, tag.end())
    if opened:
        yield Span(opened[0], len(string))
