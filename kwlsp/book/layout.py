"""Decides which candidates of a page are its entries, whatever its layout.

The certain candidates show how the page lays out an entry. A doubtful one, such as a name that reads `File`, is an
entry if it is laid out like them. Two things are compared: the block's type and markup, and its "lead", which is the
punctuation and first word after the name, such as `: Found`.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import PSEUDO_HEADING, BlockType, Section
from kwlsp.book.candidates import NUMBER, Candidate, block_candidates
from kwlsp.book.names import WrittenName
from kwlsp.book.vocabulary import GROUP_ROLES, HeadingRole

_LEAD = lazy_regex(r"\W{0,20}\w{0,40}")
_MAY_HOLD_ENTRIES = lazy_regex(r"keyword(?!.*(?:statistics|files|documentation))", re.IGNORECASE)
_DUNDER = lazy_regex(r"__(?:[A-Z_]+|init|all|version|name|main|file|future|author|doc|call|repr|str|enter|len)__")
_FEW_SECTIONS = 8

_Style = tuple[BlockType, str]  # a block's type, and the markup of its name


def find_entries(string: str, sections: list[Section]) -> list[Candidate]:
    candidates = _entries(string, sections)
    if not candidates:
        # A "Keyword Summary" is an aside on most pages, and the list itself on some.
        asides = [
            section
            for section in sections
            if section.role is HeadingRole.ASIDE and _MAY_HOLD_ENTRIES.match(section.title)
        ]
        for section in asides:
            section.role = HeadingRole.LIST
        candidates = [candidate for candidate in _entries(string, sections) if candidate.certain] if asides else []
    return _restore_underscores(candidates)


def _entries(string: str, sections: list[Section]) -> list[Candidate]:
    """Entries are either headings or blocks under headings, whichever has more certain candidates."""
    by_section = _block_candidates(string, sections)
    headings = _heading_candidates(sections, by_section)
    certain_blocks = sum(candidate.certain for candidates in by_section for candidate in candidates)
    if sum(candidate.certain for candidate in headings) > certain_blocks:
        return _select_headings(string, headings)
    return _select_blocks(string, by_section) or _select_headings(string, headings)


def _block_candidates(string: str, sections: list[Section]) -> list[list[Candidate]]:
    """Return the candidates among the blocks, in one list for each section."""
    fields = _field_labels(sections)
    has_main_list = any(map(_is_main_list, sections))
    by_section = []
    for section in sections:
        skipped = section.role is HeadingRole.SECTION_MAP or (section.level > 1 and _only_fields(section, fields))
        candidates = [] if skipped else block_candidates(string, section)
        beside_main_list = has_main_list and section.level == 2 and section.role is HeadingRole.OTHER
        if candidates and section.level < 2:
            candidates = _below_title(candidates, sections)
        elif candidates and (beside_main_list or _is_aside(section)):
            candidates = [_doubted(candidate) for candidate in candidates]
        by_section.append(
            [_doubted(candidate) if candidate.name.text in fields else candidate for candidate in candidates]
        )
    return by_section


def _field_labels(sections: list[Section]) -> set[str]:
    """Names that come back under most headings are the labels of fields, in whatever language."""
    others = [
        section for section in sections if section.role is HeadingRole.OTHER and section.level > 1 and section.blocks
    ]
    counts = Counter(name for section in others for name in {block.name.text for block in section.blocks if block.name})
    return {name for name, count in counts.items() if count > max(1, len(others) / 2)}


def _doubted(candidate: Candidate) -> Candidate:
    return candidate._replace(certain=False)


def _below_title(candidates: list[Candidate], sections: list[Section]) -> list[Candidate]:
    """What stands right below the title is probably the header's fields, unless the page has nothing else."""
    parts = [section for section in sections if section.level > 1 and not _is_aside(section)]
    if any(section.role in GROUP_ROLES for section in parts):
        return [_doubted(candidate) for candidate in candidates]
    lines = [candidate for candidate in candidates if candidate.block.type is BlockType.LINE]
    certain_lines = sum(line.certain for line in lines)
    certain_others = sum(candidate.certain for candidate in candidates) - certain_lines
    if not parts and not certain_others and 2 * certain_lines > len(lines):
        return candidates
    return [
        _doubted(candidate) if candidate.block.type is BlockType.LINE and candidate.name.colon else candidate
        for candidate in candidates
    ]


