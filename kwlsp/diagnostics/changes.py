"""Makes the changes of fixes in a text, whatever its line ends."""

import re

from kwlsp.base.text import Text, normalize
from kwlsp.book.mark import with_new_sums
from kwlsp.diagnostics.model import Change, Fix

_LINE_END = re.compile(r"\r\n?|\n")


def changes_in(original: str, fixes: list[Fix]) -> list[Change]:
    """The fixes' changes, in order, for a text with its own line ends. A fix counts each line end as one character."""
    normalized = Text(normalize(original))
    line_starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(original))]

    def in_original(offset: int) -> int:
        line = normalized.line_at(offset)
        return line_starts[line] + offset - normalized.line_span(line).start

    changes = sorted(change for fix in fixes for change in fix.changes)
    return [Change(in_original(start), in_original(end), text) for start, end, text in changes]


def applied(original: str, changes: list[Change]) -> str:
    pieces, done = list[str](), 0
    for change in changes:
        pieces += original[done : change.start], change.text
        done = change.end
    return "".join(pieces) + original[done:]


def with_mark_intact(old: str, new: str) -> str:
    """Give a generated page new checksums, so that a fix does not count as a person's edit. No offset moves."""
    lines = with_new_sums(normalize(old), normalize(new)).split("\n")
    return "".join(line + line_end for line, line_end in zip(lines, [*_LINE_END.findall(new), ""], strict=True))
