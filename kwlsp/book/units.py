"""The items, lines and table rows of one section that may be entries."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import Block, Form, Section
from kwlsp.book.names import Name, read_name, value_after
from kwlsp.book.pages import page_stem
from kwlsp.book.subjects import names_page
from kwlsp.book.vocabulary import GROUPS, Role

FIGURE = re.compile(r"[\W_]*+\d[\d\W_TZ]*+(?:bytes|[KM]B)?\W*")

_COMMA = re.compile(r"(?: ?\([^()]{1,30}\))?[ \t]*[,，、;]\s*(?:and )?")
_SEPARATOR = re.compile(rf"{_COMMA.pattern}|[ \t]*[·•|][ \t]*|[ \t]+(?=`)")
_RUN_END = re.compile(r"(?: ?\([^()]{1,30}\))?[ .…]*")
_AFTER_NAME = re.compile(r"[ \t]*(?:$|[-–—→:：=(\[<{|#·•`*_]|â†)")
_FILE_NAME = re.compile(r"/|\.[a-z]{1,5}$")
_NAME_COLUMNS = ("keyword", "keywords", "关键词", "term", "identifier", "symbol", "name", "word", "token", "entry")
_FIELD_COLUMNS = ("property", "field", "metric", "attribute", "statistic", "key", "item", "")


class Unit(NamedTuple):
    name: Name
    block: Block
    section: Section  # the one that it stands in, or that it heads
    sure: bool  # if not, it is an entry only if it resembles those that are
    extent: Span
    label: str | None = None  # as in `Functions: a, b`


def listed_units(string: str, section: Section) -> list[Unit]:
    units: list[Unit] = []
    labels = Counter(block.name.text for block in section.blocks if block.name and block.name.colon)
    for head, blocks in groupby(section.blocks, key=lambda block: block.head):
        if head:
            units += _rows(string, section, head, list(blocks))
            continue
        for block in blocks:
            if not (name := block.name):
                continue
            if labels[name.text] > 1 and name.markup != "code" and (record := _record(string, section, block, name)):
                units.append(record)
            elif run := _run(string, section, block, name, _run_end(string, block)):
                units += run
            elif (sure := _judge(string, section, block, name)) is not None:
                units.append(Unit(name, block, section, sure, Span(block.start, block.end)))
    return units


def _judge(string: str, section: Section, block: Block, name: Name) -> bool | None:
    """True if the block looks like an entry, False if it may be one, None if it is not."""
    text, plain = name.text, name.markup == "plain"
    if _is_navigation(name) or (block.form is Form.LINE and not _may_be_line(string, section, block, name)):
        return None
    if (plain or block.form is Form.LINE) and not (name.colon or _AFTER_NAME.match(string, name.end, block.text.end)):
        return None
    if name.markup != "code":
        if " " in text:
            return None if text.count(" ") > 3 or text[-1] in ".!" or vocabulary.says_nothing(text) else False
        if name.colon and vocabulary.is_label(text):
            return False
        if name.colon and len(text) > 1 and vocabulary.names_group(text) and _only_counts(string, name, block):
            return False if FIGURE.fullmatch(string, name.end, block.text.end) else None
        if plain and (vocabulary.says_nothing(text) or FIGURE.fullmatch(text) or not any(map(str.isalpha, text))):
            return False
    if name.target and (name.target[0] == "#" or paths.name(page_stem(name.target) or "") == text):
        return False
    if section.role in GROUPS:
        return True
    states_kind = section.level > 2 and name.end == block.text.end and vocabulary.kind(text)
    return not (states_kind or _FILE_NAME.search(text))


def _only_counts(string: str, name: Name, block: Block) -> bool:
    """As in `Classes: 3` or `Classes: none`."""
    rest = string[name.end : block.text.end].strip(":： ")
    return not (rest or block.nested) or vocabulary.says_nothing(rest) or bool(FIGURE.fullmatch(rest))


def _may_be_line(string: str, section: Section, block: Block, name: Name) -> bool:
    if name.markup not in ("plain", "italic") or name.target:
        return True
    defined = string.startswith((": ", "\n: "), block.end)
    prose = name.markup == "italic" or name.text[0] == "<" or name.text[-1] in ".!"
    return not prose and (defined or section.role in GROUPS)


def _is_navigation(name: Name) -> bool:
    """A link to a file by its name, or to a letter of the index."""
    if name.target is None:
        return False
    path = name.target.partition("#")[0]
    if not path:
        return len(name.text) == 1
    linked = paths.name(page_stem(path) or path)
    if " " in name.text:
        return vocabulary.is_label(name.text) or not name.text.islower()
    return name.text.endswith("/") or ("." in name.text and names_page(name.text, linked))


def _record(string: str, section: Section, block: Block, label: Name) -> Unit | None:
    """The entry in `Keyword: a`, where that label comes again and again."""
    name = value_after(string, label, block.text.end) if vocabulary.introduces_name(label.text) else None
    if not name or " " in name.text or name.target or label.text.lower() == "type":
        return None
    return Unit(name, block, section, True, Span(block.start, block.end), label.text)


def _run(string: str, section: Section, block: Block, first: Name, end: int) -> list[Unit]:
    """The names in `a, b, c` or `Functions: a, b`."""
    labelled = first.colon and first.markup != "code" and vocabulary.names_group(first.text)
    start = value_after(string, first, end) if labelled else first
    names = _separated(string, start, end, _SEPARATOR if labelled or block.form is Form.LINE else _COMMA)
    if not names:
        return []
    last = names[-1]
    if len(names) == 1 and not _COMMA.match(string, last.end, end):
        alone = last.markup == "code" or (block.form is Form.LINE and not vocabulary.says_nothing(last.text))
        if not (labelled and alone and not last.target and not _FILE_NAME.search(last.text)):
            return []
    if not _are_names(names):
        return []
    extents = [Span(name.start, after.start) for name, after in pairwise(names)]
    extents.append(Span(names[-2].end, last.end) if extents else Span(block.start, block.end))
    sure = labelled or section.role in GROUPS or last.markup != "plain"
    label = first.text if labelled else None
    return [Unit(name, block, section, sure, extent, label) for name, extent in zip(names, extents, strict=True)]


def _run_end(string: str, block: Block) -> int:
    """After a comma, a run goes on in the next line of its item."""
    end = block.text.end
    for line in block.nested or ():
        if string[end - 1] != ",":
            break
        end = line.end
    return end


def _separated(string: str, name: Name | None, end: int, separators: re.Pattern[str]) -> list[Name]:
    """The names from this one on, if nothing else stands before `end`."""
    names = []
    while name:
        names.append(name)
        separator = separators.match(string, name.end, end)
        if not separator or separator.end() == end:
            return names if separator or _RUN_END.fullmatch(string, name.end, end) else []
        name = read_name(string, separator.end(), end)
    return []


def _are_names(names: list[Name]) -> bool:
    """As against a sentence with commas, a row of letters to jump to, or a list of files."""
    markups = Counter(name.markup for name in names)
    if markups["plain"] > markups["bold"]:
        del markups["bold"]  # what a formatter made of `__init__`
    if len(markups) > 1 or all(map(_is_navigation, names)):
        return False
    if "code" in markups:
        return True
    if names[-1].text.endswith((".", ":")):
        return False
    spaces = [name.text.count(" ") for name in names]
    letters = len(names) > 3 and all(len(name.text) == 1 for name in names)
    return max(spaces) < 3 and 2 * spaces.count(0) > len(names) and not letters and not FIGURE.fullmatch(names[0].text)


def _rows(string: str, section: Section, head: list[Span], rows: list[Block]) -> list[Unit]:
    labels = [cell.of(string).strip("*_` ").lower() for cell in head]
    if len(labels) == 2 and labels[0] in _FIELD_COLUMNS and labels[1] in ("value", "count", "details", ""):
        return []

    def cells(column: int) -> list[tuple[Block, Name, int]]:
        spans = [(row, row.nested[column]) for row in rows if row.nested and column < len(row.nested)]
        return [(row, name, span.end) for row, span in spans if (name := read_name(string, *span))]

    def score(column: int) -> tuple[int, int]:
        names = [name for _, name, _ in cells(column) if " " not in name.text and not _is_navigation(name)]
        names = [name for name in names if not FIGURE.fullmatch(name.text)]
        return len({name.text for name in names}), sum(name.markup != "plain" for name in names)

    column = next((labels.index(label) for label in _NAME_COLUMNS if label in labels), None)
    if column is None:
        unlabelled = [column for column, label in enumerate(labels[:20]) if not vocabulary.is_label(label)]
        column = max(unlabelled, key=score, default=None)
        if column is None or 2 * score(column)[0] <= len(rows):
            return []
    units = []
    for row, name, end in cells(column):
        units += _run(string, section, row, name, end) or [Unit(name, row, section, True, Span(row.start, row.end))]
    return units


def is_aside(section: Section) -> bool:
    """Whether the section is, or lies in, one like "File Information"."""
    around: Section | None = section
    while around and around.level > 1:
        if around.role in (Role.ASIDE, Role.SECTION_MAP):
            return True
        around = around.parent if around.role is not Role.LIST else None
    return False
