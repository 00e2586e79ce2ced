"""The path patterns that manifests use: `*`, `?` and `[a-z]` within a name, `**` for any folders, and `{a,b}`."""

import re
from fnmatch import fnmatchcase

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_EXPANSIONS = 64


def glob_matches(pattern: str, relative_path: str) -> bool:
    names = relative_path.split("/")
    return any(_matches(each.split("/"), names) for each in _expanded(pattern))


def _expanded(pattern: str) -> list[str]:
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) < _MAX_EXPANSIONS:
        text = waiting.pop()
        if braces := _BRACES.search(text):
            waiting += (text[: braces.start()] + each + text[braces.end() :] for each in braces[1].split(","))
        else:
            done.append(text)
    return done


def _matches(parts: list[str], names: list[str]) -> bool:
    counts = {0}  # how many of the names the parts so far can stand for
    for part in parts:
        if part == "**" and counts:
            counts = set(range(min(counts), len(names) + 1))
        elif part not in ("", "."):
            counts = {count + 1 for count in counts if count < len(names) and fnmatchcase(names[count], part)}
    return len(names) in counts
