"""Finding the repeated unit of a page, whatever its layout: those units are the entries.

First come the units that could hardly be anything else. They show the page's layout, and a doubtful one, such as a
name that reads `File`, is an entry if it is laid out like them.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import Form, Section
from kwlsp.book.names import Name
from kwlsp.book.units import FIGURE, Unit, is_aside, listed_units
from kwlsp.book.vocabulary import GROUPS, Role

_LEAD = re.compile(r"\W{0,20}\w{0,40}")
_MAY_HOLD_ENTRIES = re.compile(r"keyword(?!.*(?:statistics|files|documentation))", re.IGNORECASE)
_DUNDER = re.compile(r"__(?:[A-Z_]+|init|all|version|name|main|file|future|author|doc|call|repr|str|enter|len)__")
_FEW_SECTIONS = 8


def find_units(string: str, sections: list[Section]) -> list[Unit]:
    units = _entries(string, sections)
    if not units:
        # A "Keyword Summary" is an aside on most pages, and the list itself on some.
        asides = [each for each in sections if each.role is Role.ASIDE and _MAY_HOLD_ENTRIES.match(each.title)]
        for section in asides:
            section.role = Role.LIST
        units = [unit for unit in _entries(string, sections) if unit.sure] if asides else []
    return _with_underscores_right(units)


def _entries(string: str, sections: list[Section]) -> list[Unit]:
    """Entries are either headings or blocks under headings: whichever the page has more sure cases of."""
    listed = _listed(string, sections)
    headed = _headed(sections, listed)
    sure_blocks = sum(unit.sure for units in listed for unit in units)
    if sum(unit.sure for unit in headed) > sure_blocks:
        return _settle_headings(string, headed)
    return _settle_blocks(string, listed) or _settle_headings(string, headed)


def _listed(string: str, sections: list[Section]) -> list[list[Unit]]:
    # Names that come back under most headings are fields, in whatever language.
    others = [section for section in sections if section.role is Role.OTHER and section.level > 1 and section.blocks]
    counts = Counter(name for section in others for name in {block.name.text for block in section.blocks if block.name})
    fields = {name for name, count in counts.items() if count > max(1, len(others) / 2)}
    has_main_list = any(map(_is_main_list, sections))
    listed = []
    for section in sections:
        skipped = section.role is Role.SECTION_MAP or (section.level > 1 and _only_fields(section, fields))
        units = [] if skipped else listed_units(string, section)
        if section.level < 2:
            units = _below_title(units, sections) if units else []
        elif units and (is_aside(section) or (has_main_list and section.level == 2 and section.role is Role.OTHER)):
            units = [unit._replace(sure=False) for unit in units]
        listed.append([unit._replace(sure=False) if unit.name.text in fields else unit for unit in units])
    return listed


def _below_title(units: list[Unit], sections: list[Section]) -> list[Unit]:
    """Right below the title stand the header's fields, unless the page has nothing else."""
    parts = [section for section in sections if section.level > 1 and not is_aside(section)]
    grouped = any(section.role in GROUPS for section in parts)
    lines = Counter(unit.sure for unit in units if unit.block.form is Form.LINE)
    more = parts or lines[False] >= lines[True] or any(unit.sure and unit.block.form is not Form.LINE for unit in units)
    return [
        unit._replace(sure=False) if grouped or (more and unit.block.form is Form.LINE and unit.name.colon) else unit
        for unit in units
    ]


def _only_fields(section: Section, fields: set[str]) -> bool:
    return section.role is Role.OTHER and all(block.name and block.name.text in fields for block in section.blocks)


def _is_main_list(section: Section) -> bool:
    filled = section.blocks or not section.leaf
    return section.level == 2 and section.role is Role.LIST and "Keyword" in section.title and bool(filled)


