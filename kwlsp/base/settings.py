"""Loads the settings from their files and from the editor, and reports bad values."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.regexes import lazy_regex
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
_UNFINISHED_PATTERN = lazy_regex(r"!|(?:[^\\]|\\.)*\\")  # It is a lone `!`, or ends in a lone backslash.


class ExcludeList(NamedTuple):
    """One source's `exclude`. The lists are kept apart, so that a `!` in one cannot undo another."""

    patterns: tuple[str, ...]
    prefix: str = ""  # For a list above the root, this is the root's path from there, with a final `/`.


Exclude = tuple[ExcludeList, ...]


@dataclass(frozen=True)
class GenerateSettings:
    out: str = ""  # from the root
    source: bool | None = None  # None leaves it to the command: the editor refreshes a book as it was made.
    include: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    exclude: Exclude = ()
    severity: Mapping[str, str] = field(default_factory=SEVERITIES.copy)
    max_symbols: int = 200
    inlay_hints: bool = True
    semantic_tokens: bool = True
    source_files: bool = False
    source_navigation: bool = False
    workspace_diagnostics: bool = False
    generate: GenerateSettings = GenerateSettings()
    requested_codes: frozenset[str] = frozenset()  # These slow codes have a level that the user set.
    problems: tuple[str, ...] = ()  # A command that writes stops on these, as a misspelt `exclude` would not protect.
    unreadable: bool = False  # One of the problems is a settings file that could not be read at all.

    @property
    def book_severity(self) -> dict[str, str]:
        """The levels for the pages that are not open in an editor."""
        return {**self.severity, **{code: "off" for code in _ON_REQUEST if code not in self.requested_codes}}


def load(root: str, **editor: object) -> Settings:
    """Read the root's settings files, then each of `editor`. A bad value keeps the one before it."""
    settings, problems = Settings(), list[str]()
    for path in files(root):
        folder, name = paths.parent(path), paths.relative(path, root)
        try:
            table = _read_table(path)
        except (OSError, ValueError, RecursionError) as error:
            problems.append(f"{name} cannot be read: {error}")
            settings = replace(settings, unreadable=True)
            continue
        if folder.rstrip("/") == root.rstrip("/"):
            settings = _merge(settings, table, name, problems)
        else:
            prefix = paths.relative(root, folder) + "/"
            outer = (each._replace(prefix=prefix) for each in _merge(Settings(), table, name, problems).exclude)
            settings = replace(settings, exclude=(*settings.exclude, *outer))
    for source, values in editor.items():
        if isinstance(values, dict):
            values = values["kwlsp"] if isinstance(values.get("kwlsp"), dict) else values
            values = {key: value for key, value in values.items() if key not in _EDITOR_ONLY}
        settings = _merge(settings, values, source, problems)
    return replace(settings, problems=tuple(problems))


def files(root: str) -> list[str]:
    """Return where settings may be: in the root, and for `exclude` in each folder above it in its repository."""
    return [paths.join(folder, name) for folder in reversed(paths.up_to_repository(root)) for name in FILES]


def require_understood(settings: Settings) -> None:
    """A command calls this before it writes any file, and after it has shown the problems."""
    if settings.problems:
        raise UsageError("nothing was written, because a setting is not understood; correct it as said above")


def unknown(what: str, given: str, valid: Iterable[str]) -> str:
    """The message for a misspelt name, with the nearest valid one."""
    from difflib import get_close_matches

    nearest = get_close_matches(given.lower(), list(valid), 1, cutoff=0)[0]
    return f"unknown {what} {given!r}; did you mean {nearest!r}?"


def _read_table(path: str) -> object:
    name = paths.name(path)
    if not os.path.isfile(path):
        return None
    if not paths.within(paths.real(path), paths.real(paths.parent(path))):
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
            own_problems.append(unknown("setting", key, known if source.endswith(FILES) else _NAMES))
        elif value is not None:
            attribute = _kebab(key).replace("-", "_")
            try:
                validated = _validated(getattr(settings, attribute), value, own_problems)
                if attribute == "exclude":
                    validated = (*settings.exclude, ExcludeList(validated)) if validated else settings.exclude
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
                problems.append(_misplaced(key, "generate") or unknown("setting of generate:", key, _GENERATE_NAMES))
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
    if any(pattern.removeprefix("!").startswith("../") for pattern in patterns):
        raise ValueError("a list of gitignore patterns, which cannot start with ../")
    return tuple(map(anchored, patterns))


def anchored(pattern: str) -> str:
    """Return `./a` as `/a`. People write the first for the second, and to git it would match nothing."""
    return re.sub(r"^(!?)(?:\./)+", r"\1/", pattern)


def _misplaced(key: str, table: str) -> str | None:
    """In TOML, a line that is added at the end of the file falls into the last table."""
    if _kebab(key) in map(_kebab, _NAMES):
        return f"{key} is not a setting of {table}; move it above [{table}]"
    return None


def _severities(value: object, problems: list[str]) -> dict[str, str]:
    if value == []:
        return {}
    if not isinstance(value, dict):
        raise ValueError("a table from finding code to level")
    levels = {}
    for code, level in value.items():
        if code not in SEVERITIES:
            problems.append(_misplaced(code, "severity") or unknown("finding code", code, SEVERITIES))
        elif level not in LEVELS:
            problems.append(unknown(f"level for {code}:", str(level), LEVELS))
        else:
            levels[code] = level
    return levels


def _kebab(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()
