"""Rust's crates, from `Cargo.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import partial
from typing import Any

from kwlsp.base import paths
from kwlsp.source.model import Kind, Target
from kwlsp.source.project import ProjectModel, listed, strings, table

_DEPENDENCIES = "dependencies", "dev-dependencies", "build-dependencies"
# Each `NAME.rs` and `NAME/main.rs` in these folders is the root of a crate, unless the package turns that off.
_TARGET_FOLDERS = {"tests": "autotests", "examples": "autoexamples", "benches": "autobenches", "src/bin": "autobins"}
_RENAMED_CRATE = re.compile(r"^[ \t]*+(?:#\[.*\] *)?(?:pub\S* )?extern\s+crate\s+(\w+)\s+as\s+(\w+)", re.MULTILINE)
_MACRO = re.compile(r"macro_rules!\s*(\w+)")


class RustProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> list[Target]:
        if module.startswith("./"):  # It is from a `#[path]`.
            return [Target(paths.join(paths.parent(importer), module))]
        manifest = self._package_manifest(importer)
        first, *rest = module.split("::")
        if manifest is None:
            libraries = (self._libraries(other).get(first) for other in self.files.ending("Cargo.toml", importer))
            return conventional + [
                target for library in filter(None, libraries) for target in _below(library, True, rest)
            ]
        root = self._root(importer, manifest)
        if first == "crate":
            return _below(root, True, rest)
        if first in ("self", "super"):
            return self._relative(importer, root, [first, *rest])
        targets = _below(importer, importer == root, [first, *rest])
        crate = self.files.remember(("renamed crates", root), partial(self._renamed_crates, root)).get(first, first)
        if library := root if crate == "self" else self._libraries(manifest).get(crate):
            targets += _below(library, True, rest)
        elif (
            table(self._toml(manifest), "package").get("edition", "2015") == "2015"
        ):  # A path starts at the root there.
            targets += _below(root, True, [first, *rest])
        return targets

    def method_folders(self, file: str) -> list[str]:
        return [paths.parent(file), file.removesuffix(".rs")]

    def global_files(self, importer: str, name: str, kinds: frozenset[Kind]) -> list[str]:
        """A macro is passed on by `#[macro_use]` or `#[macro_export]`, from its own crate or from a dependency."""
        if kinds != {Kind.MACRO}:
            return []
        manifest = self._package_manifest(importer)
        roots = [self._root(importer, manifest), *self._libraries(manifest).values()] if manifest else [importer]
        for folder in map(paths.parent, roots):
            if files := self.files.remember(("macros", folder), partial(self._macros, folder)).get(name):
                return sorted(files, key=lambda file: paths.distance(file, importer))
        return []

    def _renamed_crates(self, root: str) -> dict[str, str]:
        """`extern crate a as b` in the root of a crate gives all its modules the name `b`."""
        return {alias: crate for crate, alias in _RENAMED_CRATE.findall(self.files.text(root))}

    def _macros(self, folder: str) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self.files_under(folder, ".rs"):
            for name in _MACRO.findall(self.files.text(file)):
                files.setdefault(name, []).append(file)
        return files

    def _relative(self, importer: str, root: str, parts: list[str]) -> list[Target]:
        file = importer
        while parts and parts[0] in ("self", "super"):
            if parts.pop(0) == "super":
                folder = paths.parent(file.removesuffix("/mod.rs"))
                parents = (root,) if folder == paths.parent(root) else (f"{folder}/mod.rs", f"{folder}.rs")
                file = next(filter(self.files.is_file, parents), root)
        return _below(file, file == root, parts)

    def _root(self, file: str, manifest: str) -> str:
        """The root file of the crate that a file is in: the nearest one that declares the module on the way to it."""

        def find() -> str:
            around = [root for root in self._roots(manifest) if paths.within(file, paths.parent(root))]
            around.sort(key=lambda root: -len(paths.parent(root)))
            for root in around if file not in around else ():
                module = paths.relative(file, paths.parent(root)).partition("/")[0].removesuffix(".rs")
                if re.search(rf"\bmod\s+(?:r#)?{re.escape(module)}\b", self.files.text(root)):
                    return root
            is_target = paths.relative(paths.parent(file), paths.parent(manifest)) in (".", *_TARGET_FOLDERS)
            return file if is_target or file in around or not around else around[0]

        return self.files.remember(("crate root", file), find)

    def _roots(self, manifest: str) -> list[str]:
        folder, data = paths.parent(manifest), self._toml(manifest)
        stated = [each for key in ("lib", "bin", "test", "example", "bench") for each in listed(data, key)]
        roots = [path for target in stated for path in strings(target, "path")] + ["src/lib.rs", "src/main.rs"]
        files = [paths.join(folder, root) for root in roots]
        for name, switch in _TARGET_FOLDERS.items():
            targets = paths.join(folder, name)
            for file in self.files_under(targets, ".rs") if table(data, "package").get(switch, True) else ():
                if re.fullmatch(r"[^/]+(?:/main\.rs)?", paths.relative(file, targets)):
                    files.append(file)
        return list(filter(self.files.is_file, dict.fromkeys(files)))

    def _libraries(self, manifest: str) -> dict[str, str]:
        """The root of each library that a package can name: its own, and the dependencies that are on the disk."""

        def find() -> dict[str, str]:
            libraries = {}
            for rename, other in [("", manifest), *self._dependencies(manifest)]:
                data = self._toml(other)
                names = [rename, *strings(data, "lib", "name"), *strings(data, "package", "name")]
                root = [*strings(data, "lib", "path"), "src/lib.rs"][0]
                if name := next(filter(None, names), None):
                    libraries[name.replace("-", "_")] = paths.join(paths.parent(other), root)
            return libraries

        return self.files.remember(("libraries", manifest), find)

    def _dependencies(self, manifest: str) -> Iterator[tuple[str, str]]:
        """The manifest of each path dependency, with the name that it is given, if that is not its own."""
        data = self._toml(manifest)
        sections = [data, *table(data, "target").values()]
        for name, stated in (item for each in sections for key in _DEPENDENCIES for item in table(each, key).items()):
            places = [(manifest, stated)]
            for outer in self.nearest(manifest, "Cargo.toml"):
                if table(stated).get("workspace"):
                    places.append((outer, table(self._toml(outer), "workspace", "dependencies", name)))
                places.append((outer, table(self._toml(outer), "patch", "crates-io", name)))
            for owner, dependency in places:
                for path in strings(dependency, "path"):
                    rename = name if "package" in dependency else ""
                    yield rename, paths.join(paths.parent(owner), f"{path}/Cargo.toml")

    def _package_manifest(self, file: str) -> str | None:
        return next((each for each in self.nearest(file, "Cargo.toml") if table(self._toml(each), "package")), None)

    def _toml(self, path: str) -> dict[str, Any]:
        return table(self.manifest(path, tomllib.loads))


def _below(file: str, is_root: bool, steps: list[str]) -> list[Target]:
    """The file of the module that `steps` lead to, from the module of `file`."""
    if not steps:
        return [Target(file)]
    folder = paths.parent(file) if is_root or paths.name(file) == "mod.rs" else file.removesuffix(".rs")
    stem = paths.join(folder, "/".join(steps))
    return [Target(f"{stem}.rs"), Target(f"{stem}/mod.rs")]
