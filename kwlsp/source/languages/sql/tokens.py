"""Splits SQL into tokens, in a way that suits all the common dialects."""

import re
from typing import NamedTuple

from kwlsp.base.text import Span

JINJA_COMMENT = r"\{#(?s:.*?)(?:#\}|\Z)"
JINJA_CODE = r"\{\{(?s:.*?)(?:\}\}|\Z)|\{%(?s:.*?)(?:%\}|\Z)"
COMMENT = r"--.*|#(?=[#\s]).*|/\*(?s:.*?)(?:\*/|\Z)"
# Only some dialects escape with a backslash. Before a quote, it is taken for an escape unless the value ends there.
STRING = r"'(?:[^'\\]++|''|\\\\|\\'(?![ \t]*+[,;)|\n])|\\)*+'?"

# Most of a dump is rows of data, which are skipped in one step.
_ROW = rf"\((?:{STRING}|[^'()]++|\((?:{STRING}|[^'()]++)*+\))*+\)"
_INSERTED_ROWS = rf"\b(?i:insert\s++into\s[^;']{{1,2000}}?\bvalues)(?:[\s,]*+{_ROW})++"
_TOKEN = re.compile(
    rf"{COMMENT}|{_INSERTED_ROWS}|(?P<value>{STRING}|\$(?P<tag>[A-Za-z_]*+)\$(?s:.*?)\$(?P=tag)\$|\d[\w.]*+)"
    r'|(?P<quoted>"[^"\n]++"|`[^`\n]++`|(?<![\w)\]])\[[^\W\d][^\[\]\n,]*+\])'
    r"|(?P<word>[#@]*+[^\W\d][\w$]*+)|(?P<mark>\S)"
)


class SqlToken(NamedTuple):
    type: str  # `word`, `quoted`, `value` or `mark`
    text: str  # in upper case
    span: Span

    @property
    def is_name(self) -> bool:
        return self.type in ("word", "quoted")

    @property
    def name(self) -> Span:
        """The name without its quotes."""
        return Span(self.span.start + 1, self.span.end - 1) if self.type == "quoted" else self.span


def tokenize(string: str) -> list[SqlToken]:
    """Leave out comments, inserted rows and Jinja's statements. One of Jinja's expressions becomes the mark `?`."""
    matches = _TOKEN.finditer(re.sub(f"{JINJA_COMMENT}|{JINJA_CODE}", _stand_in, string))
    return [SqlToken(match.lastgroup, match[0].upper(), Span(*match.span())) for match in matches if match.lastgroup]


def _stand_in(jinja: re.Match[str]) -> str:
    return ("?" if jinja[0].startswith("{{") else "").ljust(len(jinja[0]))
