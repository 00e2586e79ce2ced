"""Lets a CommonMark parser read MkDocs' admonitions and content tabs, whose indented text it would take for code."""

import re

from kwlsp.base.regexes import lazy_regex

# It matches the five characters that start `!!! note`, `??? note`, `???+ note` or `=== "Tab"`.
_OPENING = lazy_regex(r"""^([ \t>]*+)(?=(?:!!!|\?\?\?\+?) ?[\w-]|===[!+]{0,2} +"[^\n]).{5}""", re.MULTILINE)
_LIST_ITEM = "-   ."  # The content of this item is indented by four columns, like an admonition's.


def has_admonitions(string: str) -> bool:
    # Few pages have these marks, and a search for one character is many times quicker than the pattern.
    return any(mark in string and mark * 3 in string for mark in "!?=") and bool(_OPENING.search(string))


def as_list_items(string: str) -> str:
    """Turn each admonition into a list item. No offset moves."""
    return _OPENING.sub(rf"\1{_LIST_ITEM}", string)
