"""Finds the code in a page, which no fix may reword."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from kwlsp.base.text import Span, offsets_of

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_HTML_CODE = re.compile(r"<(/?)(?:pre|code|samp|kbd|tt|script|style)(?=[\s>])", re.IGNORECASE)


def code_ranges(string: str) -> Iterator[Span]:
    """The code spans, the fenced and indented blocks, and the HTML elements that hold code."""
    offset = offsets_of(string.encode())
    opened: list[int] = []  # The HTML elements that are open start at these offsets.
    events: Any = pyromark.events_with_range(string, options=_OPTIONS)
    for event, where in events:
        if not isinstance(event, dict):
            continue
        span = Span(offset(where["start"]), offset(where["end"]))
        if "Code" in event or "CodeBlock" in event.get("Start", ()):
            yield span
        elif "Html" in event or "InlineHtml" in event:
            for tag in _HTML_CODE.finditer(string, *span):
                if not tag[1]:
                    opened.append(tag.start())
                elif opened:
                    yield Span(opened.pop(), tag.end())
    if opened:
        yield Span(opened[0], len(string))
