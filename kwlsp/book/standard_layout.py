"""Reads a page that follows the most common layout exactly. A test holds the result equal to the general reader's."""

import re
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.vocabulary import Role

BULLET = "- **`"

_TOP = re.compile(
    r"# Keyword Index: `[^`\n]+`\n\n## File Information\n\n(?:- \*\*[A-Z][a-zA-Z ]+\*\*: [\[`][^\n]+[`)]\n)++\n"
    r"## Keywords Extracted\n(?:\nThis file contains the following key identifiers, symbols, and concepts:\n)?"
)
_TAIL = re.compile(r"`\*\*: \[(?:[^\n\]`]++|`[^\n\]`]++`)\]\([^\n)`]++\)\n")
_GROUP = re.compile(r"\n++### ([A-Za-z/]++)\n\n- \*\*`([\w./+~\x00-]++)\x01", re.ASCII)
_END = re.compile(
    r"\n++## Keyword [^\s]{1,3} Section Map\n\n(?:[A-Za-z ]+:\n\n)?"
    r"((?:- \*\*[A-Za-z][A-Za-z &-]*+(?<! )\*\*: [A-Za-z0-9 ,-]++\n)*+)"
    r"\n(?:---\n\n\*[A-Za-z ]++\*|<!-- [^\n<>]++(?<=--)>)\n*+\Z"
)
_MAP_HEADING = "\n\n## Keyword "
_LONGEST_NAME = 400
# An empty branch is matched sooner than a group with `?`.
_ITEM = re.compile(rf"\n- (?:\*\*`([\w./+~-]{{1,{_LONGEST_NAME}}}+)`\*\*|)", re.ASCII)


class Usual(NamedTuple):
    groups: list[tuple[str, list[str]]]  # each title, and the names under it
    body: Span  # from the first group to the Section Map
    rows: Span  # of the Section Map


def read_standard_layout(string: str) -> Usual | None:
    top = _TOP.match(string)
    at = string.rfind(_MAP_HEADING)
    end = _END.match(string, at) if top and at >= top.end() - 1 else None
    if not top or not end:
        return None
    body = string[top.end() : at + 1]
    if "\0" in body or "\1" in body:
        return None
    # With the entries' links gone, little is left to look at. Most often they are all the same link.
    if tail := _TAIL.search(body):
        body = body.replace(tail[0] + BULLET, "\0").replace(tail[0], "\1")
        if "`**" in body:
            body = _TAIL.sub("\1", body).replace("\1" + BULLET, "\0")
    groups, done = [], 0
    while (group := _GROUP.match(body, done)) and vocabulary.role(group[1]) is Role.KIND:
        names = group[2].split("\0")
        if "" in names or (len(group[2]) > _LONGEST_NAME and max(map(len, names)) > _LONGEST_NAME):
            return None
        groups.append((group[1], names))
        done = group.end()
    return (
        None if body[done:].strip("\n") else Usual(groups, Span(top.end(), string.index("##", at)), Span(*end.span(1)))
    )


def glanced_names(data: bytes) -> set[str] | None:
    """In a quarter of the time, and only as a rule right: it checks the page's top and its bullets, and no more."""
    string = data.decode("latin-1")  # all that is looked at is ASCII
    top, end = _TOP.match(string), string.rfind(_MAP_HEADING)
    names = set(_ITEM.findall(string, top.end(), end)) if top and end > 0 else None
    return names if names and "" not in names else None
