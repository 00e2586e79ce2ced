"""A page cut into sections and blocks.

This goes by lines, not by CommonMark: generators paste code into fields unescaped, and mean `__init__` literally.
"""

import re
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.names import Name, read_name, value_after
from kwlsp.book.vocabulary import Role
from kwlsp.markdown.document import content_start
from kwlsp.markdown.escape import unescape

_MARKER = r"(?:(?:[-*+•]|\d{1,9}[.)])[ \t]++|<li>)"
_BLOCK = re.compile(
    rf"""^(?P<indent>[ \t]*+)(?:
        (?P<hashes>\#{{1,6}})[ \t]++(?P<heading>.*)
      | (?P<rule>[-*_])(?:[ ]?(?P=rule)){{2,}}+[ \t]*$
      | {_MARKER}(?:\[[ xX]\][ ])?(?P<item>.*)
      | (?P<fence>`{{3,}}+(?!.*`)|~{{3,}}+).*(?P<code>(?:\n(?![ \t]*(?P=fence)).*)*+)\n?.*
      | <!--(?s:.*?)(?:-->|\Z)
      | (?P<table>[^|\n]*+\|.*\n[ \t|:]*+-[ \t:-]*+\|[ \t|:-]*+$(?:\n[^|\n]*+\|.*)*+)
      | (?P<line>\S.*)(?:\n(?P<underline>===+|---+)[ \t]*$)?
    )\n?""",
    re.VERBOSE | re.MULTILINE,
)
_BAR = re.compile(r"(?<!\\)\|")
_OPEN_CODE = re.compile(r"[^`\n]*: \\?`[^`\n]*+\n(?:[^`\n]*+\n){0,20}?[^`\n]*+`[ \t]*$\n?", re.MULTILINE)
_FILLED_LINE = re.compile(r".+")


class Form(Enum):
    HEADING = "heading"
    ITEM = "item"
    ROW = "row"
    LINE = "line"
    RULE = "rule"


@dataclass(slots=True)
class Block:
    form: Form
    start: int
    end: int  # past the line end, and for an item past all that is nested in it
    text: Span  # of its first line, without the marker
    name: Name | None = None
    nested: list[Span] | None = None  # the text of an item's further lines, or a row's cells
    head: list[Span] | None = None  # the cells that head a row's table


@dataclass(slots=True)
class Section:
    """A heading and the blocks up to the next one."""

    heading: Block
    level: int  # 0 before the first heading, 7 for a line or an item that serves as one
    title: str
    role: Role
    parent: "Section | None"
    end: int = 0  # with its subsections
    leaf: bool = True
    blocks: list[Block] = field(default_factory=list)


def read_sections(string: str) -> list[Section]:
    at = content_start(string)
    sections = [Section(Block(Form.HEADING, at, at, Span(at, at)), 0, "", Role.OTHER, None)]
    item: Block | None = None
    indent = 0  # of `item`
    while match := _BLOCK.search(string, at):
        start, at = match.span()
        depth = match.end("indent") - start
        form = "item" if match["item"] is not None else "line" if match["line"] else ""
        if form and (pasted := "`" in match[form] and _OPEN_CODE.match(string, start)):
            at = pasted.end()
        if item and (depth > indent + 1 or (form == "line" and start == item.end and _is_lazy(match))):
            text = _trimmed(string, *match.span(form or 0))
            if form == "item" and not item.nested and _heads_group(string, item, text):
                _open(sections, string, sections[-1].blocks.pop(), 7)
            else:
                item.end, item.nested = at, item.nested or []
                item.nested.append(text)
                continue
        item, indent = _add(sections, string, match, at), depth
    for section in sections:
        section.end = section.end or len(string)
    return sections


def _add(sections: list[Section], string: str, match: re.Match[str], end: int) -> Block | None:
    """Returns the block if it is an item."""
    start, blocks = match.start(), sections[-1].blocks
    if match["item"] is not None:
        block = _block(Form.ITEM, string, start, end, *match.span("item"))
        if blocks and blocks[-1].form is Form.LINE and _heads_group(string, blocks[-1], block.text):
            _open(sections, string, blocks.pop(), 7)
        sections[-1].blocks.append(block)
        return block
    if match["hashes"]:
        _open(sections, string, _block(Form.HEADING, string, start, end, *match.span("heading")), len(match["hashes"]))
    elif match["underline"] and (match["underline"][0] == "=" or not set(match["line"]) & set(":*`[,")):
        level = 1 if match["underline"][0] == "=" else 2
        _open(sections, string, _block(Form.HEADING, string, start, end, *match.span("line")), level)
    elif match["line"]:
        blocks.append(_block(Form.LINE, string, start, end, *match.span("line")))
    elif match["rule"]:
        blocks.append(Block(Form.RULE, start, end, Span(start, start)))
    elif match["table"]:
        head, _, *rows = _lines(string, *match.span("table"))
        cells = _cells(string, head)
        blocks += (
            Block(Form.ROW, row.start, min(row.end + 1, end), row, None, _cells(string, row), cells) for row in rows
        )
    elif match["code"] and sections[-1].role in (Role.LIST, Role.KIND, Role.LETTER):
        lines = _lines(string, *match.span("code"))
        blocks += (_block(Form.LINE, string, line.start, min(line.end + 1, end), *line) for line in lines)
    return None


def _block(form: Form, string: str, start: int, end: int, first: int, last: int) -> Block:
    text = _trimmed(string, first, last) if string[last - 1] in " \t" else Span(first, last)
    return Block(form, start, end, text, read_name(string, *text))


def _open(sections: list[Section], string: str, heading: Block, level: int) -> None:
    parent = sections[-1]
    while parent.parent and parent.level >= level:
        parent.end = heading.start
        parent = parent.parent
    parent.leaf = parent.leaf and level > 6
    title = unescape(heading.text.of(string).rstrip("#").rstrip() or "#")
    name = heading.name
    if name and name.colon and vocabulary.introduces_name(name.text):
        value = value_after(string, name, heading.text.end)
        name = heading.name = value if value and level > 1 and value.end == heading.text.end else name
    if name and (name.span.start > heading.text.start or title.endswith(("</a>", "}"))):
        title = name.text if name.end == heading.text.end or string.startswith((" <", " {", " ("), name.end) else title
    sections.append(Section(heading, level, title, vocabulary.role(title), parent))


def _heads_group(string: str, block: Block, below: Span) -> bool:
    """Whether a line or an item, such as `**Functions:**`, serves as a heading for the item below it."""
    title = block.name
    if not title or title.markup == "code" or block.text.end - title.end > 8:
        return False
    if not vocabulary.names_group(title.text) or vocabulary.role(block.text.of(string)) is Role.OTHER:
        return False
    name = read_name(string, *below)
    return bool(name and " " not in name.text and not (name.colon and vocabulary.is_label(name.text)))


def _is_lazy(match: re.Match[str]) -> bool:
    return not match["line"].startswith(("**", "<"))


def _lines(string: str, start: int, end: int) -> list[Span]:
    return [Span(*line.span()) for line in _FILLED_LINE.finditer(string, start, end)]


def _cells(string: str, row: Span) -> list[Span]:
    start, end = _trimmed(string, *row)
    start += string.startswith("|", start)
    end -= end > start and string.endswith("|", start, end)
    bars = [bar.start() for bar in _BAR.finditer(string, start, end)]
    return [_trimmed(string, left + 1, right) for left, right in pairwise([start - 1, *bars, end])]


def _trimmed(string: str, start: int, end: int) -> Span:
    text = string[start:end].lstrip()
    return Span(end - len(text), end - len(text) + len(text.rstrip()))
