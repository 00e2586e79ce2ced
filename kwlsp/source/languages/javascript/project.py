"""Where an import leads by `tsconfig.json`, `jsconfig.json` and the `package.json` of a workspace's packages."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.source.languages.javascript.modules import module_paths
from kwlsp.source.model import Kind, Target
from kwlsp.source.project import ProjectModel, listed, strings, table

_CONFIGS = "tsconfig.json", "jsconfig.json"
_WORKSPACE_FILES = "pnpm-workspace.yaml", "lerna.json", "rush.json"  # Every package below one of these is linked.
_DEPENDENCIES = "dependencies", "devDependencies", "peerDependencies"
_PACKAGE_NAME = re.compile(r"((?:@[^/]+/)?[^/]+)(.*)", re.DOTALL)
_OUTPUT_FOLDER = re.compile(r"\A(?:\./)?(?:(?:dist|build|lib|out|es|esm|cjs|types|src)/)+")
_OUTPUT_SUFFIX = re.compile(r"(?:\.(?:d|esm|cjs|umd|min))?\.[mc]?[jt]sx?\Z")
_IS_MODULE = re.compile(r"^(?:import|export)\b", re.MULTILINE)
_DECLARED = r"\b(?:var|let|const|function|class|type|enum|interface|namespace)\s+([\w$]+)"
# A project only adds to these, which the standard library declares.
_AUGMENTED = re.compile(
    r"(?:HTML|SVG|CSS|Window|Document|Navigator|ImportMeta|Symbol)\w*|\w*(?:EventMap|Constructor)|NodeJS|JSX|React|Element"
    r"|Event|Node|Array|String|Number|Object|Function|Date|Math|Promise|Error|Map|Set|Console|Request|Response"
)
_MAX_CONFIGS = 16


class _CompilerOptions(NamedTuple):
    base_url: str | None = None
    aliases: Mapping[str, Any] = {}
    aliases_folder: str = ""


class JavaScriptProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterator[Target]:
        if module.startswith("."):
            yield from conventional
            yield from self._entry(paths.join(paths.parent(importer), module), "")
            return
        for stem in self._aliased(importer, module):
            yield from map(Target, module_paths(stem))
            yield from self._entry(stem, "")
        for manifest in self.nearest(importer, "package.json")[:1]:
            imports = table(self._json(manifest), "imports")
            yield from _sources(paths.parent(manifest), list(_mapped(imports, module)))
        if (parts := _PACKAGE_NAME.fullmatch(module)) and (folder := self._package(importer, parts[1])):
            yield from self._entry(folder, parts[2])
        yield from conventional

    def global_files(self, importer: str, name: str, kinds: frozenset[Kind]) -> list[str]:
        """A declaration file that is no module, or has `declare global`, applies to all files under its config."""
        for config in self.nearest(importer, *_CONFIGS)[:1] if not _AUGMENTED.fullmatch(name) else ():
            folder = paths.parent(config)
            return self.files.remember(("globals", folder), partial(self._globals, folder)).get(name, [])
        return []

    def _globals(self, folder: str) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self.files_under(folder, ".d.ts"):
            text = self.files.text(file)
            if _IS_MODULE.search(text):
                pattern, text = rf"^(?: {{2,4}}|\t){_DECLARED}", text.partition("declare global")[2].partition("\n}")[0]
            else:
                pattern = rf"^(?:declare )?{_DECLARED}"
            for name in re.findall(pattern, text, re.MULTILINE):
                files.setdefault(name, []).append(file)
        return files

    def _aliased(self, importer: str, module: str) -> Iterator[str]:
        for config in self.nearest(importer, *_CONFIGS)[:1]:
            folder = paths.parent(config)
            # A config may only list others, as Vite's does.
            others = [path for each in listed(self._json(config), "references") for path in strings(each, "path")]
            for path in (config, *(paths.join(folder, other) for other in others if other.endswith(".json"))):
                options = self.files.remember(("compiler options", path), partial(self._options, path, set()))
                base = options.base_url or options.aliases_folder
                yield from (paths.join(base, target) for target in _mapped(options.aliases, module))
                if options.base_url:
                    yield paths.join(options.base_url, module)

    def _options(self, config: str, seen: set[str]) -> _CompilerOptions:
        """A config's own options replace those that it extends, and its paths start from its own folder."""
        options, folder, data = _CompilerOptions(), paths.parent(config), self._json(config)
        seen.add(config)
        for extended in strings(data, "extends"):
            path = self._extended(config, extended)
            if path and path not in seen and len(seen) < _MAX_CONFIGS:
                inherited = self._options(path, seen)
                options = (inherited if inherited.aliases else options)._replace(
                    base_url=inherited.base_url or options.base_url
                )
        for base_url in strings(data, "compilerOptions", "baseUrl"):
            options = options._replace(base_url=paths.join(folder, base_url))
        aliases = table(data, "compilerOptions", "paths")
        return options._replace(aliases=aliases, aliases_folder=folder) if aliases else options

    def _extended(self, config: str, written: str) -> str | None:
        stem = paths.join(paths.parent(config), written)
        if not written.startswith(".") and (parts := _PACKAGE_NAME.fullmatch(written)):
            package = self._package(config, parts[1])
            stem = package + parts[2] if package else stem
        return next(filter(self.files.is_file, (stem, f"{stem}.json", f"{stem}/tsconfig.json")), None)

    def _package(self, importer: str, name: str) -> str | None:
        """The folder of a package that is linked and not installed: a `file:` dependency, or one of a workspace."""
        for manifest in self.nearest(importer, "package.json"):
            folder, data = paths.parent(manifest), self._json(manifest)
            if strings(data, "name") == [name]:
                return folder
            for version in (version for key in _DEPENDENCIES for version in strings(data, key, name)):
                if version.startswith(("file:", "link:", "portal:")):
                    return paths.join(folder, version.partition(":")[2])
            if member := self.files.remember(("workspace", folder), partial(self._members, manifest)).get(name):
                return member
        return None

    def _members(self, manifest: str) -> dict[str, str]:
        """The folders of a workspace's packages, by name."""
        root, data = paths.parent(manifest), self._json(manifest)
        patterns = [each.strip("./") for each in strings(data, "workspaces") + strings(data, "workspaces", "packages")]
        if any(self.files.is_file(paths.join(root, name)) for name in _WORKSPACE_FILES):
            patterns.append("*")
        members: dict[str, str] = {}
        for other in self.files.ending("package.json", manifest) if patterns else ():
            folder = paths.parent(other)
            if paths.within(folder, root) and any(fnmatchcase(paths.relative(folder, root), each) for each in patterns):
                for name in strings(self._json(other), "name"):
                    members.setdefault(name, folder)
        return members

    def _entry(self, package: str, subpath: str) -> Iterator[Target]:
        """Where a package has its main module, or the one at `subpath`."""
        manifest = paths.join(package, "package.json")
        if not self.files.is_file(manifest):
            return
        data = table(self._json(manifest))
        exports = data.get("exports")
        has_subpaths = any(key.startswith(".") for key in table(exports))
        entries = list(_mapped(table(exports) if has_subpaths else {".": exports}, f".{subpath}"))
        if not subpath:
            entries += (each for key in ("source", "types", "typings", "module", "main") for each in strings(data, key))
        yield from _sources(package, [*entries, f"dist/{subpath[1:] or 'index'}"])

    def _json(self, path: str) -> object:
        return self.manifest(path, _json_with_comments)


