"""Finds declarations by name, by the scope rules of each language. It knows nothing of values."""

from collections.abc import Callable, Iterator
from functools import cached_property

from kwlsp.pages.origin import Origin
from kwlsp.resolve import library
from kwlsp.resolve.global_names import GlobalNames
from kwlsp.resolve.imports import ImportSearch, is_from_outside
from kwlsp.resolve.includes import ScopeLookup
from kwlsp.resolve.macros import macro_field
from kwlsp.resolve.modules import family_files, files_of_modules, is_in_family, source_language
from kwlsp.resolve.project import project_model
from kwlsp.resolve.referent import Referent, best, name_span
from kwlsp.resolve.values import Site
from kwlsp.source.expressions import ANY_KIND
from kwlsp.source.languages import Language
from kwlsp.source.model import MEMBERS, TYPES, Declaration, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.source.types import Signature
from kwlsp.workspace.outlines import LocatedDeclaration, located
from kwlsp.workspace.workspace import Workspace

QualifiedName = tuple[str, ...]
Kinds = frozenset[Kind]

_MAX_EXTENDING_FILES = 20


class Scopes:
    """The lookups for one answer. `user` is the file that asks, whose includes decide what is visible."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self._workspace = workspace
        self._user = user
        self.imports = ImportSearch(workspace)
        self._origins: dict[str, Origin | None] = {}
        self._named: dict[tuple[str, str], list[LocatedDeclaration]] = {}
        self._members: dict[tuple[LocatedDeclaration, str, Kinds], Referent] = {}

    def origin(self, path: str) -> Origin | None:
        if path not in self._origins:
            self._origins[path] = library.stub(path) if library.is_standard(path) else self._workspace.source_of(path)
        return self._origins[path]

    def language(self, path: str) -> Language | None:
        origin = self.origin(path)
        return origin.language if origin else None

    def named(self, path: str, name: str) -> list[LocatedDeclaration]:
        if (path, name) not in self._named:
            read = library.stub_declarations if library.is_standard(path) else self._workspace.outlines.named
            self._named[path, name] = read(path, name)
        return self._named[path, name]

    def signature(self, declaration: LocatedDeclaration) -> Signature:
        origin = self.origin(declaration.location.path)
        if not origin or not origin.source or declaration.kind in (Kind.MACRO, Kind.NAMESPACE):
            return Signature()
        return origin.source.types.signature(declaration.kind, name_span(origin, declaration), declaration.head)

    def nested(self, site: Site, name: str, kinds: Kinds) -> Referent:
        """What a function around a place declares or imports under a name. It hides all other meanings."""
        origin = None if library.is_standard(site.path) else self.origin(site.path)
        if not origin or not (source := origin.source):
            return Referent()
        inner = (each for each in self.named(site.path, name) if each.visibility is Visibility.FUNCTION)
        wanted = [each for each in inner if each.kind in kinds - MEMBERS]
        reaches = {each: source.reach(name_span(origin, each), each.head.start) for each in wanted}
        if region := max((each for each in reaches.values() if each and each.holds(site.offset)), default=None):
            return Referent(best([each for each, reach in reaches.items() if reach == region]))
        statements = [each for each in source.imports if each.name == name] if site.path == self._user else []
        for statement in statements if len(statements) > 1 else ():
            region = source.reach(statement.span, statement.span.start)
            if region and region.start and region.holds(site.offset):
                return self.imports.follow(site.path, statement, kinds)
        return Referent()

    def starts(self, site: Site, parts: QualifiedName, kinds: Kinds) -> Iterator[tuple[Referent, QualifiedName]]:
        """What the start of a qualified name may mean, best first, each with the parts that are left."""
        language = self.language(site.path)
        if language is None:
            return
        if library.is_standard(site.path):
            named = [each for each in self.named(site.path, parts[0]) if each.kind in TYPES]
            yield Referent([each for each in named if each.scope and each.scope == site.scope[:1]]), parts[1:]
        elif language.has_includes:
            if self._includes and not self._includes.is_standard(parts[:-1]):
                yield Referent(self._includes.find(site.scope, parts, kinds)), ()
                if parts[1:]:  # The qualifier may be an alias.
                    yield Referent(self._includes.find(site.scope, parts[:-1], TYPES)), parts[-1:]
        else:
            yield self.imports.start(site.path, site.scope, parts, kinds, self._is_in_scope)
            if global_names := GlobalNames.of(self._workspace, site.path):
                for size in range(1, len(parts) + 1):
                    wanted = kinds if size == len(parts) else ANY_KIND
                    yield global_names.written(site.scope, parts[:size], wanted), parts[size:]
            if language.hoists_locals:  # The body of a class can name the members before it.
                members = (each for each in self.named(site.path, parts[0]) if each.kind in kinds & MEMBERS)
                yield Referent([each for each in members if each.scope == site.scope]), parts[1:]

    def standard(self, path: str, name: str, kinds: Kinds = ANY_KIND) -> Referent:
        """What the stub of a file's language has under a name. The variants of its enums need no qualifier."""
        language = self.language(path)
        named = self.named(library.stub_path(language), name) if language else []
        return Referent(
            [each for each in named if each.kind in kinds and (not each.scope or each.kind is Kind.ENUMERATOR)]
        )

    def is_outside(self, path: str, parts: QualifiedName) -> bool:
        """Whether a name that was not found starts with something that is surely not the project's."""
        origin = self.origin(path)
        if not origin or not origin.language or library.is_standard(path):
            return False
        if parts[0] == ModuleSystem.of(origin.language).standard_namespace:
            return True
        imports = self._workspace.outlines.imports(path)
        binding = [each for each in imports if each.name.partition(".")[0] == parts[0]]
        return bool(binding) and all(is_from_outside(self._workspace, origin, each) for each in binding)

    def member(self, owner: LocatedDeclaration, name: str, kinds: Kinds) -> Referent:
        """A member that the type's file declares, or that another file adds to the type."""
        if (owner, name, kinds) not in self._members:
            self._members[owner, name, kinds] = self._member(owner, name, kinds)
        return self._members[owner, name, kinds]

    def macro_field(self, owner: LocatedDeclaration, name: str) -> Referent:
        if not self._includes or library.is_standard(owner.location.path) or name.startswith(("__", "operator")):
            return Referent()
        return macro_field(self._workspace, self._includes, owner, name)

    def declared_in(
        self, owner: LocatedDeclaration, is_wanted: Callable[[Declaration], bool]
    ) -> list[LocatedDeclaration]:
        """Some members of a type, in file order."""
        origin, scope = self.origin(owner.location.path), (*owner.scope, owner.name)
        if not origin or not (source := origin.source):
            return []
        return [
            located(origin, each, source.parts(each))
            for each in source.declarations
            if each.scope == scope and is_wanted(each)
        ]

    def types_around(self, site: Site) -> Iterator[LocatedDeclaration]:
        for size in range(len(site.scope), 0, -1):
            named = self.named(site.path, site.scope[size - 1])
            yield from best([each for each in named if each.kind in TYPES and each.scope == site.scope[: size - 1]])[:1]

    def extensions(self, site: Site, name: str, kinds: Kinds) -> Iterator[LocatedDeclaration]:
        """The declarations of a name that may add a member to a type from another file or from outside."""
        language = self.language(site.path)
        if not language or not language.has_extensions or library.is_standard(site.path) or name.startswith("__"):
            return
        if language.has_global_names:
            visible = (each for start, _ in self.starts(site, (name,), kinds) for each in start.declarations)
            yield from (each for each in visible if self.signature(each).receiver)
            groups = self._workspace.queries.declarers(name, lambda path: is_in_family(path, language))
            files = [path for group in groups if group.kind in MEMBERS for path in group.source_paths]
        else:  # The trait must be in scope, and is implemented beside it.
            modules = dict.fromkeys(each.module for each in self._workspace.outlines.imports(site.path))
            files = [site.path, *files_of_modules(self._workspace, site.path, modules)]
        for path in list(dict.fromkeys(files))[:_MAX_EXTENDING_FILES]:
            yield from (each for each in self.named(path, name) if each.kind in kinds & MEMBERS)

    def _member(self, owner: LocatedDeclaration, name: str, kinds: Kinds) -> Referent:
        path, scope = owner.location.path, (*owner.scope, owner.name)
        if library.is_standard(path) or owner.kind is Kind.ENUMERATOR:
            return Referent([each for each in self.named(path, name) if each.scope == scope and each.kind in kinds])
        if owner.kind is Kind.MODULE:
            return self._in_called_module(owner, name, kinds)
        if referent := self.imports.inside(Referent([owner]), name, kinds):
            return referent
        language = source_language(self._workspace, path)
        if language and language.variables_are_scopes and (origin := self.origin(path)):
            # The members of the table that a file returns are declared at its top level.
            written = (f"{owner.name}.", f"{owner.name}:")
            named = (each for each in self.named(path, name) if each.kind in kinds)
            return Referent(
                [each for each in named if origin.string.endswith(written, 0, name_span(origin, each).start)]
            )
        if language and language.has_global_names and (global_names := GlobalNames.of(self._workspace, path)):
            return global_names.declared((*scope, name), kinds)
        if language is None or owner.kind is Kind.NAMESPACE:
            return Referent()
        model = project_model(self._workspace, language)
        files = [file for each in model.method_folders(path) for file in family_files(self._workspace, language, each)]
        members: list[LocatedDeclaration] = []
        for file in model.module_files(self._user, files):
            added = [each for each in self.named(file, name) if each.scope[-1:] == (owner.name,)]
            if added and not any(each.kind in TYPES for each in self.named(file, owner.name)):
                members += (member for member in added if member.kind in kinds)
        return Referent(best(members))

    def _in_called_module(self, call: LocatedDeclaration, name: str, kinds: Kinds) -> Referent:
        """A block that calls a module has the members of the folder that it imports."""
        origin = self.origin(call.location.path)
        imports = origin.source.imports if origin and origin.source else []
        inside = (each.module for each in imports if call.head.holds(each.span.start))
        files = files_of_modules(self._workspace, call.location.path, inside)
        return Referent([each for file in files for each in self.named(file, name) if each.kind in kinds])

    def _is_in_scope(self, declaration: LocatedDeclaration) -> bool:
        """`nested` deals with what a function declares. A function in an object literal has no name of its own."""
        if declaration.visibility is Visibility.FUNCTION:
            return False
        is_own_function = declaration.location.path == self._user and declaration.kind is Kind.FUNCTION
        origin = self.origin(self._user) if is_own_function else None
        if not origin or not origin.source:
            return True
        return origin.source.reach(name_span(origin, declaration), declaration.head.start) is not None

    @cached_property
    def _includes(self) -> ScopeLookup | None:
        origin = self.origin(self._user)
        if not origin or not origin.source or not origin.source.language.has_includes:
            return None
        return ScopeLookup(self._workspace, origin, origin.source)
