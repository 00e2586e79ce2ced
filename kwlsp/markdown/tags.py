"""Reads the HTML that is written in a page: its tags, their attributes, and the files of a `srcset`."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, whole_lines

COMMENT = "!--"  # A comment counts as a tag of this name.

_TAG = lazy_regex(
    r"""<!--(?:-?>|.*?(?:-->|\Z))|<(?P<name>/?[A-Za-z][\w-]*+)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*+>""", re.DOTALL
)
_ATTRIBUTE = lazy_regex(r"""([\w:-]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
# A URL may hold commas. After it comes a comma, or else a size such as `2x`.
_IMAGE_CANDIDATE = lazy_regex(r"([^\s,](?:\S*[^\s,])?)(?:,++|[^,]*+)")


class Tag(NamedTuple):
    name: str  # It is in lower case, and an end tag's starts with `/`.
    span: Span


def tags(string: str, span: Span) -> Iterator[Tag]:
    for match in _TAG.finditer(string, *span):
        yield Tag((match["name"] or COMMENT).lower(), Span(*match.span()))


def attributes(string: str, tag: Tag) -> Iterator[tuple[str, Span]]:
    """Yield the name, in lower case, and the value of each attribute that has one."""
    for attribute in _ATTRIBUTE.finditer(string, tag.span.start + len("<") + len(tag.name), tag.span.end):
        if attribute.lastindex and attribute.lastindex > 1:
            yield attribute[1].lower(), Span(*attribute.span(attribute.lastindex))


def srcset_urls(string: str, value: Span) -> Iterator[Span]:
    return (Span(*candidate.span(1)) for candidate in _IMAGE_CANDIDATE.finditer(string, *value))


def text_of(string: str, span: Span) -> str:
    return html.unescape(span.of(string))


def lines_with_text(string: str, content: Span) -> Span:
    """Trim an element's content of white space, and of the first and last lines that have only tags."""
    written = content.of(string)
    text = _TAG.sub(lambda tag: " " * len(tag[0]), written)
    start, end = whole_lines(written, Span(0, len(text)).trimmed(text)) if text.strip() else (0, len(text))
    return Span(start, end).trimmed(written).moved(content.start)
