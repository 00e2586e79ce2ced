"""Reads a keyword file that follows the standard layout exactly, twenty times faster than the general reader.

The standard layout is that of the commonest generator; `contributing/reading-pages.md` shows it. A page that departs
from it in any way is left to the general reader, and a test holds the two to the same result.
"""

import re
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.vocabulary import HeadingRole

BULLET = "- **`"

_HEADER = lazy_regex(
    r"# Keyword Index: `[^`\n]+`\n\n## File Information\n\n(?:- \*\*[A-Z][a-zA-Z ]+\*\*: [\[`][^\n]+[`)]\n)++\n"
    r"## Keywords Extracted\n(?:\nThis file contains the following key identifiers, symbols, and concepts:\n)?"
)
_ENTRY_END = lazy_regex(r"`\*\*: \[(?:[^\n\]`]++|`[^\n\]`]++`)\]\([^\n)`]++\)\n")
_BETWEEN_NAMES, _AFTER_GROUP = "\0", "\1"  # See `_without_links`.
_GROUP = lazy_regex(rf"\n++### ([A-Za-z/]++)\n\n- \*\*`([\w./+~{_BETWEEN_NAMES}-]++){_AFTER_GROUP}", re.ASCII)
_SECTION_MAP = lazy_regex(
    r"\n++## Keyword [^\s]{1,3} Section Map\n\n(?:[A-Za-z ]+:\n\n)?"
    r"((?:- \*\*[A-Za-z][A-Za-z &-]*+(?<! )\*\*: [A-Za-z0-9 ,-]++(?:<!-- \w++ -->)?\n)*+)"
    r"\n(?:---\n\n\*[A-Za-z ]++\*|(?:<!-- [^\n<>]++(?<=--)>\n?)++)\n*+\Z"
)
_MAP_HEADING = "\n\n## Keyword "
_MAX_NAME_LENGTH = 400


class StandardLayout(NamedTuple):
    groups: list[tuple[str, list[str]]]  # each title, and the names under it
    body: Span  # from the first group to the Section Map
    rows: Span  # of the Section Map


def read_standard_layout(string: str) -> StandardLayout | None:
    header = _HEADER.match(string)
    map_start = string.rfind(_MAP_HEADING)
    if not header or map_start < header.end() - 1:
        return None
    section_map = _SECTION_MAP.match(string, map_start)
    if not section_map:
        return None
    groups = _read_groups(string[header.end() : map_start + 1])
    if groups is None:
        return None
    return StandardLayout(groups, Span(header.end(), string.index("##", map_start)), Span(*section_map.span(1)))


def _read_groups(body: str) -> list[tuple[str, list[str]]] | None:
    if _BETWEEN_NAMES in body or _AFTER_GROUP in body:
        return None
    body = _without_links(body)
    groups, at = [], 0
    while (group := _GROUP.match(body, at)) and vocabulary.role(group[1]) is HeadingRole.KIND:
        title, joined = group.groups()
        names = joined.split(_BETWEEN_NAMES)
        if "" in names or (len(joined) > _MAX_NAME_LENGTH and max(map(len, names)) > _MAX_NAME_LENGTH):
            return None
        groups.append((title, names))
        at = group.end()
    return None if body[at:].strip("\n") else groups


def _without_links(body: str) -> str:
    """Replace what follows each name with one character, so that a group's names can be split in one call."""
    first = _ENTRY_END.search(body)
    if not first:
        return body
    # On most pages every entry has the same link, and no pattern is needed. `rsplit` is quicker here than `split`.
    body = _BETWEEN_NAMES.join(body.rsplit(first[0] + BULLET)).replace(first[0], _AFTER_GROUP)
    if "`**" in body:
        body = _ENTRY_END.sub(_AFTER_GROUP, body).replace(_AFTER_GROUP + BULLET, _BETWEEN_NAMES)
    return body
