"""Reads the name that a line of a page starts with, in any markup."""

import re
from dataclasses import dataclass

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.markdown.escape import unescape

_MAX_LENGTH = 1000  # of a name with its markup

_NAME = lazy_regex(
    r"""
    # An anchor, an emoji or a number may come first, and the name may be the text of a link.
    (?:<a[ ][^<>]*+>(?:</a>)?[ ]*|[\u2190-\u2bff\U0001f000-\U0001faff]\ufe0f?[ ]+|\d+\\?\.[ ]+)?
    (?P<link>(?:\*\*)?\[(?=.*\]))?
    (?: (?P<wrap>\*\*|__|\*|_|)(?P<ticks>`++)[ ]?(?P<code>[^`]+?)[ ]?(?P=ticks)(?P<colon>:)?(?P=wrap)
      | \*\*(?P<bold>(?:\*\*\w+\*\*)?+(?:[^*\\:]++|\\.|:|\*\*\w+\*\*(?=[\w.*])|\*(?!\*)|\*(?=\*\*(?!\*)))*?)
        (?P<inner>:)?\*\*(?![a-z_]|\.[a-z])
      | <(?P<tag>code|b|strong|dt)>(?P<html>[^<>]+)</(?P=tag)>
      | \*(?P<italic>[^\s*]+)\*(?![\w*])
      # A plain name ends at punctuation, unless that belongs to it, as in `a::b`, `f(x)` or `a[0]`.
      | (?P<plain>(?:
            [^\s:,(\[\]<：，、]++ | :++(?=[^\s*]) | <(?!a[ ]|/|br) | (?<=\w)(?:\([^()]*+\)|\[\w*+\])
          | [ ](?![-–—→=:,(\[<{|·•\s]|[`*_]\(?|â†|\#++$|$)
        )++)
    )
    (?(link)\](?:\((?P<target>[^()]*+(?:\([^()]*+\)[^()]*+)*+)\)|\[[^\[\]]*+\])?(?:\*\*)?)
    """,
    re.VERBOSE,
)
_MARKUPS = ("code", "bold", "plain", "html", "italic")


@dataclass(slots=True)
class WrittenName:
    """A name as a page writes it. `span` covers the name alone, and `start` and `end` include its markup."""

    text: str
    span: Span
    markup: str  # one of `_MARKUPS`
    start: int
    end: int
    target: str | None  # the link's target, if the name is a link
    colon: bool  # whether a colon follows


def read_name(string: str, start: int, end: int) -> WrittenName | None:
    match = _NAME.match(string, start, min(end, start + _MAX_LENGTH))
    if not match:
        return None
    for markup in _MARKUPS:
        if text := match[markup]:
            break
    if not text or text.isspace():
        return None
    first, last = match.span(markup)
    if text.endswith("()") and text[:-2].isidentifier() and text != "operator()":
        text, last = text[:-2], last - 2
    if markup != "code":
        # A formatter reads the underscores of `__init__` as bold, and writes them as stars.
        text = unescape(text.replace("**", "__") if text.count("**") > 1 else text)
    stop = match.end()
    colon = bool(match["colon"] or match["inner"]) or string.startswith((":", "："), stop)
    return WrittenName(text, Span(first, last), markup, start, stop, match["target"], colon)


def value_after(string: str, label: WrittenName, end: int) -> WrittenName | None:
    """Return the name that follows `label:`."""
    rest = string[label.end : min(end, label.end + 20)]
    return read_name(string, label.end + len(rest) - len(rest.lstrip(":： ")), end) if label.colon else None
