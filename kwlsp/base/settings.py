"""The settings: their defaults, their sources, and what is said about a bad value."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import decode, normalize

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
}
LEVELS = ("error", "warning", "information", "hint", "off")
FILES = ("pyproject.toml", "kwlsp.toml")

_NAMES = ("exclude", "severity", "maxSymbols", "inlayHints", "sourceFiles", "workspaceDiagnostics")
_EDITOR_ONLY = ("path", "trace")  # the editor's `kwlsp` section also configures the client
_LARGEST_FILE = 1 << 20


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = ()
    severity: Mapping[str, str] = field(default_factory=SEVERITIES.copy)
    max_symbols: int = 200
    inlay_hints: bool = True
    source_files: bool = False
    workspace_diagnostics: bool = False


class Loaded(NamedTuple):
    settings: Settings
    problems: list[str]
    unreadable: bool  # a whole settings file was left out


def load(root: str, **editor: object) -> Loaded:
    """Read the root's settings files, then each of `editor`. A bad value keeps the one before it."""
    settings, problems, unreadable = Settings(), list[str](), False
    for name in FILES:
        try:
            table = _table(root, name)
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


def _table(root: str, name: str) -> object:
    path = paths.join(root, name)
    if not os.path.isfile(path):
        return None
    if not paths.within(paths.real(path), paths.real(root)):
        raise ValueError("it is a symbolic link that leaves the workspace")
    with open(path, "rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    decoded = decode(data)
    if decoded is None or len(data) > _LARGEST_FILE:
        raise ValueError("it is binary or over 1 MB")
    if name == "pyproject.toml" and "kwlsp" not in decoded.string:
        return None  # its faults are not ours to report
    import tomllib

    table = tomllib.loads(normalize(decoded.string))
    tool = table.get("tool")
    if isinstance(tool, dict) and "kwlsp" in tool:
        return tool["kwlsp"]
    return None if name == "pyproject.toml" else table


def _merge(settings: Settings, values: object, source: str, problems: list[str]) -> Settings:
    if not isinstance(values, dict):
        if values:
            problems.append(f"{source}: expected a table of settings, not {values!r}")
        return settings
    found: list[str] = []
    known = {_kebab(name): name for name in _NAMES}
    for key, value in values.items():
        if _kebab(key) not in known:
            found.append(unknown("setting", key, known if source in FILES else _NAMES))
        elif value is not None:
            attribute = _kebab(key).replace("-", "_")
            try:
                settings = replace(settings, **{attribute: _checked(getattr(settings, attribute), value, found)})
            except ValueError as error:
                found.append(f"{key} must be {error}, not {value!r}")
    problems += (f"{source}: {problem}" for problem in found)
    return settings


def _checked(current: object, value: object, problems: list[str]) -> Any:
    if isinstance(current, bool):
        if not isinstance(value, bool):
            raise ValueError("true or false")
    elif isinstance(current, int):
        if type(value) is not int or value < 1:
            raise ValueError("a whole number above 0")
    elif isinstance(current, Mapping):
        return {**current, **_severities(value, problems)}
    else:
        return _patterns(value)
    return value


def _patterns(value: object) -> tuple[str, ...]:
    patterns = [value] if isinstance(value, str) else value
    if value == {}:  # Lua has one spelling for an empty list and an empty table
        return ()
    if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
        raise ValueError("a list of gitignore patterns")
    if patterns:
        from pathspec import GitIgnoreSpec

        try:
            GitIgnoreSpec.from_lines(patterns)
        except (ValueError, re.error) as error:
            raise ValueError("a list of valid gitignore patterns") from error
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
