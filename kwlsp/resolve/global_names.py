"""Looks a name up in the index, for the languages in which a qualified name means the same in every file."""

from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.resolve.modules import is_in_family, source_language
from kwlsp.source.chains import type_names
from kwlsp.source.languages import Language
from kwlsp.source.model import TYPES, Kind, Visibility
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_STEPS = 60  # names looked up for one use, as base types may run in circles

Name = tuple[str, ...]


def global_name(workspace: Workspace, source_path: str, scope: Name, parts: Name) -> list[LocatedDeclaration]:
    """What a name means that a file writes inside `scope`. If several files declare it, the nearest counts."""
    language = source_language(workspace, source_path)
    if not language or not language.has_global_names:
        return []
    lookup = _GlobalLookup(workspace, language, workspace.outlines.origin_path(source_path))
    return lookup.resolve(source_path, scope, parts)


class _GlobalLookup:
    def __init__(self, workspace: Workspace, language: Language, user: str) -> None:
        self._workspace = workspace
        self._language = language
        self._user = user
        self._steps = 0

    def resolve(self, source_path: str, scope: Name, written: Name) -> list[LocatedDeclaration]:
        """What a name means that `source_path` writes inside `scope`."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            return []
        if declarations := self._first_declared(self._meanings(source_path, scope, written)):
            return declarations
        if len(written) > 1:
            owners = self.resolve(source_path, scope, written[:-1])
        else:
            around = (owner for part in reversed(scope) for owner in self._workspace.outlines.named(source_path, part))
            owners = [owner for owner in around if (*owner.scope, owner.name) == scope[: len(owner.scope) + 1]]
        return self._inherited(owners, written[-1])

    def _meanings(self, source_path: str, scope: Name, written: Name) -> Iterator[Name]:
        """The full names that a written one may stand for, best first."""
        imports = self._workspace.outlines.imports(source_path)
        separator = self._language.separator
        for statement in imports:
            if statement.name == written[0] and statement.member:
                yield (*statement.module.split(separator), statement.member, *written[1:])
                return
        for size in range(len(scope), -1, -1):
            yield scope[:size] + written
        for statement in imports:
            if statement.member == "*":
                yield (*statement.module.split(separator), *written)

    def _inherited(self, owners: list[LocatedDeclaration], name: str) -> list[LocatedDeclaration]:
        for owner in owners:
            for base in type_names(owner.bases) if owner.kind in TYPES else ():
                if declarations := self.resolve(owner.location.path, owner.scope, (*base, name)):
                    return declarations
        return []

    def _first_declared(self, meanings: Iterator[Name]) -> list[LocatedDeclaration]:
        for *scope, name in meanings:
            for source_path in self._declaring_files(name).get(tuple(scope), []):
                named = self._workspace.outlines.named(source_path, name)
                if visible := [it for it in named if list(it.scope) == scope and it.visibility is Visibility.ANYWHERE]:
                    return visible
        return []

    def _declaring_files(self, name: str) -> dict[Name, list[str]]:
        """The files that declare a name, by scope and with the nearest first."""

        def find() -> dict[Name, list[str]]:
            files: dict[Name, list[str]] = {}
            for group in self._workspace.queries.declarers(name, self._is_visible):
                if group.kind is not Kind.COLUMN:  # Which table a column is of would have to be inferred.
                    files.setdefault(group.scope, []).extend(group.source_paths)
            for in_scope in files.values():
                in_scope.sort(key=lambda path: (paths.distance(paths.parent(path), self._user), path))
            return files

        return self._workspace.remember(("global name", self._user, name), find)

    def _is_visible(self, origin: str) -> bool:
        if self._language.folder_is_package and paths.parent(origin) != paths.parent(self._user):
            return False
        return is_in_family(origin, self._language)
