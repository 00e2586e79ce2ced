"""Finding the repeated unit of a page, whatever its layout: those units are the entries."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from kwlsp.book import vocabulary
from kwlsp.book.blocks import Block, Form, Name, Section, read_name
from kwlsp.book.vocabulary import Role
from kwlsp.text import Span

_GROUPS = (Role.LETTER, Role.KIND, Role.LIST)
_ASIDES = (Role.ASIDE, Role.SECTION_MAP)
_SEPARATOR = re.compile(r"(?: ?\([^()]{1,30}\))?(?:[ \t]*[,，、;·•|][ \t]*|[ \t]+(?=`))")
_AFTER_NAME = re.compile(r"[ \t]*(?:$|[-–—→:：=(\[<{|#]|â†|\*+\(|_\()")
_FILE_NAME = re.compile(r"/|\.[a-z]{1,4}$")
_FIGURE = re.compile(r"[\W_]*\d[\d\W_TZ]*(?:bytes|[KM]B)?\W*")
_LEAD = re.compile(r"\W*\w*")
_NAME_COLUMNS = ("keyword", "keywords", "关键词", "term", "identifier", "symbol", "name", "word", "token", "entry")
_FIELD_COLUMNS = ("property", "field", "metric", "attribute", "statistic", "key", "item", "")


class Unit(NamedTuple):
    name: Name
    block: Block
    section: Section  # the one that it stands in, or that it heads
    sure: bool
    extent: Span
    label: str | None = None  # of a run of names: `Functions: a, b`


def find_units(string: str, sections: list[Section]) -> list[Unit]:
    """Entries are either headings or blocks under headings: whichever the page has more sure cases of."""
    fields = _repeated_labels(sections)
    listed = [_listed(string, section, fields) for section in sections]
    headed = _headed(string, sections, listed)
    votes = sum(unit.sure for units in listed for unit in units), sum(unit.sure for unit in headed)
    if votes[1] > votes[0]:
        return _settle_headings(string, headed)
    units = _settle_listed(string, listed)
    return units if units or votes[0] else _settle_headings(string, headed)


def _repeated_labels(sections: list[Section]) -> set[str]:
    """Names that come back under most headings are fields, in whatever language."""
    others = [section for section in sections if section.role is Role.OTHER and section.level > 1 and section.blocks]
    counts = Counter(name for section in others for name in {block.name.text for block in section.blocks if block.name})
    return {name for name, count in counts.items() if count > max(1, len(others) / 2)}


def _listed(string: str, section: Section, fields: set[str]) -> list[Unit]:
    """The blocks of a section that may be entries."""
    if section.role in _ASIDES and section.level > 1:
        return []
    units: list[Unit] = []
    for head, blocks in groupby(section.blocks, key=lambda block: block.head):
        if head:
            units += _rows(string, section, head, list(blocks))
            continue
        for block in blocks:
            if not (name := block.name):
                continue
            if run := _run(string, section, block, block.text):
                units += run
            elif (sure := _judge(string, section, block, name)) is not None:
                units.append(Unit(name, block, section, sure and name.text not in fields, Span(block.start, block.end)))
    return units


def _judge(string: str, section: Section, block: Block, name: Name) -> bool | None:
    """True if the block looks like an entry, False if it may be one, None if it is not."""
    text, plain = name.text, name.markup == "plain"
    if name.target is not None and _is_navigation(name):
        return None
    if (
        (plain or block.form is Form.LINE)
        and not _AFTER_NAME.match(string, name.end, block.text.end)
        and not name.colon
    ):
        return None
    if block.form is Form.LINE and not _may_be_line(string, section, block, name):
        return None
    if name.markup == "code":
        return section.role in _GROUPS or not _FILE_NAME.search(text)
    if " " in text:
        return None if vocabulary.is_label(text) or text.count(" ") > 3 or text.endswith(".") else False
    if name.colon and vocabulary.is_label(text):
        return False
    if plain and (vocabulary.says_nothing(block.text.of(string)) or not any(map(str.isalpha, text))):
        return False
    return section.role in _GROUPS or not _FILE_NAME.search(text)


def _may_be_line(string: str, section: Section, block: Block, name: Name) -> bool:
    if name.markup not in ("plain", "italic"):
        return True
    defined = string.startswith((": ", "\n: "), block.end)
    return name.markup == "plain" and name.text[-1] not in ".!" and (defined or section.role in _GROUPS)


def _is_navigation(name: Name) -> bool:
    """A link to a file by its name, or to a letter of the index."""
    path, _, fragment = (name.target or "").partition("#")
    if not path:
        return vocabulary.role(name.text) in (Role.LETTER, Role.LIST) and fragment.lower() != "" and len(name.text) < 2
    base = name.text.rstrip("/").rpartition("/")[2]
    return " " in name.text or (bool(_FILE_NAME.search(name.text)) and base.replace(".", "_") in path.replace(".", "_"))


def _run(string: str, section: Section, block: Block, text: Span) -> list[Unit]:
    """The names in `a, b, c` or `Functions: a, b`."""
    name, label = block.name if text is block.text else read_name(string, *text), None
    if name and name.colon and name.markup != "code" and vocabulary.role(name.text) in _GROUPS:
        if name.text[-1] not in "sS" and len(name.text) > 1:
            return []
        rest = string[name.end : text.end].lstrip(":： ")
        name, label = read_name(string, text.end - len(rest), text.end), name.text
    names = []
    while name and not (name.markup == "plain" and " " in name.text):
        names.append(name)
        separator = _SEPARATOR.match(string, name.end, text.end)
        if not separator or separator.end() == text.end:
            break
        name = read_name(string, separator.end(), text.end)
    else:
        return []
    last = names[-1]
    alone = len(names) == 1 and not (separator or (label and last.markup == "code" and block.form is Form.LINE))
    if alone or len(string[last.end : text.end].partition("(")[0].strip(" .,;")) > 0:
        return []
    if any(name.markup != last.markup for name in names) or (
        last.target is not None and all(map(_is_navigation, names))
    ):
        return []
    ends = [name.start for name in names[1:]]
    extents = [Span(name.start, end) for name, end in zip(names, ends, strict=False)]
    extents.append(Span(names[-2].end, last.end) if ends else Span(block.start, block.end))
    sure = bool(label) or section.role in _GROUPS or section.level < 2 or last.markup != "plain"
    return [Unit(name, block, section, sure, extent, label) for name, extent in zip(names, extents, strict=True)]


def _rows(string: str, section: Section, head: list[Span], rows: list[Block]) -> list[Unit]:
    labels = [cell.of(string).strip("*_` ").lower() for cell in head]
    if len(labels) == 2 and labels[0] in _FIELD_COLUMNS and labels[1] in ("value", "count", "details", ""):
        return []

    def names(column: int) -> list[Name | None]:
        return [
            read_name(string, *row.nested[column]) if row.nested and column < len(row.nested) else None for row in rows
        ]

    def score(column: int) -> tuple[int, int]:
        found = [name for name in names(column) if name and " " not in name.text and not _FIGURE.fullmatch(name.text)]
        found = [name for name in found if not _FILE_NAME.search(name.text)]
        return len({name.text for name in found}), sum(name.markup != "plain" for name in found)

    column = next((labels.index(label) for label in _NAME_COLUMNS if label in labels), None)
    if column is None:
        column = max(range(len(labels)), key=score, default=0)
        if 2 * score(column)[0] <= len(rows):
            return []
    units = []
    for row, name in zip(rows, names(column), strict=True):
        if name and row.nested:
            run = _run(string, section, row, row.nested[column])
            units += run or [Unit(name, row, section, True, Span(row.start, row.end))]
    return units


def _settle_listed(string: str, listed: list[list[Unit]]) -> list[Unit]:
    sure = [unit for units in listed for unit in units if unit.sure]
    shapes = Counter((unit.block.form, unit.name.markup) for unit in sure)
    leads = {_lead(string, unit) for unit in sure if unit.name.colon}
    settled = []
    for units in listed:
        own = Counter((unit.block.form, unit.name.markup) for unit in units if unit.sure)
        grouped = bool(units) and units[0].section.role in _GROUPS
        best = (own if grouped and own else shapes).most_common(1)
        form, markup = best[0][0] if best else (Form.ITEM, "bold")
        after_sure = False
        for unit in units:
            name = unit.name
            if unit.block.form is not form and not unit.label:
                continue
            if unit.sure:
                after_sure = True
                fits = name.markup in (markup, "code") or name.markup != "plain" or name.end == unit.block.text.end
            else:
                fits = name.markup == markup and _belongs(string, unit, after_sure, bool(own), leads)
            if fits or unit.label:
                settled.append(unit)
    return settled


def _belongs(string: str, unit: Unit, after_sure: bool, among_sure: bool, leads: set[str]) -> bool:
    """Whether a doubtful block is an entry, such as `File` between `Field` and `Filter`."""
    name, section = unit.name, unit.section
    if section.role is Role.LETTER and len(section.title) == 1:
        alike = all(block.name.text[0].upper() == section.title.upper() for block in section.blocks if block.name)
        return among_sure or alike
    if not name.colon or not vocabulary.is_label(name.text):
        return among_sure or (section.role in _GROUPS and name.markup != "plain")
    if _FIGURE.fullmatch(string, name.end, min(unit.block.text.end, name.end + 60)):
        return False
    if section.level < 2 and not after_sure:
        return among_sure and _lead(string, unit) in leads and unit.block.form is Form.ITEM
    if among_sure:
        return after_sure or _lead(string, unit) in leads
    return section.role in _GROUPS and (_lead(string, unit) in leads or (not leads and _is_alone(section)))


def _is_alone(section: Section) -> bool:
    return section.role is Role.LIST and sum(block.form is Form.ITEM for block in section.blocks) == 1


def _lead(string: str, unit: Unit) -> str:
    """How the text after a name begins."""
    return _first_word(string, unit.name.end, unit.block.text.end)


def _first_word(string: str, start: int, end: int) -> str:
    match = _LEAD.match(string, start, end)
    return match[0] if match else ""


def _headed(string: str, sections: list[Section], listed: list[list[Unit]]) -> list[Unit]:
    """The headings that may be entries."""
    units = []
    for section, below in zip(sections, listed, strict=True):
        name, parent = section.heading.name, section.parent
        if not name or not parent or not parent.level or section.level > 6:
            continue
        if name.markup != "code" and " " in name.text and section.role is not Role.OTHER:
            continue
        if parent.role in _ASIDES and parent.level > 1:
            continue
        leaf = section.end <= (section.blocks[-1].end if section.blocks else section.heading.end) or not (
            string.find(
                "\n#", section.blocks[-1].end - 1 if section.blocks else section.heading.end - 1, section.end - 1
            )
            >= 0
        )
        if not leaf and section.role in _GROUPS:
            continue
        named = section.role is Role.OTHER and " " not in name.text and leaf
        sure = name.markup == "code" or (named and not any(unit.sure for unit in below))
        units.append(Unit(name, section.heading, section, sure, Span(section.heading.start, section.end)))
    return units


def _settle_headings(string: str, headed: list[Unit]) -> list[Unit]:
    levels = Counter(unit.section.level for unit in headed if unit.sure)
    if not levels:
        return [_without_footer(unit) for unit in headed if _has_fields(string, unit.section)]
    level = levels.most_common(1)[0][0]
    units = [unit for unit in headed if unit.section.level == level]
    sure = [unit for unit in units if unit.sure]
    leads = {_body_lead(string, unit.section) for unit in sure}
    first, last = sure[0].extent.start, sure[-1].extent.start

    def belongs(unit: Unit) -> bool:
        section = unit.section
        if _body_lead(string, section) in leads or (section.parent and section.parent.role is Role.LETTER):
            return True
        if section.role in _ASIDES or " " in unit.name.text:
            return first < unit.extent.start < last
        return bool(section.blocks) and (section.role is Role.OTHER or level > 2 or first < unit.extent.start < last)

    units = [unit for unit in units if unit.sure or belongs(unit)]
    return [*units[:-1], _without_footer(units[-1])]


def _has_fields(string: str, section: Section) -> bool:
    """Tells the one entry of a page, `### Type`, from an empty group."""
    if section.level < 3 or not section.blocks or section.blocks[0].form is Form.RULE:
        return False
    return not vocabulary.says_nothing(section.blocks[0].text.of(string))


def _body_lead(string: str, section: Section) -> str:
    return _first_word(string, *section.blocks[0].text) if section.blocks else ""


def _without_footer(unit: Unit) -> Unit:
    rule = next((block for block in unit.section.blocks if block.form is Form.RULE), None)
    return unit._replace(extent=Span(unit.extent.start, rule.start)) if rule else unit
