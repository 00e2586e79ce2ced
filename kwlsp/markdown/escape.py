"""Puts any text into Markdown so that it stays text, and takes escapes out again."""

import html
import re

from kwlsp.base.regexes import lazy_regex

_MARKUP = lazy_regex(
    r"""(?:^|(?![A-Za-z0-9 ]))(?:                                  # This passes quickly over most of a text.
      (?<=[^\W_])(?P<inside_word>_++)(?=[^\W_])
    | _++ | [\\`*\[\]~|$@] | <(?![ ]) | &(?=\#?\w+;) | !\Z | (?<=[ \t])\#(?=\#*+[ \t]*$)
    | :(?=//) | (?<=[wW]{3})\.                                     # GitHub links bare addresses
    | ^(?P<lead>[ ]?(?:\d{1,9}(?=[.)](?:\s|$)))?)(?P<block>(?<=\d)[.)]|[#>+=:-])
    )""",
    re.VERBOSE | re.MULTILINE,
)
_BACKTICKS = lazy_regex(r"``*")  # A pattern that starts with a literal is searched for much faster.
_ESCAPE = lazy_regex(r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};")
_LINE_END = lazy_regex(r"\r\n?|\n")


def plain(text: str) -> str:
    """Return Markdown that renders as `text`, less the indentation that a renderer would drop or take for code."""
    first, *rest = _LINE_END.split(text)
    if first.startswith((" ", "\t")):
        first = " " + first.lstrip(" \t")
    lines = [first, *(line.lstrip(" \t") for line in rest)]
    lines[:-1] = [line.rstrip(" \t") for line in lines[:-1]]  # Spaces before a line end would make a hard break.
    return _MARKUP.sub(_escaped, "\n".join(lines))


def code(text: str) -> str:
    """Return a code span, on one line."""
    text = _LINE_END.sub(" ", text) or " "
    ticks = "`" * (_longest_run(text) + 1)
    padded = "`" in (text[0], text[-1]) or (text[0] == text[-1] == " " and text.strip(" "))
    return f"{ticks} {text} {ticks}" if padded else f"{ticks}{text}{ticks}"


def fenced(text: str, info: str = "") -> str:
    """Return a code block that nothing in `text` can close. It has no final line end."""
    fence = "`" * max(3, _longest_run(text) + 1)
    info = " ".join(info.replace("`", "").split())
    return f"{fence}{info}\n{text}\n{fence}"


def unescape(written: str) -> str:
    """Resolve backslash escapes and entities."""
    if "\\" not in written and "&" not in written:
        return written
    return _ESCAPE.sub(lambda match: match[1] or html.unescape(match[0]), written)


def _escaped(match: re.Match[str]) -> str:
    if match["block"]:
        return f"{match['lead']}\\{match['block']}"
    return match["inside_word"] or "".join(f"\\{character}" for character in match[0])


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text))) if "`" in text else 0
