"""The entries of a keyword file or of a folder's or the book's index."""

import re
from functools import cached_property
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import Form, Section, read_sections
from kwlsp.book.header import read_header
from kwlsp.book.layout import find_units
from kwlsp.book.standard_layout import BULLET, Usual, read_standard_layout
from kwlsp.book.units import Unit
from kwlsp.book.vocabulary import Role

_USUAL_GROUP = re.compile(r"(?<=\n)### (.+)")
_USUAL_ROW = re.compile(r"- \*\*([^*]+).*\n")
_KIND_FIELD = re.compile(r"(?<![a-z])(?:type|kind|category)[*_]*:(?!:)[*_ `]*+([^\n*`]{1,40})", re.IGNORECASE)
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

    def __init__(self, string: str) -> None:
        self._string = string.replace("\xa0", " ")  # pasted text brings no-break spaces

    @cached_property
    def names(self) -> list[str]:
        return [unit.name.text for unit in self._units]

    def find(self, name: str) -> Span | None:
        """Where the first entry of that name is."""
        return self._first_spans.get(name)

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
        if self.names or not self._string.strip():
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


class _UsualKeywords(Keywords):
    """Each entry is one line, so its place follows from the names."""

    def __init__(self, string: str, usual: Usual) -> None:
        self._string = string
        self._usual = usual
        self.names = [name for _, names in usual.groups for name in names]

    def find(self, name: str) -> Span | None:
        return usual_entry(self._string, name, self._usual.body.start) if name in self.names else None

    @cached_property
    def entries(self) -> list[Entry]:
        entries = []
        for number, (group, (title, names)) in enumerate(zip(self.groups, self._usual.groups, strict=True)):
            kind, end = vocabulary.kind(title), group.span.end + len("\n\n")
            for name in names:
                line, end = end, self._string.index("\n", end) + 1
                start = line + len(BULLET)
                entries.append(Entry(name, Span(start, start + len(name)), Span(line, end), kind, number))
        return entries

    @cached_property
    def groups(self) -> list[Group]:
        found = list(_USUAL_GROUP.finditer(self._string, *self._usual.body))
        ends = [*(each.start() for each in found[1:]), self._usual.body.end]
        return [Group(it[1], Span(*it.span(1)), Span(it.start(), end)) for it, end in zip(found, ends, strict=False)]

    @cached_property
    def section_rows(self) -> list[SectionRow]:
        rows = _USUAL_ROW.finditer(self._string, *self._usual.rows)
        return [SectionRow(row[1], Span(*row.span(1)), Span(*row.span())) for row in rows]


def read_keywords(string: str) -> Keywords:
    usual = read_standard_layout(string)
    return _UsualKeywords(string, usual) if usual else Keywords(string)


def usual_entry(string: str, name: str, start: int = 0) -> Span | None:
    """Where a page that is known to list a name does so, if that is in the usual form. It parses nothing."""
    at = string.find(f"\n{BULLET}{name}`**", start)
    begin = at + 1 + len(BULLET)
    return Span(begin, begin + len(name)) if at >= 0 else None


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
