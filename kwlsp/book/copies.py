"""Finds the copy of its subject that a docs page embeds.

Generators do not lengthen the fence around a copy, so a fence inside the copy may seem to close it.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, line_start, whole_lines

_OPENING = lazy_regex(r"\n {0,3}(`{3,}+(?=[^`\n]*\n)|~{3,}+)(.*)\n")
_CLOSING = lazy_regex(r" {0,3}+(`++|~++)[ \t]*+$", re.MULTILINE)
_SOURCE_HEADING = lazy_regex(
    r"#+ [\W\d]*+(?:(?:original|full|complete|raw|file) )*(?:source(?: code| file)?|code|contents?|file|listing)"
    r"(?: contents?| listing| preview)?\W*(?:\(.*)?$",
    re.IGNORECASE,
)
_NEXT_SECTION = "\n## High-Level Overview"
_CUT_NOTE = lazy_regex(r"\s*+(?:.{0,80}(?:\.\.\.|…|(?i:truncated)).{0,120}\n\s*+){0,2}")
_PAGE_GOES_ON = lazy_regex(r"\s*+(?:\Z|#{1,6} |---|</details>|.{0,80}(?i:truncated))")
_FENCES_TRIED = 4
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Copy(NamedTuple):
    content: Span  # whole lines, with the last line end
    opening: Span  # the backticks alone
    closing: Span | None
    info: str
    broken_at: Span | None  # the line of the copy at which CommonMark closes the fence


def find_copy(string: str, subject: str | None) -> Copy | None:
    """`subject` is the text of the file that the page documents, if it exists.

    `contributing/reading-pages.md` has the rules.
    """
    at = 0
    for _ in range(_FENCES_TRIED):
        opening = _OPENING.search(string, at)
        if not opening:
            break
        marker, start = opening[1], opening.end()
        first = _closing(string, marker, start)
        whole = _after_whole(string, marker, start, subject) if subject is not None else None
        if (whole and subject) or _under_source_heading(string, at, opening.start()):
            # The next section is tried before a cut, because an edit to the subject also looks like a cut.
            closing = whole or _last_before_next_section(string, marker, start)
            if not closing and subject:
                closing = _after_cut(string, marker, start, subject)
            closing = closing or first
            content = Span(start, line_start(string, closing.start) if closing else len(string))
            broken_at = whole_lines(string, first) if first and first != closing else None
            return Copy(content, Span(*opening.span(1)), closing, opening[2].strip(), broken_at)
        if not first:
            break
        at = first.end
    return None


def only_copy(string: str) -> Copy | None:
    """Find the copy of a page that has a single fence, which saves finding and reading its subject.

    If this returns a copy, `find_copy` returns the same one for any subject.
    """
    opening = _OPENING.search(string)
    if not opening or not _under_source_heading(string, 0, opening.start()):
        return None
    marker, start = opening[1], opening.end()
    at = _find(string, marker, start)
    line = line_start(string, at)
    closing = _closes(string, marker, line) if at >= 0 else None
    if not closing or marker in string[closing.end :]:
        return None
    return Copy(Span(start, line), Span(*opening.span(1)), closing, opening[2].strip(), None)


def cut_copy(string: str, copy: Copy | None) -> str:
    """Cut the copy out, which is quicker than `blank_copy` but moves the offsets."""
    return string[: copy.content.start] + string[copy.content.end :] if copy else string


def blank_copy(string: str, copy: Copy) -> str:
    """Replace the copy with spaces, so that CommonMark reads the rest as intended. No offset moves."""
    start, end = copy.content
    return string[:start] + string[start:end].encode("ascii", "replace").translate(_BLANKS).decode() + string[end:]


def _under_source_heading(string: str, start: int, end: int) -> bool:
    """Whether the text at `end` lies in a section like "Original Source" that begins after `start`."""
    while (end := string.rfind("\n#", start, end)) >= 0:
        heading = string[end + 1 : string.index("\n", end + 1)]
        if _SOURCE_HEADING.match(heading[:200]):
            return True
        if not heading.startswith("###"):
            break
    return False


def _after_whole(string: str, marker: str, start: int, subject: str) -> Span | None:
    """Return the closing fence of a copy that is all of `subject`."""
    if not string.startswith(subject, start):
        return None
    end = start + len(subject)
    closing = _closing(string, marker, end)
    if not closing or string[end : closing.start].strip():
        return None
    return closing if _PAGE_GOES_ON.match(string, closing.end) or _NEXT_SECTION not in string else None


def _after_cut(string: str, marker: str, start: int, subject: str) -> Span | None:
    """Return the closing fence of a copy that is the beginning of `subject`."""
    end = start + shared_length(string, start, subject)
    closing = _closing(string, marker, end)
    if not (closing and _CUT_NOTE.fullmatch(string, end, closing.start)):
        # The subject may go on just as the page does, so that the match runs into the fence or beyond.
        last = start + len(string[start:end].rstrip("\n #"))
        closing = _closing(string, marker, max(start, string.rfind("\n", 0, last)))
        if closing and closing.start > end:
            return None
    return closing if closing and _PAGE_GOES_ON.match(string, closing.end) else None


def shared_length(string: str, start: int, subject: str) -> int:
    """Count the characters of `subject` that `string` repeats from `start` on."""
    step = 4096
    low = 0
    while low < len(subject) and string.startswith(subject[low : low + step], start + low):
        low += step
    rest = subject[low : low + step]
    more = bisect_left(range(len(rest)), True, key=lambda n: not string.startswith(rest[: n + 1], start + low))
    return min(len(subject), low + more)


def _last_before_next_section(string: str, marker: str, start: int) -> Span | None:
    # The last such section counts, because a copy of a docs page holds one of its own.
    end = string.rfind(_NEXT_SECTION, start)
    while end >= 0 and (at := string.rfind(marker, start, end)) >= 0:
        end = line_start(string, at)
        if closing := _closes(string, marker, end):
            return closing
    return None


def _closing(string: str, marker: str, start: int) -> Span | None:
    """Return the first closing fence from `start` on."""
    while start >= 0 and (at := _find(string, marker, start)) >= 0:
        if closing := _closes(string, marker, line_start(string, at)):
            return closing
        start = string.find("\n", at)
    return None


def _closes(string: str, marker: str, line: int) -> Span | None:
    fence = _CLOSING.match(string, line)
    return Span(*fence.span(1)) if fence and fence[1].startswith(marker) else None


def _find(string: str, marker: str, start: int) -> int:
    at = string.find(marker[0], start)  # Python finds one character much faster than three.
    return string.find(marker, at) if at >= 0 else at
