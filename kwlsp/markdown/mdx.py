"""Lets a CommonMark parser read MDX, which has no indented code, and has Markdown inside its components."""

import re

from kwlsp.base.regexes import lazy_regex

_LINE_START = lazy_regex(
    r"""^([ \t]*+)(</?(?:[A-Za-z][\w.-]*+(?=[\s/>])(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^<>])*+)?>)?""", re.MULTILINE
)
_LINK_OR_ANCHOR = lazy_regex(r"\A</?h[1-6]\b|\s(?:href|src|srcset|id|name)=", re.IGNORECASE)


def as_commonmark(string: str) -> str:
    """Replace deep indentation, and the tags that would start a block of HTML, by line breaks. No offset moves."""
    return _LINE_START.sub(_unwrapped, string)


def _unwrapped(match: re.Match[str]) -> str:
    indentation, tag = match[1], match[2] or ""
    if len(indentation.expandtabs(4)) >= 4:
        indentation = "\n" * len(indentation)
    return indentation + (tag if _LINK_OR_ANCHOR.search(tag) else "\n" * len(tag))
