"""Splits a SQL script into tokens, in a way that suits all the common dialects and their command-line clients."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.languages.sql.jinja import without_jinja

_STANDARD_STRING = r"'(?:[^']++|'')*+'"
_BACKSLASH_STRING = r"'(?:[^'\\]++|''|\\(?s:.))*+'"
_STANDARD = re.compile(_STANDARD_STRING)
_ESCAPED = re.compile(_BACKSLASH_STRING)
# Each matches the rest of a line whose strings all end on it, by one of the two rules.
_WHOLE_LINES = [
    re.compile(rf"""(?:{string}(?!\w)|--.*+|"[^"]*+"|[^'])*+""") for string in (_STANDARD_STRING, _BACKSLASH_STRING)
]

# Most of a dump is rows of data, which are skipped in one step as far as both rules agree on their strings.
_PLAIN_STRING = r"'(?:[^'\\\n]++|''|\\[^'])*+'"
_ROW = rf"\((?:{_PLAIN_STRING}|[^'();]++|\((?:{_PLAIN_STRING}|[^'();]++)*+\))*+\)"
_INSERTED_ROWS = rf"(?i:insert\s++into\s[^;']{{1,2000}}?\bvalues)(?:[\s,]*+{_ROW})++"
# The lines after psql's `COPY ... FROM stdin` are data, up to `\.`.
_COPIED_ROWS = r"(?i:\\?copy\s++(?:\"[^\"\n]*+\"|[^\s;(])++\s*+(?:\([^();]*+\)\s*+)?from\s++stdin\b).*+"
_COPIED_ROWS += r"(?:\n(?!\\\.|(?i:\\?copy\s.*\bstdin)).*+)*+\n\\\."

_TOKEN = re.compile(
    r"(?P<comment>--.*|#(?=[#\s]).*|/\*(?s:.*?)(?:\*/|\Z))"
    rf"|(?P<data>{_INSERTED_ROWS}|{_COPIED_ROWS})"
    # The commands of psql, SQL*Plus and mysql end with their line, and so does the statement before them.
    r"|(?P<command>\\[A-Za-z!].*|^[ \t]*+/[ \t]*+$|^(?i:prompt|rem|remark)[ \t].*"
    r"|^[ \t]*+(?i:delimiter)[ \t]++(?P<delimiter>[^\s\w']\S*+)[ \t]*+$)"
    rf"|(?P<string>[Ee]{_BACKSLASH_STRING})|(?P<value>\d[\w.]*+)"
    r"""|(?P<opening>'|"{3}|\$(?:[A-Za-z_]\w*+)?\$|[Nn]?[Qq]'[^\w\s'])"""
    r'|(?P<quoted>"[^"\n]++"|`[^`\n]++`|(?<![\w)\]])\[[^\W\d][^\[\]\n,]*+\])'
    r"|(?P<word>[#@]*+[^\W\d](?:\w++|\$(?!\$))*+)|(?P<mark>\S)",
    re.MULTILINE,
)
_CLOSING_BRACKETS = str.maketrans("[{(<", "]})>")
_WORD_BEFORE_QUOTE = re.compile(r"(?<=\w\w)'|(?<=[^\WBNRUXbnrux])'")  # One letter may be a prefix, as in `N'text'`.


class SqlToken(NamedTuple):
    type: str  # `word`, `quoted`, `value`, `string`, `comment` or `mark`
    text: str  # in upper case
    span: Span

    @property
    def is_name(self) -> bool:
        return self.type in ("word", "quoted")

    @property
    def name(self) -> Span:
        """The name without its quotes."""
        return Span(self.span.start + 1, self.span.end - 1) if self.type == "quoted" else self.span


def tokenize(string: str) -> Iterator[SqlToken]:
    """Whatever ends a statement is the mark `;`. Rows of data count as a string."""
    code = without_jinja(string)
    strings = _Strings(code)
    delimiter, at = ";", 0
    while match := _TOKEN.search(code, at):
        kind, start, at = match.lastgroup or "", match.start(), match.end()
        if kind == "command" or code.startswith(delimiter, start):
            if kind != "command":
                at = start + len(delimiter)
            delimiter = match["delimiter"] or delimiter
            yield SqlToken("mark", ";", Span(start, at))
        elif kind == "opening":
            end = strings.end(start, match[0])
            at = end or at
            yield SqlToken("string" if end else "mark", "", Span(start, at))
        elif kind in ("data", "string", "comment"):
            yield SqlToken("comment" if kind == "comment" else "string", "", Span(start, at))
        else:
            yield SqlToken(kind, match[0].upper(), Span(start, at))


class _Strings:
    """Finds where strings end. Only some dialects escape with a backslash, and the lines that have `\\'` show which."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._has_escapes = False
        self._known_until = 0  # the end of the line that was last looked at
        self._unclosed: set[str] = set()

    def end(self, start: int, opening: str) -> int | None:
        """It is None for an opening that starts no string, such as the apostrophe in a word."""
        if opening != "'":
            # Oracle's `q'[` ends with `]'`. The other openings are their own ends.
            closing = opening[-1].translate(_CLOSING_BRACKETS) + "'" if "'" in opening else opening
            at = -1 if closing in self._unclosed else self._code.find(closing, start + len(opening))
            if at < 0:
                self._unclosed.add(closing)
            return at + len(closing) if at >= 0 else None
        string = _STANDARD.match(self._code, start)
        if string is None or "\\'" in string[0]:
            self._choose_rule(start)
            if self._has_escapes and "'" not in self._unclosed:
                escaped = _ESCAPED.match(self._code, start)
                string = escaped or string
                if escaped is None:
                    self._unclosed.add("'")
        if string is None:
            return None
        ends_in_word = self._code[string.end() : string.end() + 1].isalnum()
        is_apostrophe = "\n" in string[0] and (ends_in_word or _WORD_BEFORE_QUOTE.match(self._code, start))
        return None if is_apostrophe else string.end()

    def _choose_rule(self, start: int) -> None:
        if start < self._known_until:
            return
        end = self._code.find("\n", start)
        self._known_until = len(self._code) if end < 0 else end
        standard, escaped = (bool(line.fullmatch(self._code, start, self._known_until)) for line in _WHOLE_LINES)
        if standard != escaped:
            self._has_escapes = escaped
        elif not standard:  # The string goes on to another line.
            self._has_escapes = True
