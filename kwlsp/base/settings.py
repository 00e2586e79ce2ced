"""Loads the settings from their files and from the editor, and reports bad values."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import decode, normalize

# Each finding code, with its default level. Its rule is the module of the same name in `diagnostics/rules/`.
SEVERITIES = {
    "broken-link": "warning",
    "broken-anchor": "warning",
    "case-mismatch": "warning",
    "broken-fence": "warning",
    "subject-mismatch": "warning",
    "missing-section": "warning",
    "stale-keyword": "information",
    "duplicate-keyword": "information",
    "mojibake": "information",
    "unreadable-file": "warning",
    "outdated-page": "information",
    "undocumented-file": "information",
    "missing-keyword": "hint",
    "conflict-marker": "warning",
}
LEVELS = ("error", "warning", "information", "hint", "off")
FILES = ("pyproject.toml", "kwlsp.toml")

_ON_REQUEST = ("missing-keyword",)  # A whole book is checked for these only if they have a level set, as they are slow.
_NAMES = (
    "exclude",
    "severity",
    "maxSymbols",
    "inlayHints",
    "semanticTokens",
    "sourceFiles",
    "sourceNavigation",
    "workspaceDiagnostics",
    "generate",
)
_GENERATE_NAMES = ("out", "source", "include")
_EDITOR_ONLY = ("path", "trace")  # The editor's `kwlsp` section also holds these settings of the client.
_LARGEST_FILE = 1 << 20
_UNFINISHED_PATTERN = re.compile(r"!|(?:[^\\]|\\.)*\\")  # It is a lone `!`, or ends in a lone backslash.


@dataclass(frozen=True)
class GenerateSettings:
    out: str = ""  # from the root
    source: bool | None = None  # None leaves it to the command: the editor refreshes a book as it was made.
    include: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = ()
    severity: Mapping[str, str] = field(default_factory=SEVERITIES.copy)
    max_symbols: int = 200
    inlay_hints: bool = True
    semantic_tokens: bool = True
    source_files: bool = False
    source_navigation: bool = False
    workspace_diagnostics: bool = False
    generate: GenerateSettings = GenerateSettings()
    requested_codes: frozenset[str] = frozenset()  # The user has set a level for these of the slow codes.

    @property
    def book_severity(self) -> dict[str, str]:
        """The levels for the pages that are not open in an editor."""
        return {**self.severity, **{code: "off" for code in _ON_REQUEST if code not in self.requested_codes}}


class Loaded(NamedTuple):
    settings: Settings
    problems: list[str]
    unreadable: bool  # A settings file could not be read at all.


def load(root: str, **editor: object) -> Loaded:
    """Read the root's settings files, then each of `editor`. A bad value keeps the one before it."""
    settings, problems, unreadable = Settings(), list[str](), False
    for name in FILES:
        try:
            table = _read_table(root, name)
        except (OSError, ValueError, RecursionError) as error:
            problems.append(f"{name} cannot be read: {error}")
            unreadable = True
        else:
            settings = _merge(settings, table, name, problems)
    for source, values in editor.items():
        if isinstance(values, dict):
            values = values["kwlsp"] if isinstance(values.get("kwlsp"), dict) else values
            values = {key: value for key, value in values.items() if key not in _EDITOR_ONLY}
        settings = _merge(settings, values, source, problems)
    return Loaded(settings, problems, unreadable)


def unknown(what: str, given: str, valid: Iterable[str]) -> str:
    """The message for a misspelt name, with the nearest valid one."""
    from difflib import get_close_matches

    nearest = get_close_matches(given.lower(), list(valid), 1, cutoff=0)[0]
    return f"unknown {what} {given!r}; did you mean {nearest!r}?"


