"""Finds a few links of a long page by parsing only the table rows or list items that hold them.

A global index has megabytes of links, and moving one page changes only a few of them.
"""

import re
from collections.abc import Iterable, Iterator

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, line_start
from kwlsp.markdown.document import Link, content_start, is_table, parse

_MOST_PIECES = 32
_ESCAPES = "%\\&"  # A target that has one of these may spell the name in another way.
# Unless a fence or an HTML block is open, the text before one of these does not affect how the text after it parses.
_FRESH_STARTS = ("\n\n|", "\n\n#", "\n- [", "\n- *", "\n- `")
_FRESH_START = lazy_regex("|".join(map(re.escape, _FRESH_STARTS)))
_NO_ROW = lazy_regex(r"\n(?!\|[ \t]*+\S)")
_HTML_BLOCK = lazy_regex(r"\n {0,3}<")


def links_naming(string: str, name: str) -> list[Link] | None:
    """Return at least the links whose decoded target holds `name`, or None if that takes parsing the whole page."""
    return _links_around(string, [name, *_ESCAPES]) if name.isascii() else None


def links_with_targets(string: str, targets: Iterable[str]) -> list[Link] | None:
    """Like `links_naming`, for inline links whose targets are among the page's `possible_targets`."""
    return _links_around(string, [f"]({target}" for target in targets])


def _links_around(string: str, needles: Iterable[str]) -> list[Link] | None:
    if content_start(string) or _may_have_distant_effects(string):
        return None
    pieces: set[tuple[Span, Span]] = set()
    for needle in needles:
        at = 0
        while (at := string.find(needle, at)) >= 0:
            head, piece = _piece(string, at)
            pieces.add((head, piece))
            at = max(piece.end, at + 1)
            if len(pieces) > _MOST_PIECES:
                return None
    return sorted({link for head, piece in pieces for link in _links(string, head, piece)}, key=lambda link: link.span)


def _may_have_distant_effects(string: str) -> bool:
    """A fence, a definition, a formula or an HTML block changes how distant lines are read."""
    if "```" in string or "]:" in string or "$$" in string:
        return True
    # Most pages lack these characters, and a search for one character is many times quicker.
    return ("~" in string and "~~~" in string) or ("<" in string and bool(_HTML_BLOCK.search("\n" + string)))


def _piece(string: str, at: int) -> tuple[Span, Span]:
    """Return the head and the row of the table at `at`. Elsewhere, return an empty head and the enclosing blocks."""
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