def _json_with_comments(text: str) -> object:
    import pyjson5  # Few requests need it.

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise ValueError(error) from error


def _sources(package: str, entries: list[str]) -> Iterator[Target]:
    """An entry in a folder such as `dist/` is built from a source, which is the better place even if both exist."""
    built = [_OUTPUT_SUFFIX.sub("", _OUTPUT_FOLDER.sub("", each)) for each in entries if _OUTPUT_FOLDER.match(each)]
    stated = [each for each in entries if each.removeprefix("./").startswith("src/") or not _OUTPUT_FOLDER.match(each)]
    for stem in dict.fromkeys([*stated, *(f"src/{each}" for each in built), *entries, *built]):
        yield from map(Target, module_paths(paths.join(package, stem)))


def _mapped(mapping: Mapping[str, Any], name: str) -> Iterator[str]:
    """What `paths`, `exports` or `imports` map a name to. An exact key counts, else the one with the longest start."""
    if name in mapping:
        yield from _alternatives(mapping[name])
        return
    patterns = [key.partition("*") for key in mapping if "*" in key]
    fitting = [(start, end) for start, _, end in patterns if name.startswith(start) and name.endswith(end)]
    for start, end in sorted(fitting, key=lambda pattern: len(pattern[0]))[-1:]:
        middle = name[len(start) : len(name) - len(end)]
        yield from (target.replace("*", middle) for target in _alternatives(mapping[f"{start}*{end}"]))


def _alternatives(value: object) -> Iterator[str]:
    """The paths in a list, or under all the conditions of an export."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _alternatives(inner)