def _only_fields(section: Section, fields: set[str]) -> bool:
    return section.role is HeadingRole.OTHER and all(
        block.name and block.name.text in fields for block in section.blocks
    )


def _is_aside(section: Section) -> bool:
    """Whether the section is, or lies in, one like "File Information"."""
    around: Section | None = section
    while around and around.level > 1:
        if around.role in (HeadingRole.ASIDE, HeadingRole.SECTION_MAP):
            return True
        around = around.parent if around.role is not HeadingRole.LIST else None
    return False


def _is_main_list(section: Section) -> bool:
    """Whether the section is one like "Extracted Keywords", and is not empty."""
    filled = section.blocks or not section.leaf
    return section.level == 2 and section.role is HeadingRole.LIST and "Keyword" in section.title and bool(filled)


def _select_blocks(string: str, by_section: list[list[Candidate]]) -> list[Candidate]:
    certain = [candidate for candidates in by_section for candidate in candidates if candidate.certain]
    page_styles = Counter(map(_style, certain))
    leads = {_lead(string, candidate) for candidate in certain}
    entries = []
    for candidates in filter(None, by_section):
        entries += _with_field_lines(_select_in_section(string, candidates, page_styles, leads))
    return entries


def _select_in_section(
    string: str, candidates: list[Candidate], page_styles: Counter[_Style], leads: set[str]
) -> list[Candidate]:
    """Keep the candidates in the commonest style: that of the section if it is a group, else that of the page."""
    certain = [candidate for candidate in candidates if candidate.certain]
    styles = page_styles
    if certain and candidates[0].section.role in GROUP_ROLES:
        styles = Counter(map(_style, certain))
    block_type, markup = max(styles, key=styles.__getitem__, default=(BlockType.ITEM, candidates[0].name.markup))
    counts = Counter(candidate.name.text for candidate in candidates)
    last_certain = max((candidate.extent.start for candidate in certain), default=-1)
    kept: list[Candidate] = []
    for candidate in candidates:
        name, block = candidate.name, candidate.block
        if candidate.certain:
            # Someone may have added an entry in other markup. Only plain text that goes on is taken for prose.
            is_prose = name.markup == "plain" and name.end != block.text.end and page_styles[block_type, "plain"] <= 1
            fits = bool(candidate.label) or (block.type is block_type and (name.markup == markup or not is_prose))
        elif _style(candidate) == (block_type, markup) and counts[name.text] < 3:
            amid = bool(kept) and (candidate.extent.start < last_certain or block.start <= kept[-1].block.end)
            fits = _belongs(string, candidate, amid, bool(certain), leads)
        else:
            fits = False
        if fits:
            kept.append(candidate)
    return kept


def _style(candidate: Candidate) -> _Style:
    return candidate.block.type, candidate.name.markup


