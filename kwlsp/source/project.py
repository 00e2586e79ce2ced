"""What a project's manifests and layout say about where names come from."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from kwlsp.base import paths
from kwlsp.source.language import Language
from kwlsp.source.model import Kind, Target
from kwlsp.source.modules import ModuleSystem

T = TypeVar("T")


class ProjectFiles(Protocol):
    """The files of a workspace. Nothing in `source/` reads the disk, so `resolve/` supplies this."""

    top: str

    def is_file(self, path: str) -> bool: ...

    def text(self, path: str) -> str:
        """It is empty if the file is missing or unreadable."""

    def ending(self, tail: str, near: str) -> list[str]:
        """The files whose paths end with `tail`, nearest first."""

    def folders(self, near: str) -> Mapping[str, Sequence[str]]:
        """Each folder, with the names of its files."""

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Keep a result until a file changes."""


class ProjectModel:
    """A language's view of the project. By default there are no manifests, and a package is one folder."""

    def __init__(self, language: Language, files: ProjectFiles) -> None:
        self.language = language
        self.files = files

    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterable[Target]:
        """Where an import may lead, best first. `conventional` is what paths alone suggest."""
        return conventional

    def import_context(self, importer: str) -> str:
        """Files with the same context share the results of `targets`."""
        return importer

    def module_files(self, importer: str, found: list[str]) -> list[str]:
        """All the files of the module that a target led to, as far as the importer can see them."""
        return found

    def package_folders(self, file: str) -> list[str]:
        """The folders whose declarations a file sees without an import, where a folder is a package."""
        return [paths.parent(file)]

    def package_of(self, file: str) -> str:
        """The package that a file says it is in."""
        return ""

    def package_name(self, files: Sequence[str]) -> str | None:
        """The name that importing a package binds, if its files state one."""
        return None

    def method_folders(self, file: str) -> list[str]:
        """The folders in which other files may add methods to a type that `file` declares."""
        return [paths.parent(file)] if ModuleSystem.of(self.language).methods_span_package else []

    def global_files(self, importer: str, name: str, kinds: frozenset[Kind]) -> list[str]:
        """The files that may declare a name for the whole project, so that it needs no import."""
        return []

    def nearest(self, file: str, *names: str) -> list[str]:
        """The manifests of these names in the folders around a file, nearest first."""
        candidates = (paths.join(folder, name) for folder in paths.ancestors(file, self.files.top) for name in names)
        return list(filter(self.files.is_file, candidates))

    def manifest(self, path: str, parse: Callable[[str], object]) -> object:
        """A manifest's data. One that is missing or broken gives None, and so leaves the conventions in force."""

        def read() -> object:
            try:
                return parse(self.files.text(path))
            except (ValueError, RecursionError):
                return None

        return self.files.remember(("manifest", path), read)

    def files_under(self, folder: str, *suffixes: str) -> list[str]:
        def find() -> list[str]:
            inside = ((path, names) for path, names in self.files.folders(folder).items() if paths.within(path, folder))
            return [paths.join(path, name) for path, names in inside for name in names if name.endswith(suffixes)]

        return self.files.remember(("files under", folder, suffixes), find)


def table(data: object, *keys: str) -> dict[str, Any]:
    """The table that `keys` lead to in a manifest. A user may write anything there, so any other value is empty."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def listed(data: object, *keys: str) -> list[Any]:
    """The list that `keys` lead to. A single value counts as a list of one."""
    value = table(data, *keys[:-1]).get(keys[-1]) if keys else data
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def strings(data: object, *keys: str) -> list[str]:
    return [value for value in listed(data, *keys) if isinstance(value, str)]


def json_with_comments(text: str) -> object:
    if not text:
        return None
    import pyjson5  # Few requests need it.

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise ValueError(error) from error
