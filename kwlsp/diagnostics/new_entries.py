"""Adds entries to a keyword file in its own layout, by copying the form of an entry that it has."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from kwlsp.book import vocabulary
from kwlsp.book.keywords import Entry, Keywords, read_keywords
from kwlsp.diagnostics.changes import applied
from kwlsp.diagnostics.model import Change, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage

_MOST_ADDED = 500  # A list that lacks more is better generated again.
_CLOSING = re.compile(r"(?:\(\))?[`*_]*+(?:\]\([^()]*+\)[`*_]*+)?")  # the markup that ends a name
_LINK_FIELD = re.compile(r"[^\[\]]{0,40}\[[^\[\]]++\]\([^()#]++(?:#[^()]*+)?\)\W*+")  # a link to a file, and its label
_KIND_FIELD = re.compile(r"([ *`(:-]*+(?:(?:type|kind|category)\W++)?)(\w++)([ *`)]*+)", re.IGNORECASE)
# A link to a line may lead into another file than the new entry's, so all of its target is replaced.
_FRAGMENT = re.compile(r"(?P<line>(?<=\]\()[^()#\s]++#L\d[^()]*+)|(?<=\w)#[^()\[\]`\s]*+(?=[)\]`])")
_BLANK_LINES = re.compile(r"\n{3,}")
_OWN_ANCHOR = re.compile(r"<a [^<>]*+>\s*+</a>|\[(?=[^\[\]]*+\]\(#)|\]\(#[^()]*+\)")


class _Topic(NamedTuple):
    """What a group of entries is for: the names with one initial, those of one kind, or any name."""

    letter: str = ""
    kind: str | None = None


def add_entries(
    page: CheckedPage, keywords: Keywords, kinds: Mapping[str, str], lines: Mapping[str, str]
) -> Fix | None:
    """Each new name has its kind, and a link target for its line. There is no fix unless the page then reads right."""
    if not keywords.entries or len(kinds) > _MOST_ADDED:
        return None
    added = defaultdict[int, str](str)  # by offset
    groups = _model_groups(keywords)
    for name in sorted(kinds, key=str.casefold):
        model = _model(groups, name, kinds[name])
        goes_after = model.name.casefold() < name.casefold() and page.string.endswith("\n", 0, model.extent.end)
        added[model.extent.end if goes_after else model.extent.start] += _entry_like(
            page.string, model, name, kinds[name], lines[name]
        )
    changes = [Change(at, at, text) for at, text in sorted(added.items())]
    if sorted(read_keywords(applied(page.string, changes)).names) != sorted([*keywords.names, *kinds]):
        return None
    what = f"the entry {quoted(next(iter(kinds)))}" if len(kinds) == 1 else f"the {len(kinds)} missing entries"
    return Fix(f"Add {what}", False, tuple(changes))


def _model_groups(keywords: Keywords) -> dict[_Topic, list[Entry]]:
    """Return the entries by what their group is for, each list in alphabetical order."""
    titles = [group.title for group in keywords.groups]
    topics = [_Topic(title.casefold() if len(title) == 1 else "", vocabulary.kind(title)) for title in titles]
    groups = defaultdict(list)
    for entry in sorted(keywords.entries, key=_folded):
        groups[_Topic() if entry.group is None else topics[entry.group]].append(entry)
    return groups


def _model(groups: Mapping[_Topic, list[Entry]], name: str, kind: str) -> Entry:
    """The best model is in the group that suits the name, and comes just before it in the alphabet."""
    candidates = []
    for topic, entries in groups.items():
        suits = topic.letter == name[0].casefold() or topic.kind == kind
        count_before = bisect_left(entries, name.casefold(), key=_folded)
        entry = entries[max(0, count_before - 1)]
        name_before = _folded(entry) if count_before else ""
        candidates.append(((suits, topic.kind in (None, "identifier"), name_before, -entry.span.start), entry))
    return max(candidates, key=itemgetter(0))[1]


def _folded(entry: Entry) -> str:
    return entry.name.casefold()


def _entry_like(string: str, model: Entry, name: str, kind: str, line_target: str) -> str:
    """Write an entry for `name` with the model's markup, links to files and kind field, but not its description."""
    opening, rest = string[model.extent.start : model.span.start], string[model.span.end : model.extent.end]
    closing = _CLOSING.match(rest)
    head = _OWN_ANCHOR.sub("", opening + name + (closing[0] if closing else ""))
    tail, *lines = rest[closing.end() if closing else 0 :].split("\n")

    def adapted(part: str) -> str:
        field = _KIND_FIELD.fullmatch(part)
        if field and vocabulary.kind(field[2]):
            return field[1] + (kind.title() if field[2].istitle() else kind) + field[3]
        if _LINK_FIELD.fullmatch(part):
            return re.sub(rf"(?<=\[)(`?)[\w.:]*\b{re.escape(model.name)}\1(?=\])", rf"\g<1>{name}\g<1>", part)
        return "" if any(map(str.isalnum, part)) else part

    cells = tail.split("|") if "|" in opening else None
    tail = "|".join(cell and (adapted(cell) or " ") for cell in cells) if cells else adapted(tail)
    lines = [adapted(line) for line in lines if not line or (adapted(line) and "```" not in line)]
    entry = _FRAGMENT.sub(lambda match: line_target if match["line"] else "", "\n".join([head + tail, *lines]))
    return _BLANK_LINES.sub("\n\n", entry)
