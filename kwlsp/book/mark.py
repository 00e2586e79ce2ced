"""Writes and reads the line that ends each page that kwlsp generates. `contributing/mark.md` describes its format.

Every release must read all earlier versions of it.
"""

import re
import zlib
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex

# This line never changes, so that git does not take a change to a page's last line for a neighbour of its mark.
_NOTICE = "<!-- This page is generated. To change it, change the sources and run `kwlsp generate`. -->"
_START = "\n<!-- kwlsp "
_MARK = lazy_regex(
    r"\n<!-- kwlsp (?P<version>[12]) page=(?P<page>\S+) root=(?P<root>\S+) source=(?P<source>yes|no)"
    r"(?: subject=(?P<subject>[0-9a-f]{16}))?(?: left=(?P<left>\S+))?(?P<sum> sum=[0-9a-f]{16}) -->"
)
_LINE_SUM = lazy_regex(r"(.*) <!-- [0-9a-f]{6} -->")
_SUM_BELOW = lazy_regex(r"^(.*)\n%% [0-9a-f]{6}$", re.MULTILINE)
# The page's checksum skips blank lines and these headings, since they come and go with the lines under them.
_UNSUMMED = frozenset(
    ["", *(f"## {title}" for title in [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "Other", "Files", "Subfolders", "Imported By"])]
)


class Mark(NamedTuple):
    page: str  # from the book's folder
    root: str  # the sources, from the book's folder
    source: bool  # whether the book's docs pages embed a copy
    subject: str = ""  # the `text_sum` of what a file's page was made of; version 1 has none
    left: tuple[str, ...] = ()  # the files that a replaced book left, from the book's folder

    def book_folder(self, path: str) -> str | None:
        """Return the book of the page at `path`. A page that has been moved within it since has none."""
        if not paths.composed(path).endswith(paths.composed(f"/{self.page}")):
            return None
        return path.rsplit("/", self.page.count("/") + 1)[0]


def marked(text: str, mark: Mark) -> str:
    fields = f"page={_quoted(mark.page)} root={_quoted(mark.root)} source={'yes' if mark.source else 'no'}"
    if mark.subject:
        fields += f" subject={mark.subject}"
    if mark.left:
        fields += f" left={','.join(map(_quoted, mark.left))}"
    summed = f"{text}\n\n{_NOTICE}\n<!-- kwlsp 2 {fields}"
    return f"{summed}{_sum_field('2', summed)} -->\n"


def with_own_sum(line: str) -> str:
    """Give a line a checksum of its own, which takes it out of the page's.

    This is for the lines that different source files contribute to one page: two branches can then each change some,
    and merge without a conflict in the mark.
    """
    return f"{line} <!-- {_line_sum(line)} -->"


def with_sum_below(line: str) -> str:
    """Like `with_own_sum`, for a line of a Mermaid diagram, where a comment needs a line of its own."""
    return f"{line}\n%% {_line_sum(line)}"


def read_mark(text: str) -> Mark | None:
    match = _find(text)
    if not match:
        return None
    left = tuple(map(unquote, match["left"].split(","))) if match["left"] else ()
    return Mark(unquote(match["page"]), unquote(match["root"]), match["source"] == "yes", match["subject"] or "", left)


def is_intact(text: str) -> bool:
    """Whether kwlsp wrote all that the page says."""
    match = _find(text)
    if not match or text[match.end() :].strip():
        return False
    return match["sum"] == _sum_field(match["version"], text[: match.start("sum")])


def with_new_sums(before: str, after: str) -> str:
    """Return `after`, which is kwlsp's own edit of `before`, so that it is intact if `before` was."""
    if not is_intact(before):
        return after
    old_lines, lines = set(before.split("\n")), []
    for line in after.split("\n"):
        changed = None if line in old_lines else _LINE_SUM.fullmatch(line)
        lines.append(with_own_sum(changed[1]) if changed else line)
    after = "\n".join(lines)
    match = _find(after)
    if not match:
        return after
    summed = after[: match.start("sum")]
    return summed + _sum_field(match["version"], summed) + after[match.end("sum") :]


def text_sum(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _find(text: str) -> re.Match[str] | None:
    start = text.rfind(_START, 0, text.rfind("!") + len(_START))  # One character is found much faster than many.
    return _MARK.match(text, start) if start >= 0 else None


def _sum_field(version: str, summed: str) -> str:
    if version != "1":
        if "\n%% " in summed:
            summed = _SUM_BELOW.sub(lambda match: "" if with_sum_below(match[1]) == match[0] else match[0], summed)
        summed = "\n".join([line for line in summed.split("\n") if line not in _UNSUMMED and not _has_own_sum(line)])
    return f" sum={text_sum(summed)}"


def _line_sum(line: str) -> str:
    return f"{zlib.crc32(line.encode()) >> 8:06x}"


def _has_own_sum(line: str) -> bool:
    match = _LINE_SUM.fullmatch(line) if line.endswith(" -->") else None
    return match is not None and with_own_sum(match[1]) == line


def _quoted(path: str) -> str:
    return quote(path, errors="surrogateescape")