def _settle_blocks(string: str, listed: list[list[Unit]]) -> list[Unit]:
    sure = [unit for units in listed for unit in units if unit.sure]
    shapes = Counter((unit.block.form, unit.name.markup) for unit in sure)
    leads = {_lead(string, unit) for unit in sure}
    settled = []
    for units in filter(None, listed):
        section = units[0].section
        own = Counter((unit.block.form, unit.name.markup) for unit in units if unit.sure)
        best = (own if own and section.role in GROUPS else shapes).most_common(1)
        form, markup = best[0][0] if best else (Form.ITEM, units[0].name.markup)
        counts = Counter(unit.name.text for unit in units)
        last_sure = max((unit.extent.start for unit in units if unit.sure), default=-1)
        kept: list[Unit] = []
        for unit in units:
            name = unit.name
            if unit.sure:
                typed_in = name.markup != "plain" or name.end == unit.block.text.end or shapes[form, "plain"] > 1
                fits = bool(unit.label) or (unit.block.form is form and (name.markup == markup or typed_in))
            else:
                amid = bool(kept) and (unit.extent.start < last_sure or unit.block.start <= kept[-1].block.end)
                fits = (unit.block.form, name.markup) == (form, markup) and counts[name.text] < 3
                fits = fits and _belongs(string, unit, amid, bool(own), leads)
            if fits:
                kept.append(unit)
        settled += _with_field_lines(kept)
    return settled


def _belongs(string: str, unit: Unit, amid_sure: bool, near_sure: bool, leads: set[str]) -> bool:
    """Whether a doubtful block is an entry, such as `File` between `Field` and `Filter`."""
    name, section = unit.name, unit.section
    lead = _lead(string, unit)
    label = name.colon and vocabulary.is_label(name.text)
    if section.role is Role.LETTER and len(section.title) == 1:
        initials = {block.name.text[0].upper() for block in section.blocks[:3] if block.name}
        if name.text[0].upper() == section.title.upper() and (near_sure or len(initials) == 1):
            return True
    if name.colon and FIGURE.fullmatch(string, name.end, min(unit.block.text.end, name.end + 60)):
        return amid_sure and not (label and " " in name.text) and any(each[-1:].isdigit() for each in leads)
    if is_aside(section):
        return not label and lead in leads and bool(section.parent and section.parent.role is Role.LIST)
    if label:
        colons = any(each.startswith((":", " ")) for each in leads) and (" " not in name.text or lead in leads)
        if near_sure:
            return colons and (amid_sure or (lead in leads and section.level > 1))
        return section.role in GROUPS and (lead in leads or (not leads and _stands_alone(unit)))
    if near_sure:
        return True
    if section.role not in GROUPS or section.level < 2:
        return lead in leads
    if name.target:
        return name.target[0] == "#" or lead in leads
    return name.markup != "plain" or (lead in leads and not vocabulary.says_nothing(name.text))


def _stands_alone(unit: Unit) -> bool:
    """A field would have others beside it."""
    items = sum(block.form is Form.ITEM for block in unit.section.blocks[:9])
    heads_list = unit.section.role is Role.LIST or (unit.section.role is Role.KIND and unit.section.title[-1] == "s")
    return items == 1 and heads_list and unit.section.level > 1 and " " not in unit.name.text


def _with_field_lines(units: list[Unit]) -> list[Unit]:
    """An entry that is a line, or a labelled record, owns the blocks up to the next one."""
    if not units or not (units[0].block.form is Form.LINE or units[0].label):
        return units
    starts = {unit.block.start for unit in units}
    ends = {}
    owner = None
    for previous, block in pairwise([units[0].section.heading, *units[0].section.blocks]):
        if block.start in starts:
            owner = block.start
        elif block.form is Form.RULE or (owner == units[-1].block.start and block.start > previous.end):
            owner = None
        ends[owner] = block.end
    whole = (Span(unit.block.start, unit.block.end) for unit in units)
    return [
        unit._replace(extent=Span(span.start, ends[span.start])) if unit.extent == span else unit
        for unit, span in zip(units, whole, strict=True)
    ]


