"""Where a Python project keeps its packages, from its manifests and from how Python sets `sys.path`."""

import configparser
import shlex
import sys
import tomllib
from collections.abc import Iterator
from functools import partial
from itertools import product

from kwlsp.base import paths
from kwlsp.source.languages.python.modules import module_paths
from kwlsp.source.model import Target
from kwlsp.source.project import ProjectModel, listed, strings, table

# Each build tool has its own key for the folders that hold packages.
_ROOT_KEYS = (
    ("setuptools", "packages", "find", "where"),
    ("setuptools", "package-dir", ""),
    ("hatch", "build", "sources"),
    ("hatch", "build", "targets", "wheel", "sources"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
)
# pytest takes its settings from the first of these that has any.
_PYTEST_SETTINGS = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool", "pytest", "ini_options"),
    ("pyproject.toml", "tool", "pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)
_PACKAGE_KEYS = ("hatch", "build", "packages"), ("hatch", "build", "targets", "wheel", "packages")


class PythonProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterator[Target]:
        if module.startswith(".") or module.partition(".")[0] in sys.stdlib_module_names:
            yield from conventional
            return
        for root in self.files.remember(("sys.path", paths.parent(importer)), partial(self._first_roots, importer)):
            beside = (paths.join(root, file) for file in module_paths(module))
            yield from (Target(file) for file in beside if file != importer)
        for manifest in self.nearest(importer, "pyproject.toml"):
            yield from self._stated(manifest, module)
        depth = module.count(".") + 1
        yield from (each for each in conventional if not each.anywhere and self._is_top_level(each.path, depth))
        for name in ("pyproject.toml", "setup.py"):
            for manifest in self.files.ending(name, importer):
                yield from self._of_distribution(manifest, module)
        for target in conventional:
            files = self.files.ending(target.path, importer) if target.anywhere else []
            yield from (Target(file) for file in files if self._is_top_level(file, depth))
            if target.anywhere and not files:  # There may still be a docs page with a copy of it.
                yield target

    def module_files(self, importer: str, found: list[str]) -> list[str]:
        """A module and its stub are one."""
        return found + [stub for file in found if file.endswith(".py") and self.files.is_file(stub := f"{file}i")]

    def _first_roots(self, importer: str) -> list[str]:
        """`sys.path` starts with a script's own folder, or the one around a package. pytest's `pythonpath` follows."""
        folders = paths.ancestors(importer, self.files.top)
        roots = [folder for folder in folders if not self._is_package(folder)][:1]
        for folder, (name, *keys) in product(folders, _PYTEST_SETTINGS):
            parse = tomllib.loads if name.endswith(".toml") else _ini
            if settings := table(self.manifest(paths.join(folder, name), parse), *keys):
                written = settings.get("pythonpath")
                listed_paths = _words(written) if isinstance(written, str) else strings(written)
                return roots + [paths.join(folder, path) for path in listed_paths]
        return roots

    def _of_distribution(self, manifest: str, module: str) -> Iterator[Target]:
        """Where another distribution of the repository would have a module. Only its packages can be imported."""
        folder, package = paths.parent(manifest), module.partition(".")[0]
        if manifest.endswith(".toml"):
            yield from self._stated(manifest, module)
        for root in (folder, paths.join(folder, "src")):
            if self.files.is_file(paths.join(root, f"{package}/__init__.py")) and not self._is_package(root):
                yield from (Target(paths.join(root, file)) for file in module_paths(module))

    def _stated(self, manifest: str, module: str) -> Iterator[Target]:
        folder, tools = paths.parent(manifest), table(self.manifest(manifest, tomllib.loads), "tool")
        for package, path in table(tools, "setuptools", "package-dir").items():
            if package and isinstance(path, str) and f"{module}.".startswith(f"{package}."):
                inner = module_paths(module[len(package) + 1 :])
                yield from (Target(paths.join(folder, f"{path}/{file}")) for file in inner)
        roots = [root for keys in _ROOT_KEYS for root in strings(tools, *keys)]
        roots += (root for package in listed(tools, "poetry", "packages") for root in strings(package, "from"))
        roots += (f"{package}/.." for keys in _PACKAGE_KEYS for package in strings(tools, *keys))
        yield from (Target(paths.join(folder, f"{root}/{file}")) for root in roots for file in module_paths(module))

    def _is_top_level(self, file: str, depth: int) -> bool:
        """Whether a module with a name of so many parts starts outside any package. A vendored copy does not."""
        root = file.rpartition("/__init__.")[0] or file
        for _ in range(depth):
            root = paths.parent(root)
        return root == self.files.top or not self._is_package(root)

    def _is_package(self, folder: str) -> bool:
        return self.files.is_file(paths.join(folder, "__init__.py"))


def _words(value: str) -> list[str]:
    try:
        return shlex.split(value)
    except ValueError:
        return []


def _ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    return {name: dict(section) for name, section in parser.items()}
