"""Reads `package.json`: which packages of the repository a package manager links, and what each exports."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import partial
from typing import Any

from kwlsp.base import paths
from kwlsp.source.globs import glob_matches
from kwlsp.source.project import ProjectModel, json_with_comments, listed, strings, table

_DEPENDENCIES = "dependencies", "devDependencies", "peerDependencies", "optionalDependencies"
_LINKED_FOLDER = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.+)")
_LINKED_ALIAS = re.compile(r"workspace:(@?[^@]+)@")
_YAML_COMMENT = re.compile(r"(?<!\S)#.*")
_PNPM_PACKAGES = re.compile(r"""^["']?packages["']? *+:(.*(?:\n(?:[\s\]-].*)?$)*+)""", re.MULTILINE)
_YAML_ITEM = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|(?!-\s)((?:\{[^{}\s]*+\}|[^\s,\[\]])++)""")


class Packages:
    def __init__(self, model: ProjectModel) -> None:
        self.model = model
        self._files = model.files

    def json(self, path: str) -> object:
        return self.model.manifest(path, json_with_comments)

    def folder(self, importer: str, name: str) -> str | None:
        """The folder of a package that is linked and not installed: the importer's own, a path, or a workspace's."""
        for folder in paths.ancestors(importer, self._files.top):
            data = self.json(paths.join(folder, "package.json"))
            if strings(data, "name") == [name]:
                return folder
            for version in [version for key in _DEPENDENCIES for version in strings(data, key, name)]:
                if linked := _LINKED_FOLDER.match(version):
                    return paths.join(folder, linked[1])
                if version.startswith("npm:"):
                    return None
                if alias := _LINKED_ALIAS.match(version):
                    name = alias[1]
            if member := self._files.remember(("workspace", folder), partial(self._members, folder)).get(name):
                return member
        return None

    def exported(self, package: str, subpath: str, conditions: Set[str]) -> list[str]:
        """The paths that `exports` gives for a subpath, which is empty or starts with a slash."""
        exports = table(self.json(paths.join(package, "package.json"))).get("exports")
        has_subpaths = any(key.startswith(".") for key in table(exports))
        return mapped(table(exports) if has_subpaths else {".": exports}, f".{subpath}", conditions)

    def _members(self, root: str) -> dict[str, str]:
        """The folders of the packages that a workspace lists, by name."""
        members = {
            name: paths.join(root, folder)
            for project in listed(self.json(paths.join(root, "rush.json")), "projects")
            for name in strings(project, "packageName")
            for folder in strings(project, "projectFolder")
        }
        patterns = self._member_patterns(root)
        for manifest in self._files.ending("package.json", f"{root}/package.json") if patterns else ():
            folder = paths.parent(manifest)
            if paths.within(folder, root) and _is_listed(paths.relative(folder, root), patterns):
                for name in strings(self.json(manifest), "name"):
                    members.setdefault(name, folder)
        return members

    def _member_patterns(self, root: str) -> list[str]:
        pnpm, lerna = paths.join(root, "pnpm-workspace.yaml"), paths.join(root, "lerna.json")
        if self._files.is_file(pnpm):
            return _pnpm_patterns(self._files.text(pnpm))
        data = self.json(paths.join(root, "package.json"))
        patterns = strings(data, "workspaces") + strings(data, "workspaces", "packages")
        if not patterns and self._files.is_file(lerna):
            return strings(self.json(lerna), "packages") or ["packages/*"]
        return patterns


def split_specifier(module: str) -> tuple[str, str]:
    """`@scope/name/a/b` is the package `@scope/name` and the subpath `/a/b`."""
    name = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
    return name, module[len(name) :]


def best_key(mapping: Mapping[str, Any], name: str) -> tuple[str, str] | None:
    """The key that matches a name, and what its `*` stands for. An exact key wins, else the longest before its `*`."""
    if name in mapping:
        return name, ""
    matches = [
        (len(start), len(key), key, name[len(start) : len(name) - len(end)])
        for key in mapping
        for start, star, end in [key.partition("*")]
        if star and name.startswith(start) and name[len(start) :].endswith(end)
    ]
    return max(matches)[2:] if matches else None


def mapped(mapping: Mapping[str, Any], name: str, conditions: Set[str] = frozenset()) -> list[str]:
    """What `exports`, `imports` or a tsconfig's `paths` map a name to, best first."""
    key, star = best_key(mapping, name) or (None, "")
    targets = []
    for target in _alternatives(mapping[key], conditions) if key is not None else ():
        if target is None:  # The package hides this path.
            break
        targets.append(target.replace("*", star))
    return targets


def _alternatives(value: object, conditions: Set[str]) -> Iterator[str | None]:
    """The items of a list, and the values of the conditions that hold, in the order in which they are written."""
    if isinstance(value, dict):
        value = [inner for key, inner in value.items() if key == "default" or key in conditions]
    if isinstance(value, list):
        for inner in value:
            yield from _alternatives(inner, conditions)
    elif value is None or isinstance(value, str):
        yield value


def _is_listed(folder: str, patterns: list[str]) -> bool:
    matching = [pattern for pattern in patterns if glob_matches(pattern.removeprefix("!"), folder)]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _pnpm_patterns(text: str) -> list[str]:
    """An empty file links every package. One that has only other settings links none."""
    text = _YAML_COMMENT.sub("", text)
    if packages := _PNPM_PACKAGES.search(text):
        return ["".join(item) for item in _YAML_ITEM.findall(packages[1])]
    return [] if text.strip() else ["**"]