def _headed(sections: list[Section], listed: list[list[Unit]]) -> list[Unit]:
    """The headings that may be entries."""
    top = [section for section in sections if section.level == 2]
    # Beside "Extracted Keywords" stand the page's other parts, such as "License".
    lowest = 3 if len(top) <= _FEW_SECTIONS and any(map(_is_main_list, top)) else 2
    units = []
    for section, below in zip(sections, listed, strict=True):
        name, parent = section.heading.name, section.parent
        if not name or not parent or not 1 < section.level < 7 or is_aside(parent):
            continue
        heads_part = not section.leaf or (" " in section.title and section.level < 3)
        if heads_part and section.role is not Role.OTHER and name.markup != "code":
            continue
        named = section.role is Role.OTHER and " " not in name.text and section.leaf and section.level >= lowest
        sure = (named or name.markup == "code") and not any(unit.sure for unit in below)
        units.append(Unit(name, section.heading, section, sure, Span(section.heading.start, section.end)))
    return units


def _settle_headings(string: str, headed: list[Unit]) -> list[Unit]:
    sure = [unit for unit in headed if unit.sure]
    if not sure:
        leads = Counter(_body_lead(string, unit.section) for unit in headed)
        sure = [unit for unit in headed if _has_fields(string, unit.section, leads)]
        if not sure:
            return []
    level = Counter(unit.section.level for unit in sure).most_common(1)[0][0]
    sure = [unit for unit in sure if unit.section.level == level]
    usual = {_body_lead(string, unit.section) for unit in sure}
    starts = {unit.extent.start for unit in sure}

    def belongs(unit: Unit) -> bool:
        section, parent = unit.section, unit.section.parent
        if _body_lead(string, section) in usual or (parent and parent.role is Role.LETTER):
            return True
        if not section.blocks or vocabulary.says_nothing(section.blocks[0].text.of(string)):
            return False
        between = sure[0].extent.start < unit.extent.start < sure[-1].extent.start
        return between or (level > 2 and section.role is not Role.ASIDE and " " not in unit.name.text)

    units = [unit for unit in headed if unit.extent.start in starts or (unit.section.level == level and belongs(unit))]
    last = units[-1]
    footer = next((block.start for block in last.section.blocks if block.form is Form.RULE), last.extent.end)
    return [*units[:-1], last._replace(extent=Span(last.extent.start, footer))]


def _has_fields(string: str, section: Section, leads: Counter[str]) -> bool:
    """Tells the only entry of a page, `### Type`, from an empty group."""
    if not section.blocks or section.blocks[0].form is Form.RULE:
        return False
    if section.level < 3 or " " in section.title:
        return section.role is Role.OTHER and leads[_body_lead(string, section)] > 1
    first = section.blocks[0]
    if len(section.title) > 1 and vocabulary.names_group(section.title):
        return bool(first.name and first.name.colon and vocabulary.is_label(first.name.text))
    return not vocabulary.says_nothing(first.text.of(string))


def _lead(string: str, unit: Unit) -> str:
    """How the text after a name begins."""
    return _first_word(string, unit.name.end, unit.block.text.end)


def _body_lead(string: str, section: Section) -> str:
    return _first_word(string, *section.blocks[0].text) if section.blocks else ""


def _first_word(string: str, start: int, end: int) -> str:
    match = _LEAD.match(string, start, end)
    return match[0] if match else ""


def _with_underscores_right(units: list[Unit]) -> list[Unit]:
    """`__x__` is a bold `x` where every name is written so; and among plain names, a formatter made `**x**` of it."""
    names = [unit.name for unit in units]
    if all(name.markup == "plain" and name.text[:2] == "__" == name.text[-2:] and name.text[4:] for name in names):
        if any(_DUNDER.fullmatch(name.text) for name in names):
            return units
        return [unit._replace(name=_resized(unit.name, unit.name.text[2:-2], -2)) for unit in units]
    if not any(name.markup == "plain" for name in names):
        return units
    mostly_plain = 2 * sum(name.markup == "plain" for name in names) > len(names)
    for number, (unit, name) in enumerate(zip(units, names, strict=True)):
        dunder = f"__{name.text}__"
        if name.markup == "bold" and name.text.isidentifier() and (mostly_plain or _DUNDER.fullmatch(dunder)):
            units[number] = unit._replace(name=_resized(name, dunder, 2))
    return units


def _resized(name: Name, text: str, margin: int) -> Name:
    return replace(name, text=text, span=Span(name.span.start - margin, name.span.end + margin))