def _belongs(string: str, candidate: Candidate, amid_entries: bool, section_has_certain: bool, leads: set[str]) -> bool:
    """Whether a doubtful block is an entry, such as `File` between `Field` and `Filter`.

    `amid_entries` says that it follows an entry directly, or has entries on both sides. `leads` are those of the
    page's certain entries.
    """
    name, section = candidate.name, candidate.section
    lead = _lead(string, candidate)
    label = name.colon and vocabulary.is_label(name.text)
    if section.role is HeadingRole.LETTER and len(section.title) == 1:
        # Under a heading such as `A`, a name with that initial is an entry.
        initials = {block.name.text[0].upper() for block in section.blocks[:3] if block.name}
        if name.text[0].upper() == section.title.upper() and (section_has_certain or len(initials) == 1):
            return True
    if name.colon and NUMBER.fullmatch(string, name.end, min(candidate.block.text.end, name.end + 60)):
        # `Lines: 12` is a statistic, unless the entries have counts too.
        return amid_entries and not (label and " " in name.text) and any(other[-1:].isdigit() for other in leads)
    if _is_aside(section):
        return not label and lead in leads and bool(section.parent and section.parent.role is HeadingRole.LIST)
    if label:
        # `File: ...` is a field, unless the entries are also written with text after the name.
        colons = any(other.startswith((":", " ")) for other in leads) and (" " not in name.text or lead in leads)
        if section_has_certain:
            return colons and (amid_entries or (lead in leads and section.level > 1))
        return section.role in GROUP_ROLES and (lead in leads or (not leads and _stands_alone(candidate)))
    if section_has_certain:
        return True
    if section.role not in GROUP_ROLES or section.level < 2:
        return lead in leads
    if name.target:
        return name.target[0] == "#" or lead in leads
    return name.markup != "plain" or (lead in leads and not vocabulary.is_placeholder(name.text))


def _stands_alone(candidate: Candidate) -> bool:
    """Whether a block is the only item of a list of entries. A field would have others beside it."""
    section = candidate.section
    items = sum(block.type is BlockType.ITEM for block in section.blocks[:9])
    heads_list = section.role is HeadingRole.LIST or (section.role is HeadingRole.KIND and section.title[-1] == "s")
    return items == 1 and heads_list and section.level > 1 and " " not in candidate.name.text


def _with_field_lines(entries: list[Candidate]) -> list[Candidate]:
    """Extend each entry that is a line, or a labelled record, over the blocks up to the next entry or rule."""
    if not entries or not (entries[0].block.type is BlockType.LINE or entries[0].label):
        return entries
    section = entries[0].section
    starts = {entry.block.start for entry in entries}
    ends = {}  # by the start of the entry's block
    owner = None
    for previous, block in pairwise([section.heading, *section.blocks]):
        if block.start in starts:
            owner = block.start
        elif block.type is BlockType.RULE:
            owner = None
        elif owner == entries[-1].block.start and block.start > previous.end:
            owner = None  # The last entry ends at a blank line, because a footer may follow.
        ends[owner] = block.end
    extended = []
    for entry in entries:
        start = entry.block.start
        fills_block = entry.extent == Span(start, entry.block.end)  # A name in a run does not.
        extended.append(entry._replace(extent=Span(start, ends[start])) if fills_block else entry)
    return extended


def _heading_candidates(sections: list[Section], by_section: list[list[Candidate]]) -> list[Candidate]:
    """Return the headings that may be entries."""
    top = [section for section in sections if section.level == 2]
    # If one of a few `##` headings is "Extracted Keywords", the others are parts of the page, such as "License".
    min_level = 3 if len(top) <= _FEW_SECTIONS and any(map(_is_main_list, top)) else 2
    candidates = []
    for section, below in zip(sections, by_section, strict=True):
        name, parent = section.heading.name, section.parent
        if not name or not parent or not 1 < section.level < PSEUDO_HEADING or _is_aside(parent):
            continue
        heads_part = not section.leaf or (" " in section.title and section.level < 3)
        if heads_part and section.role is not HeadingRole.OTHER and name.markup != "code":
            continue
        named = (
            section.role is HeadingRole.OTHER and " " not in name.text and section.leaf and section.level >= min_level
        )
        certain = (named or name.markup == "code") and not any(candidate.certain for candidate in below)
        candidates.append(Candidate(name, section.heading, section, certain, Span(section.heading.start, section.end)))
    return candidates


