"""Cuts a page into sections and blocks.

This goes by lines, not by CommonMark: generators paste code into fields unescaped, and mean `__init__` literally.
"""

import re
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.names import WrittenName, read_name, value_after
from kwlsp.book.vocabulary import HeadingRole
from kwlsp.markdown.document import content_start
from kwlsp.markdown.escape import unescape

_MARKER = r"(?:(?:[-*+•]|\d{1,9}[.)])[ \t]++|<li>)"
_BLOCK = lazy_regex(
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
PSEUDO_HEADING = 7  # the level of a line or an item that serves as a heading, such as `**Functions:**`

_BAR = lazy_regex(r"(?<!\\)\|")
# This matches a field whose code span runs over several lines, because the generator pasted code into it.
_OPEN_CODE = lazy_regex(r"[^`\n]*: \\?`[^`\n]*+\n(?:[^`\n]*+\n){0,20}?[^`\n]*+`[ \t]*$\n?", re.MULTILINE)
_FILLED_LINE = lazy_regex(r".+")


class BlockType(Enum):
    HEADING = "heading"
    ITEM = "item"
    ROW = "row"
    LINE = "line"
    RULE = "rule"


@dataclass(slots=True)
class Block:
    type: BlockType
    start: int
    end: int  # past the line end, and for an item past all that is nested in it
    text: Span  # of its first line, without the marker
    name: WrittenName | None = None
    nested: list[Span] | None = None  # the text of an item's further lines, or a row's cells
    header: list[Span] | None = None  # the header cells of a row's table


@dataclass(slots=True)
class Section:
    """A heading and the blocks up to the next one."""

    heading: Block
    level: int  # 0 before the first heading, 1 to 6, or `PSEUDO_HEADING`
    title: str
    role: HeadingRole
    parent: "Section | None"
    end: int = 0  # with its subsections
    leaf: bool = True  # whether no real heading is nested in it
    blocks: list[Block] = field(default_factory=list)


def read_sections(string: str) -> list[Section]:
    """Return the sections in order. The first holds what comes before any heading."""
    at = content_start(string)
    no_heading = Block(BlockType.HEADING, at, at, Span(at, at))
    sections = [Section(no_heading, 0, "", HeadingRole.OTHER, None)]
    item: Block | None = None  # the list item that the next line may continue
    item_indent = 0
    while match := _BLOCK.search(string, at):
        start, at = match.span()
        indent = match.end("indent") - start
        group = _text_group(match)
        if group and "`" in match[group] and (pasted := _OPEN_CODE.match(string, start)):
            at = pasted.end()
        if item and (indent > item_indent + 1 or _continues_unindented(match, item)):
            text = Span(*match.span(group or 0)).trimmed(string)
            if group == "item" and not item.nested and _heads_group(string, item, text):
                _open_section(sections, string, sections[-1].blocks.pop(), PSEUDO_HEADING)
            else:
                item.end = at
                item.nested = item.nested or []
                item.nested.append(text)
                continue
        item, item_indent = _add_block(sections, string, match, at), indent
    for section in sections:
        section.end = section.end or len(string)
    return sections


def _text_group(match: re.Match[str]) -> str | None:
    """Return the name of the group that holds the text of an item or a line."""
    if match["item"] is not None:
        return "item"
    return "line" if match["line"] else None


def _add_block(sections: list[Section], string: str, match: re.Match[str], end: int) -> Block | None:
    """Add what `match` found to the last section, or open a new one. Return the block if it is an item."""
    start, blocks = match.start(), sections[-1].blocks
    if match["item"] is not None:
        block = _block(BlockType.ITEM, string, start, end, *match.span("item"))
        if blocks and blocks[-1].type is BlockType.LINE and _heads_group(string, blocks[-1], block.text):
            _open_section(sections, string, blocks.pop(), PSEUDO_HEADING)
        sections[-1].blocks.append(block)
        return block
    if match["hashes"]:
        _open_section(
            sections,
            string,
            _block(BlockType.HEADING, string, start, end, *match.span("heading")),
            len(match["hashes"]),
        )
    elif match["underline"] and (match["underline"][0] == "=" or not set(match["line"]) & set(":*`[,")):
        # Dashes below a field or a list of names are a rule, not an underline.
        level = 1 if match["underline"][0] == "=" else 2
        _open_section(sections, string, _block(BlockType.HEADING, string, start, end, *match.span("line")), level)
    elif match["line"]:
        blocks.append(_block(BlockType.LINE, string, start, end, *match.span("line")))
    elif match["rule"]:
        blocks.append(Block(BlockType.RULE, start, end, Span(start, start)))
    elif match["table"]:
        first_row, _, *rows = _lines(string, *match.span("table"))
        header = _cells(string, first_row)
        for row in rows:
            row_end = min(row.end + 1, end)
            blocks.append(Block(BlockType.ROW, row.start, row_end, row, nested=_cells(string, row), header=header))
    elif match["code"] and sections[-1].role in vocabulary.GROUP_ROLES:
        lines = _lines(string, *match.span("code"))
        blocks += (_block(BlockType.LINE, string, line.start, min(line.end + 1, end), *line) for line in lines)
    return None


def _block(block_type: BlockType, string: str, start: int, end: int, text_start: int, text_end: int) -> Block:
    text = Span(text_start, text_end)
    if string[text_end - 1] in " \t":
        text = text.trimmed(string)
    return Block(block_type, start, end, text, read_name(string, *text))


def _open_section(sections: list[Section], string: str, heading: Block, level: int) -> None:
    parent = sections[-1]
    while parent.parent and parent.level >= level:
        parent.end = heading.start
        parent = parent.parent
    if level != PSEUDO_HEADING:
        parent.leaf = False
    name = heading.name
    if level > 1 and name and name.colon and vocabulary.introduces_name(name.text):
        # The heading `Function: acquire` names `acquire`.
        value = value_after(string, name, heading.text.end)
        if value and value.end == heading.text.end:
            heading.name = value
    title = _title(string, heading)
    sections.append(Section(heading, level, title, vocabulary.role(title), parent))


def _title(string: str, heading: Block) -> str:
    """If a heading is one name with markup, an anchor or a count around it, its title is that name."""
    title = unescape(heading.text.of(string).rstrip("#").rstrip() or "#")
    name = heading.name
    if not name:
        return title
    is_decorated = name.span.start > heading.text.start or title.endswith(("</a>", "}"))
    stands_alone = name.end == heading.text.end or string.startswith((" <", " {", " ("), name.end)
    return name.text if is_decorated and stands_alone else title


def _heads_group(string: str, block: Block, below: Span) -> bool:
    """Whether a line or an item, such as `**Functions:**`, serves as a heading for the item below it."""
    title = block.name
    if not title or title.markup == "code" or block.text.end - title.end > 8:
        return False
    if not vocabulary.names_group(title.text) or vocabulary.role(block.text.of(string)) is HeadingRole.OTHER:
        return False
    name = read_name(string, *below)
    return bool(name and " " not in name.text and not (name.colon and vocabulary.is_label(name.text)))


def _continues_unindented(match: re.Match[str], item: Block) -> bool:
    """Whether a line right below an item belongs to it, as CommonMark's lazy continuation lines do."""
    line = match["line"]
    return bool(line) and match.start() == item.end and not line.startswith(("**", "<"))


def _lines(string: str, start: int, end: int) -> list[Span]:
    return [Span(*line.span()) for line in _FILLED_LINE.finditer(string, start, end)]


def _cells(string: str, row: Span) -> list[Span]:
    start, end = row.trimmed(string)
    if string.startswith("|", start):
        start += 1
    if string.endswith("|", start, end):
        end -= 1
    bars = [bar.start() for bar in _BAR.finditer(string, start, end)]
    return [Span(left + 1, right).trimmed(string) for left, right in pairwise([start - 1, *bars, end])]
