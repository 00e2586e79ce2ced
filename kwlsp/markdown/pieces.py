"""A few links of a huge page, for the price of the rows or list items that hold them."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span, line_start
from kwlsp.markdown.document import Link, content_start, is_table, parse

_MOST_PIECES = 32
_ESCAPES = "%\\&"
# Unless a fence or an HTML block is open, nothing that comes before these has a say in what follows them.
_FRESH_STARTS = ("\n\n|", "\n\n#", "\n- [", "\n- *", "\n- `")
_FRESH_START = re.compile("|".join(map(re.escape, _FRESH_STARTS)))
_NO_ROW = re.compile(r"\n(?!\|[ \t]*+\S)")
_HTML_BLOCK = re.compile(r"\n {0,3}<")


def links_naming(string: str, name: str) -> list[Link] | None:
    """At least the links whose decoded target holds `name`, as parsing finds them. None if that takes all of it."""
    if not name.isascii() or content_start(string) or _has_far_reach(string):
        return None
    pieces: set[tuple[Span, Span]] = set()
    for needle in (name, *_ESCAPES):
        at = 0
        while (at := string.find(needle, at)) >= 0:
            head, piece = _piece(string, at)
            pieces.add((head, piece))
            at = max(piece.end, at + 1)
            if len(pieces) > _MOST_PIECES:
                return None
    return sorted({link for head, piece in pieces for link in _links(string, head, piece)}, key=lambda it: it.span)


def _has_far_reach(string: str) -> bool:
    """Whether there may be a fence, a definition or an HTML block. One character is found far sooner than two."""
    if "```" in string or ("~" in string and "~~~" in string) or "]:" in string:
        return True
    return "<" in string and bool(_HTML_BLOCK.search("\n" + string))


def _piece(string: str, at: int) -> tuple[Span, Span]:
    """The lines around `at` that can be parsed apart, after the head of their table if they are a row of one."""
    start = 0
    for mark in _FRESH_STARTS:
        start = max(start, string.rfind(mark, start, at + 1) + 1)
    head = Span(start, _line_end(string, _line_end(string, start + 1)))
    row = Span(line_start(string, at), _line_end(string, at))
    if row.start >= head.end and is_table(head.of(string)) and not _NO_ROW.search(string, start, row.end - 1):
        return head, row
    following = _FRESH_START.search(string, at)
    return Span(start, start), Span(start, following.start() + 1 if following else len(string))


def _links(string: str, head: Span, piece: Span) -> Iterator[Link]:
    before = head.of(string)
    for link in parse(before + piece.of(string)).links:
        if link.span.start >= len(before):
            yield link.moved(piece.start - len(before))


def _line_end(string: str, at: int) -> int:
    return string.find("\n", at) + 1 or len(string)
