"""Picks the items, lines and table rows of one section that may be entries."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book import vocabulary
from kwlsp.book.blocks import Block, BlockType, Section
from kwlsp.book.names import WrittenName, read_name, value_after
from kwlsp.book.pages import page_stem
from kwlsp.book.subjects import names_page
from kwlsp.book.vocabulary import GROUP_ROLES

NUMBER = lazy_regex(r"[\W_]*+\d[\d\W_TZ]*+(?:bytes|[KM]B)?\W*")

_COMMA = lazy_regex(r"(?: ?\([^()]{1,30}\))?[ \t]*[,，、;]\s*(?:and )?")
_SEPARATOR = lazy_regex(rf"{_COMMA.pattern}|[ \t]*[·•|][ \t]*|[ \t]+(?=`)")
_RUN_END = lazy_regex(r"(?: ?\([^()]{1,30}\))?[ .…]*")
_AFTER_NAME = lazy_regex(r"[ \t]*(?:$|[-–—→:：=(\[<{|#·•`*_]|â†)")
_FILE_NAME = lazy_regex(r"/|\.[a-z]{1,5}$")
_NAME_COLUMNS = ("keyword", "keywords", "关键词", "term", "identifier", "symbol", "name", "word", "token", "entry")
_FIELD_COLUMNS = ("property", "field", "metric", "attribute", "statistic", "key", "item", "")


class Candidate(NamedTuple):
    """A name that may be an entry. One that is not `certain` is an entry only if it resembles those that are."""

    name: WrittenName
    block: Block
    section: Section  # the one that it stands in, or that it heads
    certain: bool
    extent: Span  # Deleting this removes the entry.
    label: str | None = None  # "Functions" in `Functions: a, b`


class _Verdict(Enum):
    ENTRY = auto()
    DOUBTFUL = auto()
    NO_ENTRY = auto()


def block_candidates(string: str, section: Section) -> list[Candidate]:
    """A block is tried as a record (`Keyword: a`), then as a run of names (`a, b, c`), then as a single name."""
    candidates: list[Candidate] = []
    labels = Counter(block.name.text for block in section.blocks if block.name and block.name.colon)
    for header, blocks in groupby(section.blocks, key=lambda block: block.header):
        if header:
            candidates += _table_candidates(string, section, header, list(blocks))
            continue
        for block in blocks:
            if not (name := block.name):
                continue
            label_repeats = labels[name.text] > 1 and name.markup != "code"
            if label_repeats and (record := _record_candidate(string, section, block, name)):
                candidates.append(record)
            elif run := _run_candidates(string, section, block, name, _run_end(string, block)):
                candidates += run
            elif (verdict := _judge(string, section, block, name)) is not _Verdict.NO_ENTRY:
                certain = verdict is _Verdict.ENTRY
                candidates.append(Candidate(name, block, section, certain, Span(block.start, block.end)))
    return candidates


def _judge(string: str, section: Section, block: Block, name: WrittenName) -> _Verdict:
    """Judge a block by its own looks, without regard to the rest of the page."""
    is_line = block.type is BlockType.LINE
    if _is_navigation(name) or (is_line and not _may_be_line(string, section, block, name)):
        return _Verdict.NO_ENTRY
    if (name.markup == "plain" or is_line) and not (name.colon or _AFTER_NAME.match(string, name.end, block.text.end)):
        return _Verdict.NO_ENTRY  # The name is the first word of a sentence.
    if name.markup != "code" and (verdict := _judge_wording(string, block, name)):
        return verdict
    if name.target and (name.target[0] == "#" or paths.name(page_stem(name.target) or "") == name.text):
        return _Verdict.DOUBTFUL  # It may be a row of a table of contents.
    if section.role in GROUP_ROLES:
        return _Verdict.ENTRY
    states_kind = section.level > 2 and name.end == block.text.end and vocabulary.kind(name.text)
    return _Verdict.DOUBTFUL if states_kind or _FILE_NAME.search(name.text) else _Verdict.ENTRY


def _judge_wording(string: str, block: Block, name: WrittenName) -> _Verdict | None:
    """Return a verdict if the name reads like prose, a label or a count."""
    text = name.text
    if " " in text:
        is_prose = text.count(" ") > 3 or text[-1] in ".!" or vocabulary.is_placeholder(text)
        return _Verdict.NO_ENTRY if is_prose else _Verdict.DOUBTFUL
    if name.colon and vocabulary.is_label(text):
        return _Verdict.DOUBTFUL
    if name.colon and len(text) > 1 and vocabulary.names_group(text) and _only_counts(string, name, block):
        return _Verdict.DOUBTFUL if NUMBER.fullmatch(string, name.end, block.text.end) else _Verdict.NO_ENTRY
    if name.markup == "plain" and (
        vocabulary.is_placeholder(text) or NUMBER.fullmatch(text) or not any(map(str.isalpha, text))
    ):
        return _Verdict.DOUBTFUL
    return None


def _only_counts(string: str, name: WrittenName, block: Block) -> bool:
    """Whether the block lists no names, like `Classes: 3` or `Classes: none`."""
    rest = string[name.end : block.text.end].strip(":： ")
    return not (rest or block.nested) or vocabulary.is_placeholder(rest) or bool(NUMBER.fullmatch(rest))


def _may_be_line(string: str, section: Section, block: Block, name: WrittenName) -> bool:
    """A line of plain text is an entry only in a group, or as the term of a definition list."""
    if name.markup not in ("plain", "italic") or name.target:
        return True
    defined = string.startswith((": ", "\n: "), block.end)
    prose = name.markup == "italic" or name.text[0] == "<" or name.text[-1] in ".!"
    return not prose and (defined or section.role in GROUP_ROLES)


def _is_navigation(name: WrittenName) -> bool:
    """Whether the name links to a file of that name, or to a letter of the index."""
    if name.target is None:
        return False
    path = name.target.partition("#")[0]
    if not path:
        return len(name.text) == 1
    linked = paths.name(page_stem(path) or path)
    if " " in name.text:
        return vocabulary.is_label(name.text) or not name.text.islower()
    return name.text.endswith("/") or ("." in name.text and names_page(name.text, linked))


def _record_candidate(string: str, section: Section, block: Block, label: WrittenName) -> Candidate | None:
    """Return the entry `a` of a block like `Keyword: a`."""
    name = value_after(string, label, block.text.end) if vocabulary.introduces_name(label.text) else None
    if not name or " " in name.text or name.target or label.text.lower() == "type":
        return None
    return Candidate(name, block, section, True, Span(block.start, block.end), label.text)


def _run_candidates(string: str, section: Section, block: Block, first: WrittenName, end: int) -> list[Candidate]:
    """Return the entries of a run of names, such as `a, b, c` or `Functions: a, b`."""
    labelled = first.colon and first.markup != "code" and vocabulary.names_group(first.text)
    start = value_after(string, first, end) if labelled else first
    names = _separated_names(string, start, end, _SEPARATOR if labelled or block.type is BlockType.LINE else _COMMA)
    if not names:
        return []
    last = names[-1]
    if len(names) == 1 and not _COMMA.match(string, last.end, end):
        # One name alone counts as a list of names only after a label, as in `Functions: a`.
        alone = last.markup == "code" or (block.type is BlockType.LINE and not vocabulary.is_placeholder(last.text))
        if not (labelled and alone and not last.target and not _FILE_NAME.search(last.text)):
            return []
    if not _are_names(names):
        return []
    # A name's extent includes the separator after it. The last name's includes the one before it.
    extents = [Span(name.start, after.start) for name, after in pairwise(names)]
    extents.append(Span(names[-2].end, last.end) if extents else Span(block.start, block.end))
    certain = labelled or section.role in GROUP_ROLES or last.markup != "plain"
    label = first.text if labelled else None
    return [
        Candidate(name, block, section, certain, extent, label) for name, extent in zip(names, extents, strict=True)
    ]


def _run_end(string: str, block: Block) -> int:
    """After a comma, a run goes on in the next line of its item."""
    end = block.text.end
    for line in block.nested or ():
        if string[end - 1] != ",":
            break
        end = line.end
    return end


def _separated_names(string: str, name: WrittenName | None, end: int, separators: re.Pattern[str]) -> list[WrittenName]:
    """Return the names from `name` on, or none if anything else stands before `end`."""
    names = []
    while name:
        names.append(name)
        separator = separators.match(string, name.end, end)
        if not separator or separator.end() == end:
            return names if separator or _RUN_END.fullmatch(string, name.end, end) else []
        name = read_name(string, separator.end(), end)
    return []


def _are_names(names: list[WrittenName]) -> bool:
    """Tell a run of names from a sentence with commas, a row of letters to jump to, or a list of files."""
    markups = Counter(name.markup for name in names)
    if markups["plain"] > markups["bold"]:
        del markups["bold"]  # A formatter turns a plain `__init__` into bold.
    if len(markups) > 1 or all(map(_is_navigation, names)):
        return False
    if "code" in markups:
        return True
    if names[-1].text.endswith((".", ":")):
        return False
    spaces = [name.text.count(" ") for name in names]
    mostly_single_words = max(spaces) < 3 and 2 * spaces.count(0) > len(names)
    is_alphabet = len(names) > 3 and all(len(name.text) == 1 for name in names)
    return mostly_single_words and not is_alphabet and not NUMBER.fullmatch(names[0].text)


def _table_candidates(string: str, section: Section, header: list[Span], rows: list[Block]) -> list[Candidate]:
    column = _name_column(string, header, rows)
    if column is None:
        return []
    candidates = []
    for row, name, end in _names_in_column(string, rows, column):
        run = _run_candidates(string, section, row, name, end)
        candidates += run or [Candidate(name, row, section, True, Span(row.start, row.end))]
    return candidates


def _name_column(string: str, header: list[Span], rows: list[Block]) -> int | None:
    """Return the column that is headed like "Keyword", else the one with the most distinct names."""
    labels = [cell.of(string).strip("*_` ").lower() for cell in header]
    if len(labels) == 2 and labels[0] in _FIELD_COLUMNS and labels[1] in ("value", "count", "details", ""):
        return None  # The table holds the page's metadata.
    for label in _NAME_COLUMNS:
        if label in labels:
            return labels.index(label)
    best, best_score = None, (0, 0)
    for column, label in enumerate(labels[:20]):
        if vocabulary.is_label(label):
            continue
        names = [name for _, name, _ in _names_in_column(string, rows, column) if _is_single_word(name)]
        distinct = len({name.text for name in names})
        score = distinct, sum(name.markup != "plain" for name in names)
        if 2 * distinct > len(rows) and score > best_score:
            best, best_score = column, score
    return best


def _names_in_column(string: str, rows: list[Block], column: int) -> list[tuple[Block, WrittenName, int]]:
    """Return each row with the name that its cell starts with, and the end of that cell."""
    cells = [(row, row.nested[column]) for row in rows if row.nested and column < len(row.nested)]
    return [(row, name, cell.end) for row, cell in cells if (name := read_name(string, *cell))]


def _is_single_word(name: WrittenName) -> bool:
    return " " not in name.text and not _is_navigation(name) and not NUMBER.fullmatch(name.text)