def _read_table(root: str, name: str) -> object:
    path = paths.join(root, name)
    if not os.path.isfile(path):
        return None
    if not paths.within(paths.real(path), paths.real(root)):
        raise ValueError("it is a symbolic link that leaves the workspace")
    with open(path, "rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise ValueError("it is over 1 MB")
    # A pyproject.toml that never names kwlsp is not ours to judge. UTF-16 and UTF-32 pad the letters with NULs.
    if name == "pyproject.toml" and b"kwlsp" not in data.replace(b"\0", b""):
        return None
    decoded = decode(data)
    if decoded is None:
        raise ValueError("it is binary, or UTF-16 without a byte order mark; save it as UTF-8")
    import tomllib

    table = tomllib.loads(normalize(decoded.string))
    tool = table.get("tool")
    if isinstance(tool, dict) and "kwlsp" in tool:
        return tool["kwlsp"]
    return None if name == "pyproject.toml" else table


def _merge(settings: Settings, values: object, source: str, problems: list[str]) -> Settings:
    """Lay the values from one source over `settings`, and add a message to `problems` for each bad one."""
    if not isinstance(values, dict):
        if values:
            problems.append(f"{source}: expected a table of settings, not {values!r}")
        return settings
    own_problems: list[str] = []
    known = {_kebab(name): name for name in _NAMES}
    for key, value in values.items():
        if _kebab(key) not in known:
            own_problems.append(unknown("setting", key, known if source in FILES else _NAMES))
        elif value is not None:
            attribute = _kebab(key).replace("-", "_")
            try:
                validated = _validated(getattr(settings, attribute), value, own_problems)
                settings = replace(settings, **{attribute: validated})
            except ValueError as error:
                own_problems.append(f"{key} must be {error}, not {value!r}")
    if isinstance(levels := values.get("severity"), dict):
        valid = {code for code, level in levels.items() if code in _ON_REQUEST and level in LEVELS}
        settings = replace(settings, requested_codes=settings.requested_codes | valid)
    problems += (f"{source}: {problem}" for problem in own_problems)
    return settings


def _validated(current: object, value: object, problems: list[str]) -> Any:
    """The new value of a setting, which has the type of its `current` one. A ValueError says what it must be."""
    if isinstance(current, bool):
        if not isinstance(value, bool):
            raise ValueError("true or false")
    elif isinstance(current, int):
        if type(value) is not int or value < 1:
            raise ValueError("a whole number above 0")
    elif isinstance(current, str):
        if not isinstance(value, str) or "\0" in value:
            raise ValueError("a path")
    elif isinstance(current, Mapping):
        return {**current, **_severities(value, problems)}
    elif isinstance(current, GenerateSettings):
        return _generate_settings(current, value, problems)
    else:
        return _patterns(value)
    return value


def _generate_settings(current: GenerateSettings, table: object, problems: list[str]) -> GenerateSettings:
    if table == []:
        return current
    if not isinstance(table, dict):
        raise ValueError("a table")
    for key, value in table.items():
        try:
            if key not in _GENERATE_NAMES:
                problems.append(unknown("setting of generate:", key, _GENERATE_NAMES))
            elif value is not None:
                example = True if key == "source" else getattr(current, key)
                current = replace(current, **{key: _validated(example, value, problems)})
        except ValueError as error:
            problems.append(f"generate.{key} must be {error}, not {value!r}")
    return current


def _patterns(value: object) -> tuple[str, ...]:
    patterns = [value] if isinstance(value, str) else value
    if value == {}:  # Neovim's Lua writes an empty list and an empty table alike.
        return ()
    if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
        raise ValueError("a list of gitignore patterns")
    if any(_UNFINISHED_PATTERN.fullmatch(pattern) for pattern in patterns):
        raise ValueError("a list of valid gitignore patterns")
    return tuple(patterns)


def _severities(value: object, problems: list[str]) -> dict[str, str]:
    if value == []:
        return {}
    if not isinstance(value, dict):
        raise ValueError("a table from finding code to level")
    levels = {}
    for code, level in value.items():
        if code not in SEVERITIES:
            problems.append(unknown("finding code", code, SEVERITIES))
        elif level not in LEVELS:
            problems.append(unknown(f"level for {code}:", str(level), LEVELS))
        else:
            levels[code] = level
    return levels


def _kebab(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()
