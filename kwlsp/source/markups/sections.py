"""Splits a comment at its titles, tags and directives. The rules here are common to several markups."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from kwlsp.source.markups.blocks import FENCE, fence_end, indent, indented_end
from kwlsp.source.markups.titles import KNOWN_TITLES


class Extent(Enum):
    """How far a section reaches."""

    INDENTED = auto()  # over the lines that are indented under its first
    PARAGRAPH = auto()  # to the next section, or to a line that follows a blank one and is not indented
    NEXT_TAG = auto()  # to the next section that is not indented
    NEXT_HEADING = auto()  # to the next heading of the same rule


class SectionRule(NamedTuple):
    """`pattern` matches at the start of a line, and may run into the next. What follows it is the section's text.

    It has the group `title`. A section about one parameter or error also has `name`, and it may have `type`.
    """

    pattern: re.Pattern[str]
    extent: Extent


class DocSection(NamedTuple):
    title: str  # It is empty for the text between sections.
    text: str
    extent: Extent | None = None
    name: str | None = None
    type: str = ""

    @property
    def has_heading(self) -> bool:
        """Whether its title is a heading, such as NumPy's underlined one, and not a label, a tag or a directive."""
        return self.extent is Extent.NEXT_HEADING


class _Start(NamedTuple):
    rule: SectionRule
    match: re.Match[str]


# `Args:` as in Google's style. Plain comments in every language have such labels too.
LABEL = SectionRule(
    re.compile(rf"(?:\*\*)?(?=[A-Z])(?P<title>(?i:{KNOWN_TITLES}))(?:\*\*)? ?::?(?:\*\*)?(?: |$)", re.M),
    Extent.INDENTED,
)
UNDERLINED = SectionRule(
    re.compile(r"(?P<title>\w.{0,80}?):?\n *+(?:-{3,}+|={3,}+|[~^*\"]{3,}+)$"), Extent.NEXT_HEADING
)
HEADING = SectionRule(re.compile(r"#{1,6} ++(?P<title>[^\n]{1,80}?)[ #:]*+$", re.M), Extent.NEXT_HEADING)


def read_sections(text: str, rules: Sequence[SectionRule]) -> Iterator[DocSection]:
    lines = text.split("\n")
    starts = _starts(lines, rules)
    done = 0
    for at, (rule, match) in starts.items():
        if at < done:
            continue
        yield DocSection("", "\n".join(lines[done:at]))
        last = at + match[0].count("\n")  # of the lines that the pattern took
        first_words = match.string[match.end() :].partition("\n")[0].strip()
        done = _end(lines, last, rule, starts, bool(first_words))
        rest = textwrap.dedent("\n".join(lines[last + 1 : done]))
        groups = match.groupdict()
        name = (groups["name"] or "") if "name" in groups else None
        content = f"{first_words}\n{rest}" if first_words else rest
        yield DocSection(groups["title"], content, rule.extent, name, groups.get("type") or "")
    yield DocSection("", "\n".join(lines[done:]))


def _starts(lines: list[str], rules: Sequence[SectionRule]) -> dict[int, _Start]:
    """Where sections may start, by line number."""
    starts = {}
    at = 0
    while at < len(lines):
        if FENCE.match(lines[at]):
            at = fence_end(lines, at)
        elif lines[at].strip():
            two_lines = "\n".join(lines[at : at + 2]).lstrip()
            for rule in rules:
                # Code in an example may look like a heading, but it is indented.
                if rule.extent is Extent.NEXT_HEADING and indent(lines[at]):
                    continue
                if match := rule.pattern.match(two_lines):
                    starts[at] = _Start(rule, match)
                    break
        at += 1
    return starts


def _end(lines: list[str], at: int, rule: SectionRule, starts: dict[int, _Start], has_text: bool) -> int:
    """The first line after the section whose title ends on line `at`. `has_text` says that text follows it there."""
    following = range(at + 1, len(lines))
    if rule.extent is Extent.NEXT_HEADING:
        return next((line for line in following if line in starts and starts[line].rule is rule), len(lines))
    margin = indent(lines[at])
    if rule.extent is Extent.NEXT_TAG:
        return next((line for line in following if line in starts and indent(lines[line]) <= margin), len(lines))
    if rule.extent is Extent.INDENTED:
        end = indented_end(lines, at, margin)
        if any(map(str.strip, lines[at + 1 : end])):
            return end
    # Authors often leave the text under a label unindented, so that counts up to the next blank line too.
    line = at + 1
    while line < len(lines) and line not in starts:
        is_new_paragraph = has_text and lines[line].strip() and not lines[line - 1].strip()
        if is_new_paragraph and indent(lines[line]) <= margin:
            break
        has_text = has_text or bool(lines[line].strip())
        line = fence_end(lines, line) + 1 if FENCE.match(lines[line]) else line + 1
    return min(line, len(lines))
