"""Which of several alternative declarations an ordinary build uses. That one is offered first."""

import re
from collections.abc import Callable

from kwlsp.base.regexes import lazy_regex
from kwlsp.source.language import Language

DEFAULT_PLATFORM = "linux"

_PLATFORMS = {
    "linux": "linux",
    **dict.fromkeys(("win", "win32", "windows"), "windows"),
    **dict.fromkeys(("darwin", "mac", "macos", "osx", "apple", "ios"), "darwin"),
    **dict.fromkeys(("bsd", "freebsd", "netbsd", "openbsd", "dragonfly"), "bsd"),
    **dict.fromkeys(("sunos", "solaris", "illumos"), "solaris"),
    **{name: name for name in ("aix", "android", "cygwin", "haiku", "os390", "plan9", "wasi", "wasm", "zos")},
}
_REDUCTIONS = [
    (lazy_regex(pattern), value)
    for pattern, value in (
        (r"!0|\(1\)", "1"),
        (r"!1|\(0\)", "0"),
        (r"(?<!!)1&&1", "1"),
        (r"(?<!!)[01]&&[01]", "0"),
        (r"(?<![!&])0\|\|0(?!&)", "0"),
        (r"(?<![!&])[01]\|\|[01](?!&)", "1"),
    )
]
_MAX_CONDITION = 2_000  # characters


class ConditionReader:
    """Reads one file. By default all of it is always used."""

    def __init__(self, path: str, string: str, language: Language) -> None:
        """`path` is relative to the workspace, whose own name says nothing about a platform."""
        self.path = path
        self.string = string
        self.language = language

    @staticmethod
    def platform(relative_path: str) -> str:
        """The platform that a file is written for, as far as its path says."""
        return platform_of(relative_path) or DEFAULT_PLATFORM

    def is_active(self, head_start: int, platform: str) -> bool:
        """Whether the declaration that starts there counts on a platform, when no option is set."""
        return True


def platform_of(relative_path: str) -> str | None:
    """The platform that a file's name or one of its folders names."""
    words = re.split(r"[/_.-]", relative_path.lower())
    return next((_PLATFORMS[word] for word in reversed(words) if word in _PLATFORMS), None)


def holds(condition: str, is_set: Callable[[str], bool]) -> bool:
    """Evaluate words that are joined by `!`, `&&`, `||` and parentheses. Anything else counts as true."""
    # Each word becomes a digit, and the text is then rewritten until one digit is left.
    text = re.sub(r"[\w.]+", lambda word: "1" if is_set(word[0]) else "0", condition[:_MAX_CONDITION])
    text = "".join(text.split())
    while len(text) > 1:
        reduced = (pattern.sub(value, text) for pattern, value in _REDUCTIONS)
        shorter = next((each for each in reduced if each != text), None)
        if shorter is None:
            return True
        text = shorter
    return text != "0"
