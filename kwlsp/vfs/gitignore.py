"""Matches paths against gitignore patterns, by git's own rules.

The library pathspec (1.1) cannot replace this: it differs from git on `docs/**/`, and backtracks on many wildcards.
"""

import re
from collections.abc import Iterable

from kwlsp.base.regexes import lazy_regex

_TOKEN = lazy_regex(r"\*+|\[[!^]?+(?:\[:[^\]]*:\]|\\.|[^\\])(?:\[:[^\]]*:\]|\\.|[^\\\]])*+\]|\\.|.", re.DOTALL)
_BRACKET_ITEM = lazy_regex(r"\[:([^\]]*):\]|(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_UNTIL_TRAILING_SPACES = lazy_regex(r"(?: *+(?:\\.|[^ ]))*+", re.DOTALL)
_CHARACTER_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NOTHING = "(?!)"  # Git lets a malformed pattern match nothing.
_ANY_FOLDERS = "(?:[^/]++/)*?"


class GitIgnore:
    """The patterns of one ignore file."""

    def __init__(self, lines: Iterable[str]) -> None:
        patterns = [_without_trailing_spaces(_as_bytes(line)) for line in lines if not line.startswith("#")]
        patterns.reverse()  # The last pattern that matches decides.
        self._negated = [pattern.startswith("!") for pattern in patterns]
        groups = [f"({_regex(pattern.removeprefix('!'))})" for pattern in patterns]
        self._regex = re.compile("|".join(groups) or _NOTHING, re.DOTALL)

    def ignores(self, relative: str) -> bool | None:
        """Return what the patterns say of this path, or None if none matches. A folder's path ends with `/`.

        The folders above the path are the caller's to test: git ignores all that is in an ignored folder.
        """
        match = self._regex.fullmatch(_as_bytes(relative))
        return not self._negated[match.lastindex - 1] if match and match.lastindex else None


def _as_bytes(text: str) -> str:
    """Return one character for each byte, since git's `?` and brackets match a byte."""
    return text.encode("utf-8", "surrogatepass").decode("latin-1")


def _without_trailing_spaces(line: str) -> str:
    kept = _UNTIL_TRAILING_SPACES.match(line)
    return kept[0] if kept else line


def _regex(pattern: str) -> str:
    end = "/" if pattern.endswith("/") else "/?"
    pattern = pattern.removesuffix("/")
    # A pattern without a slash matches a name at any depth.
    pattern = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
    segments: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token in ("/", "\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    *folders, name = segments
    runs = [""]  # Each run of folders after the first follows a `**`.
    for folder in folders:
        if _is_globstar(folder):
            runs.append("")
        else:
            runs[-1] += _segment(folder) + "/"
    if _is_globstar(name):
        runs.append("")
    runs[-1] += _segment(name) + end
    return _joined(runs, _ANY_FOLDERS)


def _is_globstar(tokens: list[str]) -> bool:
    return len(tokens) == 1 and tokens[0].startswith("**")


def _segment(tokens: list[str]) -> str:
    if not tokens:
        return _NOTHING
    runs = [""]  # Each run of characters after the first follows a `*`.
    for token in tokens:
        if token.startswith("*"):
            runs.append("")
        else:
            runs[-1] += _character(token)
    return "(?=[^/])" + _joined(runs, "[^/]*?")


def _joined(runs: list[str], wildcard: str) -> str:
    """Join with a lazy wildcard. An inner run keeps its first match, so many wildcards take no exponential time."""
    if len(runs) == 1:
        return runs[0]
    first, *inner, last = runs
    return first + "".join(f"(?>{wildcard}{run})" for run in inner) + wildcard + last


def _character(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token in ("[", "\\"):
        return _NOTHING
    return _bracket(token[1:-1]) if token.startswith("[") else re.escape(token[-1])


def _bracket(body: str) -> str:
    negated = body.startswith(("!", "^"))
    members = ""
    for item in _BRACKET_ITEM.finditer(body[1:] if negated else body):
        class_name, low, high = item.groups()
        if class_name is None:
            members += re.escape(low[-1])
            if high and low[-1] < high[-1]:
                members += "-" + re.escape(high[-1])
        elif class_name in _CHARACTER_CLASSES:
            members += _CHARACTER_CLASSES[class_name]
        else:
            return _NOTHING
    return f"(?!/)[{'^' if negated else ''}{members}]"
