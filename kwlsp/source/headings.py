"""Turns the headings of a document into declarations, each of which reaches to the end of its section."""

from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.model import Kind, Visibility
from kwlsp.source.scanning import Scanned
from kwlsp.source.secrets import masked


class SectionTitle(NamedTuple):
    level: int
    text: str  # without markup
    span: Span  # of the text
    lines: Span  # with its markers


def sections(titles: list[SectionTitle], end: int) -> list[Scanned]:
    """A section ends at the next title of its level or a higher one. The last ones end at `end`."""
    found = []
    following: list[SectionTitle] = []  # the titles that may still end a section, the nearest last
    for title in reversed(titles):
        while following and following[-1].level > title.level:
            following.pop()
        extent = Span(title.lines.start, following[-1].lines.start if following else end)
        name = masked(" ".join(title.text.split()))  # Every answer gives names, so a name must hold no secret.
        found.append(Scanned(name, Kind.HEADING, title.span, extent, title.lines.end, visibility=Visibility.FILE))
        following.append(title)
    return found[::-1]
