"""Looks a name up in the index, for the languages in which a qualified name means the same in every file."""

from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.resolve.modules import is_in_family, source_language
from kwlsp.resolve.project import project_model
from kwlsp.resolve.referent import Referent, best, first_found
from kwlsp.source.languages import LANGUAGES, Language, language_of
from kwlsp.source.model import Import, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.workspace import Workspace

QualifiedName = tuple[str, ...]
Kinds = frozenset[Kind]


class GlobalNames:
    """The names that one file can see. If several files declare one, the nearest counts."""

    def __init__(self, workspace: Workspace, source_path: str, language: Language) -> None:
        self._workspace = workspace
        self._source_path = source_path
        self._language = language
        self._origin = workspace.outlines.origin_path(source_path)

    @classmethod
    def of(cls, workspace: Workspace, source_path: str) -> "GlobalNames | None":
        language = source_language(workspace, source_path)
        if language and (language.has_global_names or _has_files(workspace, language.sees_family)):
            return cls(workspace, source_path, language)
        return None

    def written(self, scope: QualifiedName, name: QualifiedName, kinds: Kinds) -> Referent:
        """What a name means where the file writes it inside `scope`."""
        full_names = self._full_names(self._package(self._source_path) + scope, name)
        return first_found(self.declared(full_name, kinds) for full_name in full_names)

    def declared(self, full_name: QualifiedName, kinds: Kinds) -> Referent:
        scope, name = full_name[:-1], full_name[-1]
        modules = ModuleSystem.of(self._language)
        for source_path in self._declaring_files(name).get(scope, []):
            named = self._workspace.outlines.named(source_path, name)
            inner = scope[len(self._package(source_path)) :]
            public = [each for each in named if each.scope == inner and each.visibility is Visibility.ANYWHERE]
            seen = [each for each in public if modules.sees(self._origin, each.origin, each.kind)]
            if declarations := best([each for each in seen if each.kind in kinds]):
                return Referent(declarations)
        return Referent()

    def _full_names(self, scope: QualifiedName, name: QualifiedName) -> Iterator[QualifiedName]:
        """The full names that a written one may stand for, best first."""
        imports = self._workspace.remember(("all imports", self._source_path), self._imports)
        separator = self._language.separator
        for statement in imports:
            if statement.name == name[0] and statement.member:
                yield (*statement.module.split(separator), statement.member, *name[1:])
                return
        for size in range(len(scope), -1, -1):
            yield scope[:size] + name
        for statement in imports:
            if statement.member == "*":
                yield (*statement.module.split(separator), *name)

    def _imports(self) -> list[Import]:
        shared = ModuleSystem.of(self._language).shared_import_files
        folders = paths.ancestors(self._origin, self._workspace.top)
        candidates = (paths.join(folder, name) for folder in folders for name in shared)
        files = [self._source_path, *filter(self._workspace.files.is_file, candidates)]
        return [statement for file in files for statement in self._workspace.outlines.imports(file)]

    def _declaring_files(self, name: str) -> dict[QualifiedName, list[str]]:
        """The files that declare a name, by scope and with the nearest first."""

        def find() -> dict[QualifiedName, list[str]]:
            files: dict[QualifiedName, list[str]] = {}
            for group in self._workspace.queries.declarers(name, self._is_visible):
                if group.kind is not Kind.COLUMN:  # Which table a column is of would have to be inferred.
                    for path in group.source_paths:
                        files.setdefault(self._package(path) + group.scope, []).append(path)
            for in_scope in files.values():
                in_scope.sort(key=lambda path: (paths.distance(paths.parent(path), self._origin), path))
            return files

        return self._workspace.remember(("global name", self._origin, name), find)

    def _package(self, source_path: str) -> QualifiedName:
        """The start of the full names in a file whose declarations do not have it in their scopes."""
        language = source_language(self._workspace, source_path) if self._language.sees_family else None
        if language is None or language.has_global_names:
            return ()
        package = project_model(self._workspace, language).package_of(source_path)
        return tuple(package.split(language.separator)) if package else ()

    def _is_visible(self, origin: str) -> bool:
        if self._language.sees_family and (other := language_of(origin)):
            return other.family == self._language.sees_family or (other is self._language and other.has_global_names)
        if self._language.folder_is_package and paths.parent(origin) != paths.parent(self._origin):
            return False
        return is_in_family(origin, self._language)


def _has_files(workspace: Workspace, family: str) -> bool:
    suffixes = tuple(suffix for each in LANGUAGES if each.family == family for suffix in each.suffixes)

    def find() -> bool:
        return any(name.endswith(suffixes) for names in workspace.index.tree.folders.values() for name in names)

    return bool(suffixes) and workspace.remember(("has files", family), find)
