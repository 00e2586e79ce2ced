"""Reads the entries of a keyword file, or of the index of a folder or a book."""

import re
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import BlockType, Section, read_sections
from kwlsp.book.candidates import Candidate
from kwlsp.book.header import read_header
from kwlsp.book.layout import find_entries
from kwlsp.book.standard_layout import BULLET, StandardLayout, read_standard_layout
from kwlsp.book.vocabulary import HeadingRole

_STANDARD_GROUP = lazy_regex(r"(?<=\n)### (.+)")
_STANDARD_ROW = lazy_regex(r"- \*\*([^*]+).*\n")
_KIND_FIELD = lazy_regex(r"(?<![a-z])(?:type|kind|category)[*_]*:(?!:)[*_ `]*+([^\n*`]{1,40})", re.IGNORECASE)
_KIND_IN_PROSE = lazy_regex(
    r"(?:<a [^<>]*></a>|\{#[^{}]*\}|\W|description\W|keyword\W.*)*+([a-z/]+)(?: (?!or )|\W*$|[:),\n])", re.I
)
_LOOKS_LIKE_INDEX = lazy_regex(r"^\W*key ?word|^#.*(?:key ?word|index|关键[词字])|no keywords|binary file", re.I | re.M)
_NONZERO_TOTAL = lazy_regex(r"total(?: unique)? keywords\W+[1-9]", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    span: Span  # the name as written
    extent: Span  # Deleting this removes the entry.
    kind: str | None  # what the page claims, which is often wrong
    group: int | None  # an index into `Keywords.groups`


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
    """Reads a page in any layout. Each part is worked out when it is first asked for."""

    def __init__(self, string: str) -> None:
        self._string = string.replace("\xa0", " ")  # Pasted text brings no-break spaces.

    @cached_property
    def names(self) -> list[str]:
        return [candidate.name.text for candidate in self._candidates]

    @cached_property
    def is_lower_case(self) -> bool:
        """Whether no entry has a capital letter, as with a generator that writes them all in lower case."""
        return all(name == name.lower() for name in self.names)

    def find(self, name: str) -> Span | None:
        """Return where the first entry of that name is."""
        return self._first_spans.get(name)

    @cached_property
    def entries(self) -> list[Entry]:
        numbers = {section.heading.start: number for number, section in enumerate(self._group_sections)}
        entries = []
        for candidate in self._candidates:
            group = _group(candidate)
            number = numbers[group.heading.start] if group else None
            entries.append(
                Entry(
                    candidate.name.text,
                    candidate.name.span,
                    candidate.extent,
                    _kind(self._string, candidate, group),
                    number,
                )
            )
        return entries

    @cached_property
    def groups(self) -> list[Group]:
        return [_as_group(section) for section in self._group_sections]

    @cached_property
    def section_rows(self) -> list[SectionRow]:
        return [
            SectionRow(block.name.text, block.name.span, Span(block.start, block.end))
            for section in self._sections
            if section.role is HeadingRole.SECTION_MAP
            for block in section.blocks
            if block.type is BlockType.ITEM and block.name and block.name.markup == "bold"
        ]

    @cached_property
    def known(self) -> bool:
        """Whether the page is an index, even an empty one. A page in no layout at all is not."""
        if self.names or not self._string.strip():
            return True
        # A page that says it has keywords, of which none was found, was not understood.
        top = self._string[:2000]
        return bool(_LOOKS_LIKE_INDEX.search(top) or read_header(top).claims) and not _NONZERO_TOTAL.search(top)

    @cached_property
    def _sections(self) -> list[Section]:
        return read_sections(self._string)

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return find_entries(self._string, self._sections)

    @cached_property
    def _first_spans(self) -> dict[str, Span]:
        return {candidate.name.text: candidate.name.span for candidate in reversed(self._candidates)}

    @cached_property
    def _group_sections(self) -> list[Section]:
        return list(
            {group.heading.start: group for candidate in self._candidates if (group := _group(candidate))}.values()
        )


class _StandardKeywords(Keywords):
    """Reads the standard layout. Each entry is one line there, so its position follows from the names."""

    def __init__(self, string: str, layout: StandardLayout) -> None:
        self._string = string
        self._layout = layout
        self.names = list(chain.from_iterable([names for _, names in layout.groups]))

    def find(self, name: str) -> Span | None:
        if name not in self.names:
            return None
        before = f"\n{BULLET}"
        start = self._string.index(f"{before}{name}`**", self._layout.body.start) + len(before)
        return Span(start, start + len(name))

    @cached_property
    def entries(self) -> list[Entry]:
        entries = []
        for number, (group, (title, names)) in enumerate(zip(self.groups, self._layout.groups, strict=True)):
            kind, end = vocabulary.kind(title), group.span.end + len("\n\n")
            for name in names:
                line, end = end, self._string.index("\n", end) + 1
                start = line + len(BULLET)
                entries.append(Entry(name, Span(start, start + len(name)), Span(line, end), kind, number))
        return entries

    @cached_property
    def groups(self) -> list[Group]:
        headings = list(_STANDARD_GROUP.finditer(self._string, *self._layout.body))
        ends = [*(heading.start() for heading in headings[1:]), self._layout.body.end]
        return [
            Group(heading[1], Span(*heading.span(1)), Span(heading.start(), end))
            for heading, end in zip(headings, ends, strict=False)
        ]

    @cached_property
    def section_rows(self) -> list[SectionRow]:
        rows = _STANDARD_ROW.finditer(self._string, *self._layout.rows)
        return [SectionRow(row[1], Span(*row.span(1)), Span(*row.span())) for row in rows]


def read_keywords(string: str) -> Keywords:
    layout = read_standard_layout(string)
    return _StandardKeywords(string, layout) if layout else Keywords(string)


def _group(candidate: Candidate) -> Section | None:
    section = candidate.section.parent if candidate.block.type is BlockType.HEADING else candidate.section
    return section if section and section.level > 1 and section.role is not HeadingRole.LIST else None


def _as_group(section: Section) -> Group:
    name = section.heading.name
    span = name.span if name and name.text == section.title else section.heading.text
    return Group(section.title, span, Span(section.heading.start, section.end))


def _kind(string: str, candidate: Candidate, group: Section | None) -> str | None:
    """Return the kind that the page claims: in a column, a label, a field, the group's title or a note."""
    block = candidate.block
    if block.header and block.nested:
        for label, cell in zip(block.header, block.nested, strict=False):
            if label.of(string).strip("*_` ").lower() in ("type", "kind", "category"):
                return _stated_kind(cell.of(string))
    if candidate.label:
        return vocabulary.kind(candidate.label) if vocabulary.role(candidate.label) is HeadingRole.KIND else None
    end = min(candidate.extent.end, candidate.name.end + 400)
    if stated := _KIND_FIELD.search(string, candidate.name.end, end):
        return _stated_kind(stated[1])
    if group and group.role is not HeadingRole.LETTER and (grouped := vocabulary.kind(group.title)):
        return grouped
    prose = _KIND_IN_PROSE.match(string, candidate.name.end, end)
    return vocabulary.kind(prose[1]) if prose else None


def _stated_kind(written: str) -> str | None:
    return vocabulary.kind(written) or written.strip("*_` ").lower() or None