def _select_headings(string: str, headings: list[Candidate]) -> list[Candidate]:
    """Keep the headings at the commonest level that are certain, or whose bodies begin like those."""
    certain = [candidate for candidate in headings if candidate.certain]
    if not certain:
        leads = Counter(_body_lead(string, candidate.section) for candidate in headings)
        certain = [candidate for candidate in headings if _has_fields(string, candidate.section, leads)]
        if not certain:
            return []
    level = Counter(candidate.section.level for candidate in certain).most_common(1)[0][0]
    certain = [candidate for candidate in certain if candidate.section.level == level]
    certain_leads = {_body_lead(string, candidate.section) for candidate in certain}
    starts = {candidate.extent.start for candidate in certain}

    def belongs(candidate: Candidate) -> bool:
        section, parent = candidate.section, candidate.section.parent
        if _body_lead(string, section) in certain_leads or (parent and parent.role is HeadingRole.LETTER):
            return True
        if not section.blocks or vocabulary.is_placeholder(section.blocks[0].text.of(string)):
            return False
        between = certain[0].extent.start < candidate.extent.start < certain[-1].extent.start
        return between or (level > 2 and section.role is not HeadingRole.ASIDE and " " not in candidate.name.text)

    candidates = [
        candidate
        for candidate in headings
        if candidate.extent.start in starts or (candidate.section.level == level and belongs(candidate))
    ]
    # The page's footer, which follows a rule, is no part of the last entry.
    last = candidates[-1]
    footer = next((block.start for block in last.section.blocks if block.type is BlockType.RULE), last.extent.end)
    return [*candidates[:-1], last._replace(extent=Span(last.extent.start, footer))]


def _has_fields(string: str, section: Section, leads: Counter[str]) -> bool:
    """Whether a heading has an entry's body. This tells a page's only entry, `### Type`, from an empty group."""
    if not section.blocks or section.blocks[0].type is BlockType.RULE:
        return False
    if section.level < 3 or " " in section.title:
        return section.role is HeadingRole.OTHER and leads[_body_lead(string, section)] > 1
    first = section.blocks[0]
    if len(section.title) > 1 and vocabulary.names_group(section.title):
        return bool(first.name and first.name.colon and vocabulary.is_label(first.name.text))
    return not vocabulary.is_placeholder(first.text.of(string))


def _lead(string: str, candidate: Candidate) -> str:
    """Return how the text after a name begins."""
    return _first_word(string, candidate.name.end, candidate.block.text.end)


def _body_lead(string: str, section: Section) -> str:
    return _first_word(string, *section.blocks[0].text) if section.blocks else ""


def _first_word(string: str, start: int, end: int) -> str:
    match = _LEAD.match(string, start, end)
    return match[0] if match else ""


def _restore_underscores(candidates: list[Candidate]) -> list[Candidate]:
    """Undo the confusion between bold text and names like `__init__`.

    If every name is written `__x__`, the underscores mean bold. A bold name among plain ones was `__x__` until a
    formatter rewrote it.
    """
    names = [candidate.name for candidate in candidates]
    if all(map(_is_between_underscores, names)):
        if any(_DUNDER.fullmatch(name.text) for name in names):
            return candidates
        return [
            candidate._replace(name=_resized(candidate.name, candidate.name.text[2:-2], -2)) for candidate in candidates
        ]
    if not any(name.markup == "plain" for name in names):
        return candidates
    mostly_plain = 2 * sum(name.markup == "plain" for name in names) > len(names)
    for number, (candidate, name) in enumerate(zip(candidates, names, strict=True)):
        dunder = f"__{name.text}__"
        if name.markup == "bold" and name.text.isidentifier() and (mostly_plain or _DUNDER.fullmatch(dunder)):
            candidates[number] = candidate._replace(name=_resized(name, dunder, 2))
    return candidates


def _is_between_underscores(name: WrittenName) -> bool:
    return name.markup == "plain" and len(name.text) > 4 and name.text.startswith("__") and name.text.endswith("__")


def _resized(name: WrittenName, text: str, margin: int) -> WrittenName:
    return replace(name, text=text, span=Span(name.span.start - margin, name.span.end + margin))
