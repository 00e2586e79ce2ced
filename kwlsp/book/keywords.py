"""The entries of a keyword file or of a folder's or the book's index."""

import re
from functools import cached_property
from typing import NamedTuple

from kwlsp.book import vocabulary
from kwlsp.book.blocks import Form, Section, read_sections
from kwlsp.book.header import read_header
from kwlsp.book.layout import find_units
from kwlsp.book.units import Unit
from kwlsp.book.vocabulary import Role
from kwlsp.text import Span

_USUAL_TOP = re.compile(
    r"# Keyword Index: `[^`\n]+`\n\n## File Information\n\n(?:- \*\*[A-Z][a-zA-Z ]+\*\*: [\[`][^\n]+[`)]\n)++\n"
    r"## Keywords Extracted\n\nThis file contains the following key identifiers, symbols, and concepts:\n"
)
_USUAL_TAIL = re.compile(r"`\*\*: \[[^\n\]`]+\]\([^\n)`]+\)\n")
_USUAL_GROUP = re.compile(r"\n++### ([A-Za-z/]++)\n\n- \*\*`((?:[\w./+-]{1,400}+\x00)*+[\w./+-]{1,400}+)\x01", re.ASCII)
_USUAL_END = re.compile(
    r"\n++## Keyword [^\s]{1,3} Section Map\n\n[A-Za-z ]+:\n\n(?:- \*\*[A-Za-z &-]++\*\*: [A-Za-z -]++\n)*+"
    r"\n---\n\n\*[A-Za-z ]++\*\n*+\Z"
)
_KIND_FIELD = re.compile(r"(?:type|kind|category)[*_]*:[*_ `]*+([^\n*`]{1,40})", re.IGNORECASE)
_KIND_IN_PROSE = re.compile(
    r"(?:<a [^<>]*></a>|\{#[^{}]*\}|\W|description\W|keyword\W.*)*+([a-z/]+)(?: (?!or )|\W*$|[:),\n])", re.I
)
_EMPTY_INDEX = re.compile(r"^\W*key ?word|^#.*(?:key ?word|index|关键[词字])|no keywords|binary file", re.I | re.M)
_SOME_COUNTED = re.compile(r"total(?: unique)? keywords\W+[1-9]", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    span: Span  # the name as written
    extent: Span  # deleting this removes the entry
    kind: str | None  # what the page claims, which is often wrong
    group: int | None


class Group(NamedTuple):
    title: str
    span: Span
    extent: Span


class SectionRow(NamedTuple):
    """A row of the "Keyword → Section Map": it names a section of the docs page."""

    name: str
    span: Span
    extent: Span


class Keywords:
    """Each part is worked out when first asked for."""

    def __init__(self, string: str, usual_names: list[str] | None = None) -> None:
        self._string = string.replace("\xa0", " ")  # pasted text brings no-break spaces
        self._usual_names = usual_names

    @cached_property
    def names(self) -> list[str]:
        if self._usual_names is not None:
            return self._usual_names
        return [unit.name.text for unit in self._units]

    def find(self, name: str) -> Span | None:
        """Where the first entry of that name is."""
        if self._usual_names is None:
            return self._first_spans.get(name)
        start = self._string.find(f"\n- **`{name}`**") + len("\n- **`")
        return Span(start, start + len(name)) if name in self._usual_names else None

    @cached_property
    def entries(self) -> list[Entry]:
        numbers = {section.heading.start: number for number, section in enumerate(self._group_sections)}
        entries = []
        for unit in self._units:
            group = _group(unit)
            number = numbers[group.heading.start] if group else None
            entries.append(Entry(unit.name.text, unit.name.span, unit.extent, _kind(self._string, unit, group), number))
        return entries

    @cached_property
    def groups(self) -> list[Group]:
        return [_as_group(section) for section in self._group_sections]

    @cached_property
    def section_rows(self) -> list[SectionRow]:
        return [
            SectionRow(block.name.text, block.name.span, Span(block.start, block.end))
            for section in self._sections
            if section.role is Role.SECTION_MAP
            for block in section.blocks
            if block.form is Form.ITEM and block.name and block.name.markup == "bold"
        ]

    @cached_property
    def known(self) -> bool:
        """False for a page in no layout at all. An empty index is known."""
        if self._usual_names is not None or self.names or not self._string.strip():
            return True
        top = self._string[:2000]
        return bool(_EMPTY_INDEX.search(top) or read_header(top).claims) and not _SOME_COUNTED.search(top)

    @cached_property
    def _sections(self) -> list[Section]:
        return read_sections(self._string)

    @cached_property
    def _units(self) -> list[Unit]:
        return find_units(self._string, self._sections)

    @cached_property
    def _first_spans(self) -> dict[str, Span]:
        return {unit.name.text: unit.name.span for unit in reversed(self._units)}

    @cached_property
    def _group_sections(self) -> list[Section]:
        return list({group.heading.start: group for unit in self._units if (group := _group(unit))}.values())


def read_keywords(string: str) -> Keywords:
    return Keywords(string, _usual_names(string))


def _usual_names(string: str) -> list[str] | None:
    """The names of a page that is in the most common layout to the letter; else None."""
    top = _USUAL_TOP.match(string)
    end = string.rfind("\n\n## Keyword ")
    if not top or end < top.end() or not _USUAL_END.match(string, end) or "\0" in string or "\1" in string:
        return None
    body = string[top.end() : end]
    # Every entry ends in the same link. With that gone, little is left to look at.
    if tail := _USUAL_TAIL.search(body):
        body = body.replace(f"{tail[0]}- **`", "\0").replace(tail[0], "\1")
    names: list[str] = []
    at = 0
    while (group := _USUAL_GROUP.match(body, at)) and vocabulary.role(group[1]) is Role.KIND:
        names += group[2].split("\0")
        at = group.end()
    return None if body[at:].strip("\n") else names


def _group(unit: Unit) -> Section | None:
    section = unit.section.parent if unit.block.form is Form.HEADING else unit.section
    return section if section and section.level > 1 and section.role is not Role.LIST else None


def _as_group(section: Section) -> Group:
    name = section.heading.name
    span = name.span if name and name.text == section.title else section.heading.text
    return Group(section.title, span, Span(section.heading.start, section.end))


def _kind(string: str, unit: Unit, group: Section | None) -> str | None:
    block = unit.block
    if block.head and block.nested:
        for label, cell in zip(block.head, block.nested, strict=False):
            if label.of(string).strip("*_` ").lower() in ("type", "kind", "category"):
                return _stated_kind(cell.of(string))
    if unit.label:
        return vocabulary.kind(unit.label) if vocabulary.role(unit.label) is Role.KIND else None
    end = min(unit.extent.end, unit.name.end + 400)
    if stated := _KIND_FIELD.search(string, unit.name.end, end):
        return _stated_kind(stated[1])
    if group and group.role is not Role.LETTER and (grouped := vocabulary.kind(group.title)):
        return grouped
    prose = _KIND_IN_PROSE.match(string, unit.name.end, end)
    return vocabulary.kind(prose[1]) if prose else None


def _stated_kind(written: str) -> str | None:
    return vocabulary.kind(written) or written.strip("*_` ").lower() or None
