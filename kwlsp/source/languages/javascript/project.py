"""Where an import leads, by the TypeScript compiler's module resolution. Installed packages are left out."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from kwlsp.base import paths
from kwlsp.source.languages.javascript.modules import file_paths, is_relative, names_folder, script_extension, script_of
from kwlsp.source.languages.javascript.packages import Packages, best_key, mapped, split_specifier
from kwlsp.source.languages.javascript.tsconfig import CONFIG_NAMES, Config, Configs
from kwlsp.source.model import Kind, Target
from kwlsp.source.project import ProjectModel, strings, table

_OUTPUT_FOLDER = re.compile(r"\A(?:(?:dist|build|lib|out|es|esm|cjs|types)/)+(?:src/)?")
_OUTPUT_SUFFIX = re.compile(r"(?:\.(?:d|esm|cjs|umd|min))?\.[mc]?[jt]sx?\Z")
_IS_MODULE = re.compile(r"^(?:import|export)\b", re.MULTILINE)
_DECLARED = r"\b(?:var|let|const|function|class|type|enum|interface|namespace)\s+([\w$]+)"
# A project only adds to these, which the standard library declares.
_AUGMENTED = re.compile(
    r"(?:HTML|SVG|CSS|Window|Document|Navigator|ImportMeta|Symbol)\w*|\w*(?:EventMap|Constructor)|NodeJS|JSX|React|Element"
    r"|Event|Node|Array|String|Number|Object|Function|Date|Math|Promise|Error|Map|Set|Console|Request|Response"
)


class JavaScriptProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterator[Target]:
        configs = Configs(Packages(self)).of_file(importer)
        for config in configs:
            yield from map(Target, _Resolution(self, config, importer, module).candidates())
        aliases = {key: None for config in configs for key in table(config.settings, "paths") if key != "*"}
        if not is_relative(module) and not best_key(aliases, module):
            yield from conventional

    def module_files(self, importer: str, found: list[str]) -> list[str]:
        """A declaration file and its script are one module."""
        return found + [script for file in found for script in script_of(file) if self.files.is_file(script)]

    def global_files(self, importer: str, name: str, kinds: frozenset[Kind]) -> list[str]:
        """A declaration file that is no module, or has `declare global`, applies to all files under its config."""
        for config in self.nearest(importer, *CONFIG_NAMES)[:1] if not _AUGMENTED.fullmatch(name) else ():
            folder = paths.parent(config)
            return self.files.remember(("globals", folder), partial(self._globals, folder)).get(name, [])
        return []

    def _globals(self, folder: str) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self.files_under(folder, ".d.ts", ".d.mts", ".d.cts"):
            text = self.files.text(file)
            if _IS_MODULE.search(text):
                pattern, text = rf"^(?: {{2,4}}|\t){_DECLARED}", text.partition("declare global")[2].partition("\n}")[0]
            else:
                pattern = rf"^(?:declare )?{_DECLARED}"
            for name in re.findall(pattern, text, re.MULTILINE):
                files.setdefault(name, []).append(file)
        return files


class _Resolution:
    """The files that one import may mean under one config, best first."""

    def __init__(self, model: ProjectModel, config: Config, importer: str, module: str) -> None:
        self._model = model
        self._packages = Packages(model)
        self._config = config
        self._importer = importer
        self._module = module
        self._suffixes = config.values("moduleSuffixes") or [""]

    def candidates(self) -> Iterator[str]:
        module, aliases = self._module, table(self._config.settings, "paths")
        if is_relative(module):
            for path in self._in_root_dirs(paths.join(paths.parent(self._importer), module)):
                yield from self._folder(path) if names_folder(module) else self._file_or_folder(path)
            return
        if key := best_key(aliases, module):
            for written in strings(aliases, key[0]):
                path = self._config.alias_path(written.replace("*", key[1]))
                if script_extension(written):
                    yield path
                yield from self._file_or_folder(path)
        else:
            for base in self._config.values("baseUrl"):
                yield from self._file_or_folder(paths.join(base, module))
        yield from self._private_import(module) if module.startswith("#") else self._package(module)

    def _in_root_dirs(self, path: str) -> list[str]:
        """The folders of `rootDirs` are merged into one."""
        roots = self._config.values("rootDirs")
        own = max((root for root in roots if paths.within(path, root)), key=len, default=None)
        return [path, *(root + path[len(own) :] for root in roots)] if own else [path]

    def _file_or_folder(self, path: str) -> Iterator[str]:
        yield from file_paths(path, self._suffixes)
        yield from self._folder(path)

    def _folder(self, folder: str) -> Iterator[str]:
        if manifest := self._manifest(folder):
            entries = [
                each for key in ("source", "typings", "types", "main", "module") for each in strings(manifest, key)
            ]
            yield from self._entries(folder, entries)
        yield from file_paths(f"{folder}/index", self._suffixes)

    def _private_import(self, module: str) -> Iterator[str]:
        """`imports` maps a name to a file of the package, or to another package."""
        for manifest in self._model.nearest(self._importer, "package.json")[:1]:
            for target in mapped(table(self._packages.json(manifest), "imports"), module, self._conditions):
                yield from (
                    self._entries(paths.parent(manifest), [target]) if is_relative(target) else self._package(target)
                )

    def _package(self, module: str) -> Iterator[str]:
        name, subpath = split_specifier(module)
        folder = self._packages.folder(self._importer, name)
        if folder is None:
            return
        manifest = self._manifest(folder)
        if manifest.get("exports") is None or self._config.resolution in ("node", "node10"):
            for versions in list(table(manifest, "typesVersions").values())[:1]:
                yield from self._entries(folder, mapped(table(versions), subpath[1:]))
            yield from self._file_or_folder(folder + subpath) if subpath else self._folder(folder)
            yield from self._entries(folder, [f"dist{subpath or '/index'}", *filter(None, [subpath[1:]])])
        exported = self._packages.exported(folder, subpath, self._conditions)
        yield from self._entries(folder, exported)
        if exported:  # They are not built, and no source was found for them. The package may name its sources itself.
            yield from self._entries(folder, self._packages.exported(folder, subpath, {"source", "development"}))
            yield from self._entries(folder, [] if subpath else [*strings(manifest, "source"), "src/index"])

    def _entries(self, package: str, entries: list[str]) -> Iterator[str]:
        """The files that a manifest names. The source of a built one is the better place, even if both exist."""
        for entry in entries:
            path = paths.join(package, entry)
            for each in (*self._sources(package, path), path):
                yield from file_paths(each, self._suffixes)
                yield from file_paths(f"{each}/index", self._suffixes)
        for entry in entries:  # A package without `src/` may be built from its top folder.
            if _OUTPUT_FOLDER.match(relative := entry.removeprefix("./")):
                yield from file_paths(paths.join(package, _OUTPUT_SUFFIX.sub("", _OUTPUT_FOLDER.sub("", relative))))

    def _sources(self, package: str, built: str) -> Iterator[str]:
        """By the package's `outDir` and `rootDir`, else by the convention that `dist/` is built from `src/`."""
        config = Configs(self._packages).read(paths.join(package, "tsconfig.json"))
        for output in (*config.values("declarationDir"), *config.values("outDir")):
            if paths.within(built, output):
                yield from (root + built[len(output) :] for root in config.values("rootDir") or [f"{package}/src"])
        if _OUTPUT_FOLDER.match(relative := paths.relative(built, package)):
            yield paths.join(package, _OUTPUT_SUFFIX.sub("", _OUTPUT_FOLDER.sub("src/", relative)))

    @cached_property
    def _conditions(self) -> set[str]:
        """The conditions of `exports` and `imports` that hold for this import."""
        conditions = {"types", "require" if self._is_required() else "import", *self._config.values("customConditions")}
        return conditions if self._config.resolution == "bundler" else conditions | {"node"}

    def _is_required(self) -> bool:
        """Whether the import is a call of `require`, or is compiled to one."""
        call = rf"""\brequire\(\s*["'`]{re.escape(self._module)}["'`]"""
        if self._importer.endswith((".cts", ".cjs")) or re.search(call, self._model.files.text(self._importer)):
            return True
        if self._importer.endswith((".mts", ".mjs")) or self._config.resolution not in ("node16", "nodenext"):
            return False
        manifests = self._model.nearest(self._importer, "package.json")[:1]
        return not any(strings(self._packages.json(each), "type") == ["module"] for each in manifests)

    def _manifest(self, folder: str) -> dict[str, object]:
        return table(self._packages.json(paths.join(folder, "package.json")))
