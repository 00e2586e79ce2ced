"""Reads `tsconfig.json` and `jsconfig.json`, and finds the project that a file belongs to, as tsserver does."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.source.globs import glob_matches
from kwlsp.source.languages.javascript.modules import is_relative
from kwlsp.source.languages.javascript.packages import Packages, split_specifier
from kwlsp.source.project import listed, strings, table

CONFIG_NAMES = "tsconfig.json", "jsconfig.json"

_FILE_LISTS = "files", "include", "exclude"
_PATH_SETTINGS = {*_FILE_LISTS, "baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir"}
_CONFIG_DIR = "${configDir}"
_MAX_CONFIGS = 200  # that one config extends or refers to


class Config(NamedTuple):
    """A config with all that it extends."""

    folder: str
    settings: dict[str, Any]  # the compiler options and the lists of files. Their paths are absolute.
    paths_folder: str = ""  # of the config that states `paths`

    def values(self, name: str) -> list[str]:
        return strings(self.settings, name)

    def alias_path(self, written: str) -> str:
        """Where a value of `paths` points."""
        return _absolute(written, next(iter(self.values("baseUrl")), self.paths_folder), self.folder)

    @property
    def resolution(self) -> str:
        """`moduleResolution`, else what `module` implies. It is empty if neither says."""
        stated, module = ("".join(self.values(name)).lower() for name in ("moduleResolution", "module"))
        return stated or ("node16" if module.startswith("node") else "bundler" if module == "preserve" else "")

    def has(self, file: str) -> bool:
        if file in self.values("files"):
            return True
        states_files = any(self.settings.get(name) is not None for name in ("files", "include"))
        included = self.values("include") if states_files else [self.folder]
        excluded = self.values("exclude")
        # A pattern whose last name has no wildcard and no extension is a folder.
        included = [each if re.search(r"[.*?]", paths.name(each)) else f"{each}/**" for each in included]
        return _any_matches(included, file) and not _any_matches([f"{each}/**" for each in excluded], file)


class Configs:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._model = packages.model
        self._files = packages.model.files

    def of_file(self, file: str) -> list[Config]:
        """The project that lists the file. If none does, some project may still import it: the nearest are given."""

        def find() -> list[Config]:
            around = [
                list(map(self.read, self._with_references(path, set())))
                for path in self._model.nearest(file, *CONFIG_NAMES)
            ]
            owner = next((config for configs in around for config in configs if config.has(file)), None)
            if owner or not around:
                return [owner or Config(paths.parent(file), {})]
            *referenced, nearest = around[0]
            return [nearest, *referenced]

        return self._files.remember(("tsconfig of", file), find)

    def read(self, path: str) -> Config:
        return self._files.remember(("tsconfig", path), partial(self._read, path))

    def _with_references(self, path: str, seen: set[str]) -> Iterator[str]:
        """The referenced projects come first, since a file that one of them lists is built there."""
        seen.add(path)
        for reference in listed(self._packages.json(path), "references"):
            for written in strings(reference, "path"):
                other = paths.join(paths.parent(path), written.replace("\\", "/"))
                other = other if other.endswith(".json") else f"{other}/tsconfig.json"
                if other not in seen and len(seen) < _MAX_CONFIGS and self._files.is_file(other):
                    yield from self._with_references(other, seen)
        yield path

    def _read(self, path: str) -> Config:
        """A setting replaces the inherited one whole, and its paths start at the config that states it."""
        config = Config(paths.parent(path), {})
        for each in reversed(list(self._with_bases(path, set()))):
            data, folder = table(self._packages.json(each)), paths.parent(each)
            own = table(data, "compilerOptions") | {name: data[name] for name in _FILE_LISTS if name in data}
            for name in _PATH_SETTINGS & own.keys():
                if own[name] is not None:
                    own[name] = [_absolute(written, folder, config.folder) for written in strings(own, name)]
            config = Config(config.folder, config.settings | own, folder if "paths" in own else config.paths_folder)
        return config

    def _with_bases(self, path: str, seen: set[str]) -> Iterator[str]:
        """A config and those that it extends, the strongest first."""
        seen.add(path)
        yield path
        for written in reversed(strings(self._packages.json(path), "extends")):
            base = next(filter(self._files.is_file, self._base_paths(path, written.replace("\\", "/"))), None)
            if base and base not in seen and len(seen) < _MAX_CONFIGS:
                yield from self._with_bases(base, seen)

    def _base_paths(self, path: str, written: str) -> Iterator[str]:
        stem = paths.join(paths.parent(path), written)
        name, subpath = split_specifier(written)
        if not is_relative(written) and (package := self._packages.folder(path, name)):
            exported = self._packages.exported(package, subpath, {"node", "require", "types"})
            yield from (paths.join(package, each) for each in exported if each.endswith(".json"))
            stem = package + subpath
        yield from (stem, f"{stem}.json", f"{stem}/tsconfig.json")


def _absolute(written: str, folder: str, project_folder: str) -> str:
    """`${configDir}` is the folder of the project's own config, whichever config writes it."""
    path = written.replace("\\", "/")
    if path.startswith(_CONFIG_DIR):
        return paths.join(project_folder, path.removeprefix(_CONFIG_DIR))
    return paths.join(folder, path)


def _any_matches(patterns: list[str], file: str) -> bool:
    """TypeScript's patterns have no `[a-z]`, so a bracket in a folder's name stands for itself."""
    return any(glob_matches(pattern.replace("[", "[[]"), file.lstrip("/")) for pattern in patterns)
