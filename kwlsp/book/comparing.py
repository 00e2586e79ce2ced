"""Compares a docs page's embedded copy with its subject.

Many generators cut a long copy short, some without saying so. A copy therefore counts only as far as it goes, unless
the page states a size that shows the copy to be whole.
"""

import re
from itertools import zip_longest

from kwlsp.base.text import Span
from kwlsp.book.copies import Copy, shared_length

_NOTE_OF_CUT = re.compile(
    r"\s*+(?:\W++)?.{0,80}?\b(?:truncated|omitted|more lines|too (?:large|long))\b", re.IGNORECASE
)
_ELLIPSIS = re.compile(r"[\s\[(#/]*+(?:\.\.\.|…)[\s\])]*+")
_SHORTEST_CUT = 500  # characters; an ellipsis that ends a shorter copy in mid-line is the subject's own
_STATED_BYTES = re.compile(r"\bsize\W{1,8}(\d[\d,]{0,12}) (?:bytes|char)", re.IGNORECASE)
_STATED_LINES = re.compile(r"\b(?:lines?(?: count)?\W{1,8}|size\W{1,8}(?=[\d,]++ line))(\d[\d,]{0,12})", re.IGNORECASE)
# Some generators escape the fences in a copy, and the fix for `broken-fence` lengthens those of a subject.
_BACKTICKS = re.compile(r"(?:[\\\u200b]?`)++")


def changed_line(string: str, copy: Copy, subject: str, may_have_grown: bool = True) -> Span | None:
    """Return the first line of the copy that differs from `subject`. It is the last if the subject has only grown."""
    written = copy.content.of(string)
    text = written.strip()
    subject = subject.strip()
    if text == subject:
        return None
    at = copy.content.start + len(written) - len(written.lstrip())
    is_whole = may_have_grown and _is_whole(string[: copy.opening.start], written, subject)
    if not is_whole and subject.startswith(text):
        return None
    line = Span(at, at)
    for old, new in zip_longest(text.split("\n"), subject.split("\n")):
        if old is None:
            return line if is_whole else None
        line = Span(at, at + len(old))
        at = line.end + 1
        if new is None or _comparable(old) != _comparable(new):
            shared = shared_length(old, 0, new or "")
            is_cut = not is_whole and _is_cut(string[line.start + shared : copy.content.end], shared, len(text))
            return None if is_cut else line
    return None


def _is_whole(header: str, written: str, subject: str) -> bool:
    """Whether the size that the page states is that of its copy, and less than the subject's."""
    length, line_ends = len(written.encode()), written.count("\n")
    if stated := _STATED_BYTES.search(header):
        size = int(stated[1].replace(",", ""))
        # The size may count characters or bytes, and one or two for a line end. The fence adds a line end.
        fits = any(abs(size - each) <= 2 for each in (len(written), length, length + line_ends))
        return fits and len(subject) > len(written.strip()) + 2
    if stated := _STATED_LINES.search(header):
        lines = int(stated[1].replace(",", ""))
        return line_ends - 1 <= lines <= line_ends and subject.count("\n") >= lines
    return False


def _is_cut(rest: str, column: int, copy_length: int) -> bool:
    """Whether `rest`, which is the copy from where it departs from the subject, only says that it was cut."""
    if not rest.strip():
        return copy_length >= _SHORTEST_CUT
    if _ELLIPSIS.fullmatch(rest):
        return copy_length >= _SHORTEST_CUT or column == 0 or rest.startswith("\n")
    return bool(_NOTE_OF_CUT.match(rest))


def _comparable(line: str) -> str:
    return _BACKTICKS.sub("`", line.rstrip())
