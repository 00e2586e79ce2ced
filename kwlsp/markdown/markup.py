"""Writes text for a person, as Markdown or as plain text. In Markdown, words from a file never become markup."""

from collections.abc import Callable
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Point
from kwlsp.markdown import escape

# A paragraph ends at an empty line, or at a doc comment's first tag or section.
_PARAGRAPH_END = lazy_regex(r"\n[ \t]*+(?:\n|[@\\][a-z]+\b|:(?:param|returns?|raises)\b|(?:Args|Returns|Raises):)")


class Style(NamedTuple):
    text: Callable[[str], str]
    code: Callable[[str], str]
    block: Callable[[str, str], str]  # It takes the code and the name of its language.
    # These three take what `text` or `code` has written.
    strong: Callable[[str], str]
    emphasis: Callable[[str], str]
    link_around: Callable[[str, Location], str]

    def link(self, text: str, location: Location) -> str:
        return self.link_around(self.text(text), location)


def _fragment(point: Point) -> str:
    """Return the end of a file's URI that makes an editor open it at a point, such as `#L4,7`."""
    column = f",{point.character('utf-16') + 1}" if point.column else ""
    return f"#L{point.line + 1}{column}" if point.line or column else ""


def _markdown_link(label: str, location: Location) -> str:
    return f"[{label}]({paths.to_uri(location.path)}{_fragment(location.start)})"


MARKDOWN = Style(escape.plain, escape.code, escape.fenced, "**{}**".format, "*{}*".format, _markdown_link)
PLAIN = Style(str, str, lambda code, _: code, str, str, lambda label, _: label)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def size(count: int) -> str:
    if count < 1000:
        return counted(count, "byte")
    return f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:,.1f} MB"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def first_paragraph(text: str, most: int = 500) -> str:
    return shortened(" ".join(_PARAGRAPH_END.split(text.strip(), 1)[0].split()), most)
