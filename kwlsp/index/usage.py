"""Counts how many files use each declaration, from the text of their imports and qualified names.

Resolving every name as go-to-definition does would take minutes on a large project. So a worker only notes what each
file writes, as pairs of a qualifier and a name, and `UsageCounts` matches the pairs with paths. A wrong match costs a
little rank, and nothing else.

A module is written as a path, such as `shop/cart`. A namespace is written as its parts, each after a `:`.
"""

import posixpath
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.source.language import Language
from kwlsp.source.modules import ModuleSystem

if TYPE_CHECKING:
    from kwlsp.source.source import Source

_SEPARATOR = lazy_regex(r"::|[.\\]")
_LONGEST_CHAIN = 8  # parts


def module_of(relative_path: str, language: Language | None) -> str:
    """Return the path that an import names a file by."""
    if language and language.folder_is_package:
        return posixpath.dirname(relative_path)
    if language and language.file_is_module:
        folder, name = posixpath.split(relative_path)
        stem = name.partition(".")[0]
        return folder if ModuleSystem.of(language).is_folder_module(stem) else posixpath.join(folder, stem)
    return relative_path


def references(source: "Source", words: str, relative_path: str) -> str:
    """Return a line `QUALIFIER<tab>NAME` for each name that a file takes from elsewhere. A module has no NAME.

    `words` is the source's text, which may be condensed.
    """
    folder, separator = posixpath.dirname(relative_path), source.language.separator
    pairs: set[tuple[str, str]] = set()
    bound: dict[str, str] = {}
    for statement in source.imports:
        module = _as_path(statement.module, folder, source.language)
        member = "" if statement.member == "*" else statement.member
        pairs.update([(module, ""), (module, statement.name if member == "default" else member)])
        if "." in statement.name:  # `import a.b` binds `a`.
            bound[statement.name.partition(".")[0]] = module.partition("/")[0]
        elif statement.name:
            bound[statement.name] = f"{module}/{member}" if member else module
    has_modules = source.language.file_is_module or source.language.folder_is_package
    for chain in _chains(words, separator):
        first, *rest = chain.split(separator)[:_LONGEST_CHAIN]
        if not has_modules:
            qualifier, joint = f":{first}", ":"
        elif first in bound or separator != ".":  # Before a `.`, any other name is a value.
            qualifier, joint = bound.get(first, first), "/"
        else:
            continue
        for name in filter(None, rest):
            pairs.add((qualifier, name))
            qualifier += joint + name
    return _as_lines(pairs)


def exports(source: "Source", relative_path: str) -> str | None:
    """Return a line `MODULE<tab>NAME` for each name that a package's own file passes on. Another file gives None."""
    language, (folder, name) = source.language, posixpath.split(relative_path)
    if not language.file_is_module or name.partition(".")[0] not in language.folder_files:
        return None
    return _as_lines(
        (_as_path(statement.module, folder, language), "*" if statement.member == "*" else statement.name)
        for statement in source.imports
        if statement.member in ("*", "default", statement.name)
    )


class UsageCounts:
    """The references and exports of all files."""

    def __init__(self, modules: Iterable[str], references: Iterable[str], exports: Iterable[tuple[str, str]]) -> None:
        """`exports` has each package with its lines."""
        find_module = cache(partial(_find_module, _by_ending(modules)))
        self.module_users = Counter[str]()
        self.name_users = defaultdict[str, Counter[str]](Counter)  # by name, and then by qualifier
        lines = Counter[str]()
        for text in references:
            lines.update(text.splitlines())
        for line, count in lines.items():
            written, _, name = line.partition("\t")
            qualifier = written if written.startswith(":") else find_module(written)
            if qualifier is not None and name:
                self.name_users[name][qualifier] += count
            elif qualifier is not None:
                self.module_users[qualifier] += count
        self._exporters = defaultdict[str, defaultdict[str, list[str]]](lambda: defaultdict(list))
        for package, text in exports:
            for line in text.splitlines():
                written, _, name = line.partition("\t")
                if (module := find_module(written)) is not None:
                    self._exporters[module][name].append(package)

    def exporters(self, module: str, name: str) -> list[str]:
        """Return the packages that pass on a module's name, directly or from another package."""
        if module not in self._exporters:
            return []
        found = [module]
        for exporter in found:  # The list grows while it is walked.
            if by_name := self._exporters.get(exporter):
                packages = by_name.get(name, []) + ([] if name.startswith("_") else by_name.get("*", []))
                found += (package for package in packages if package not in found)
        return found[1:]


def namespace_qualifiers(scope: str) -> Iterator[str]:
    """Yield each way to write a scope, whose parts are apart by tabs. Code inside a namespace leaves its start out."""
    while scope:
        yield ":" + scope.replace("\t", ":")
        scope = scope.partition("\t")[2]


def _find_module(by_ending: dict[str, str], written: str) -> str | None:
    """An import may start with what is no folder, such as a host or `crate`, and may end with a suffix."""
    while written:
        for ending in written, posixpath.splitext(written)[0]:
            if ending in by_ending:
                return by_ending[ending]
        written = written.partition("/")[2]
    return None


def _by_ending(modules: Iterable[str]) -> dict[str, str]:
    """An ending that several modules have stands for the one that is nearest to the root."""
    by_ending: dict[str, str] = {}
    for module in sorted(set(modules), key=lambda module: (module.count("/"), module)):
        for ending in {module, module.replace("/src", "")}:
            while ending:
                by_ending.setdefault(ending, module)
                ending = ending.partition("/")[2]
    return by_ending


def _as_path(module: str, folder: str, language: Language) -> str:
    if "/" in module or not (language.file_is_module or language.folder_is_package):
        return posixpath.normpath(posixpath.join(folder, module)) if module.startswith(".") else module
    dotted = module.lstrip(".")
    path = _SEPARATOR.sub("/", dotted)
    if dots := len(module) - len(dotted):
        return paths.join("/" + folder, "../" * (dots - 1) + path).lstrip("/")
    return path


def _chains(text: str, separator: str) -> list[str]:
    """Return the distinct names with a separator in them. This is ten times as fast as a regular expression."""
    words = set(text.encode("ascii", "replace").translate(_blanks(separator)).decode().split())
    return [word.strip(separator) for word in words if separator in word and not word.startswith(".")]


@cache
def _blanks(separator: str) -> bytes:
    """Return a table for `bytes.translate` that blanks whatever cannot be in a qualified name."""
    kept = (string.ascii_letters + string.digits + "_" + separator).encode()
    return bytes(byte if byte in kept else ord(" ") for byte in range(256))


def _as_lines(pairs: Iterable[tuple[str, str]]) -> str:
    text = "\n".join(sorted(f"{qualifier}\t{name}" for qualifier, name in pairs))
    return text.encode("utf-8", "replace").decode()  # A folder's name may not be UTF-8, which SQLite's text must be.
