"""Follows a name through imports and re-exports, in the languages whose files are modules or packages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from kwlsp.base import paths
from kwlsp.pages.origin import Origin
from kwlsp.resolve.conditions import is_active
from kwlsp.resolve.implicit import introduction
from kwlsp.resolve.modules import family_files, module_files, source_language
from kwlsp.resolve.project import project_model
from kwlsp.resolve.referent import Referent, best, first_found
from kwlsp.source.exports import ExportReader
from kwlsp.source.expressions import ANY_KIND, SCOPES
from kwlsp.source.languages import Language
from kwlsp.source.model import MEMBERS, TYPES, Form, Import, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

QualifiedName = tuple[str, ...]
Kinds = frozenset[Kind]
Sees = Callable[[LocatedDeclaration], bool]  # whether a declaration is in scope

_MAX_STEPS = 4_000  # One answer looks into at most this many files.
_MAX_DEPTH = 40
_MAX_WILDCARDS = 500  # Only the last so many `*` imports of a file are followed.
_NAMES_A_HEADER = TYPES | {Kind.FUNCTION}


def imported(workspace: Workspace, origin: Origin, name: str) -> Referent:
    """Where `name` leads if the origin imports it, imports from it, or imports it under another name."""
    search, source_path = ImportSearch(workspace), origin.file.path
    imports = workspace.outlines.imports(source_path)
    if referent := search.bound(source_path, name, ANY_KIND):
        return referent
    if any(statement.module == name for statement in imports) and (files := module_files(workspace, source_path, name)):
        return Referent(module=files)
    return first_found(search.follow(source_path, each, ANY_KIND) for each in imports if each.member == name)


def named_module(workspace: Workspace, origin: Origin, name: str) -> Referent:
    """The module whose path has `name` as a part: `nn` for `import torch.nn.init`, `shape` for `"shape.h"`."""
    for statement in workspace.outlines.imports(origin.file.path):
        if origin.language and name in ModuleSystem.of(origin.language).inner_names(statement.module):
            outer, _, _ = statement.module.rpartition(name)
            return ImportSearch(workspace).module_at(origin.file.path, outer + name)
        module = _module_up_to(name, statement, origin.language)
        if module and (files := module_files(workspace, origin.file.path, module)):
            # A header is often named after its class, which is then what the name means.
            named = workspace.outlines.named(files[0], name) if statement.member == "*" else []
            declared = [each for each in named if each.kind in _NAMES_A_HEADER and each.form is not Form.FORWARD]
            return Referent(best(declared), files)
    return Referent()


def is_from_outside(workspace: Workspace, origin: Origin, statement: Import) -> bool:
    """Whether an import is of a module that is not the project's, nor inside one of the project's."""
    if origin.language is None or statement.module.startswith(ModuleSystem.of(origin.language).own_prefixes):
        return False
    separator = origin.language.separator
    parts = [statement.module] if "/" in statement.module else statement.module.split(separator)
    modules = (separator.join(parts[:size]) for size in range(len(parts), 0, -1))
    return not any(module_files(workspace, origin.file.path, module) for module in modules)


def _module_up_to(name: str, statement: Import, language: Language | None) -> str | None:
    """The start of an import's module that ends with `name`."""
    file = paths.name(statement.module)
    is_path = "/" in statement.module
    if name in (file, file.rpartition(".")[0]) and (is_path or statement.member == "*"):
        return statement.module
    if is_path or not language or not language.file_is_module:
        return None
    separator = language.separator
    before, part, _ = f"{separator}{statement.module}{separator}".partition(f"{separator}{name}{separator}")
    return (before + part)[len(separator) : -len(separator)] if part else None


def _is_shared(declaration: LocatedDeclaration) -> bool:
    return declaration.visibility is not Visibility.FUNCTION


def _merged(alternatives: Iterable[Referent]) -> Iterator[Referent]:
    """The declarations of several imports of one name, of which build options or a failed import choose one."""
    found = list(filter(None, alternatives))
    declarations = dict.fromkeys(each for referent in found for each in referent.declarations)
    yield Referent(list(declarations)) if found and not found[0].module else first_found(found)


class ImportSearch:
    """The walks through imports for one answer. It keeps track of where it is, because imports may run in circles."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._outlines = workspace.outlines
        self._in_progress: set[tuple[str, str, Kinds]] = set()
        self._steps = 0

    def start(
        self, source_path: str, scope: QualifiedName, parts: QualifiedName, kinds: Kinds, sees: Sees = _is_shared
    ) -> tuple[Referent, QualifiedName]:
        """What the start of a qualified name means in a file, and the parts that are left. The last has `kinds`."""
        modules = self._module_system(source_path)
        if modules is None:
            return Referent(), ()
        first, rest = parts[0], parts[1:]
        if rest:
            kinds = ANY_KIND - {Kind.CONSTRUCTOR} if modules.paths_need_import else SCOPES
        if referent := self._in_file(source_path, scope, first, kinds, modules, sees):
            return referent, rest
        imports = self._outlines.imports(source_path)
        if modules.paths_need_import and any(statement.name == first for statement in imports):
            return Referent(), ()  # The import leads outside, and hides any other meaning.
        if modules.language.folder_is_package and (referent := self._in_own_package(source_path, first, kinds)):
            return referent, rest
        may_be_path = modules.allows_full_paths and (rest or kinds == SCOPES)
        # `import a.b` binds `a` too.
        if any(each.name.startswith(f"{first}.") for each in imports) or may_be_path:
            # The last part may be a function that has the name of its own module.
            last = parts[-1:] if rest and not modules.paths_need_import else ()
            referent, after = self._by_path(source_path, parts[: len(parts) - len(last)], modules)
            if referent:
                return referent, after + last
        referent = self._through_wildcards(source_path, first, kinds)
        if not referent and rest and modules.language.folder_is_package:
            referent = self._package_called(source_path, first, modules.language)
        return referent or self._global(source_path, first, kinds, modules.language), rest

    def inside(self, referent: Referent, name: str, kinds: Kinds) -> Referent:
        """What a module has under a name, or what a namespace or a type declares itself."""
        if referent.module:
            return self._in_module(referent.module, name, kinds)
        return first_found(self._declared_in(owner, name, kinds) for owner in referent.declarations)

    def bound(self, source_path: str, name: str, kinds: Kinds) -> Referent:
        """What the imports of a file bind to a name. A module may share the name with something that it declares."""
        statements = [statement for statement in self._outlines.imports(source_path) if statement.name == name]
        # Where a scope is wanted, imports of a module come first. Anywhere else, imports of a member do.
        wants_scope = kinds == SCOPES
        statements.sort(key=lambda statement: bool(statement.member) == wants_scope)
        attempts = (self.follow(source_path, statement, kinds) for statement in dict.fromkeys(statements))
        return self._unless_circular(source_path, name, kinds, _merged(attempts)) if statements else Referent()

    def follow(self, source_path: str, statement: Import, kinds: Kinds) -> Referent:
        """What one import of `source_path` binds."""
        if not statement.member:
            files = module_files(self._workspace, source_path, statement.module)
            declarations = self._renamed(files[0], "", kinds).declarations if files else ()
            return Referent(declarations, files if Kind.NAMESPACE in kinds else ())
        module = self._module(source_path, statement.module)
        if statement.member == "*":
            return module
        if referent := self.inside(module, statement.member, kinds):
            return referent
        if statement.member == "default":  # It may be built at run time. Its file is still the right place.
            return self.inside(module, statement.name, kinds) or module
        modules = self._module_system(source_path)
        submodule = modules.submodule(statement.module, statement.member) if modules else None
        return self.module_at(source_path, submodule) if submodule else Referent()

    def _module(self, source_path: str, module: str) -> Referent:
        """What an import takes its members from. Where paths need no import, this one is looked up like any other."""
        modules = self._module_system(source_path)
        if modules is None or modules.paths_need_import:
            return self.module_at(source_path, module)
        parts = tuple(module.split(modules.language.separator))
        referent, rest = self._in_file(source_path, (), parts[0], SCOPES, modules), parts[1:]
        if not referent:
            referent, rest = self._by_path(source_path, parts, modules)
        for part in rest:
            referent = self.inside(referent, part, SCOPES)
        return referent

    def module_at(self, source_path: str, module: str) -> Referent:
        """The files of a module, or the type inside them that the end of its name means."""
        referent = Referent(module=module_files(self._workspace, source_path, module))
        modules = self._module_system(source_path)
        for part in modules.inner_names(module) if modules else ():
            referent = self.inside(referent, part, TYPES)
        return referent

    def _by_path(self, source_path: str, parts: QualifiedName, modules: ModuleSystem) -> tuple[Referent, QualifiedName]:
        """The longest start of a name that is the name of a module."""
        for size in range(len(parts), 0, -1):
            module = modules.language.separator.join(parts[:size])
            if not modules.inner_names(module) and (files := module_files(self._workspace, source_path, module)):
                return Referent(module=files), parts[size:]
        return Referent(), ()

    def _in_file(
        self,
        source_path: str,
        scope: QualifiedName,
        name: str,
        kinds: Kinds,
        modules: ModuleSystem,
        sees: Sees = _is_shared,
    ) -> Referent:
        """What a file declares in the scopes around a place, else what it imports by name."""
        named = self._named(
            source_path, name, kinds - (MEMBERS if modules.language.members_need_self else {Kind.CONSTRUCTOR})
        )
        for size in range(len(scope), -1, -1):
            if in_scope := best(
                [declaration for declaration in named if declaration.scope == scope[:size] and sees(declaration)]
            ):
                return self.instead_of(in_scope, kinds) or Referent(in_scope)
        return self.bound(source_path, name, kinds)

    def instead_of(self, declarations: Sequence[LocatedDeclaration], kinds: Kinds) -> Referent:
        """If a usual build has none of these declarations and imports the name, return what it imports, then them."""
        source_path, name = declarations[0].location.path, declarations[0].name
        is_imported = any(statement.name == name for statement in self._outlines.imports(source_path))
        if not is_imported or any(is_active(self._workspace, source_path, each) for each in declarations):
            return Referent()
        real = self.bound(source_path, name, kinds)
        return Referent([*real.declarations, *declarations]) if real.declarations else real

    def _in_own_package(self, source_path: str, name: str, kinds: Kinds) -> Referent:
        language = source_language(self._workspace, source_path)
        if language is None:
            return Referent()

        def find() -> list[str]:
            model = project_model(self._workspace, language)
            folders = model.package_folders(source_path)
            files = [file for folder in folders for file in family_files(self._workspace, language, folder)]
            return model.module_files(source_path, files)

        return self._in_module(self._workspace.remember(("package", source_path), find, len), name, kinds)

    def _package_called(self, source_path: str, name: str, language: Language) -> Referent:
        """An imported package whose name is not the end of its path."""
        model = project_model(self._workspace, language)
        statements = (each for each in self._outlines.imports(source_path) if not each.member and each.name)
        packages = (module_files(self._workspace, source_path, statement.module) for statement in statements)
        return Referent(module=next((files for files in packages if files and model.package_name(files) == name), []))

    def _global(self, source_path: str, name: str, kinds: Kinds, language: Language) -> Referent:
        files = project_model(self._workspace, language).global_files(source_path, name, kinds)
        return first_found(Referent(self._top_level(file, name, kinds)) for file in files)

    def _in_module(self, files: Sequence[str], name: str, kinds: Kinds) -> Referent:
        modules = self._module_system(files[0]) if files else None
        if modules is None:
            return Referent()
        if modules.language.folder_is_package:
            # A file that is named after a thing most likely declares it.
            likely_first = sorted(files, key=lambda file: paths.name(file).partition(".")[0] != name)
            declarations = filter(None, (self._top_level(file, name, kinds) for file in likely_first))
            return Referent(list(chain(*declarations)) if modules.has_platform_files else next(declarations, []))
        exported = first_found(self._export(file, name, kinds, modules) for file in files)
        # A module that only a `*` import reaches does not hide the package's own submodule of that name.
        if exported.declarations or (exported and self.bound(files[0], name, kinds)):
            return exported
        submodule = modules.implicit_submodule(files[0], name) if Kind.NAMESPACE in kinds else None
        if submodule and (found := module_files(self._workspace, files[0], submodule)):
            return Referent(module=found)
        return exported or self._renamed(files[0], name, kinds) or self._introduced(files[0], name)

    def _export(self, source_path: str, name: str, kinds: Kinds, modules: ModuleSystem) -> Referent:
        if modules.hides_locals:
            declarations = self._top_level(source_path, name, kinds)
            return Referent([each for each in declarations if each.visibility is Visibility.ANYWHERE])
        return self._in_file(source_path, (), name, kinds, modules) or self._through_wildcards(source_path, name, kinds)

    def _through_wildcards(self, source_path: str, name: str, kinds: Kinds) -> Referent:
        wildcards = [each for each in self._outlines.imports(source_path) if each.member == "*" and not each.name]
        if not wildcards or name == "default":
            return Referent()
        latest_first = wildcards[::-1][:_MAX_WILDCARDS]  # A later `*` import overrides an earlier one.
        attempts = (self._by_wildcard(self.follow(source_path, each, kinds), name, kinds) for each in latest_first)
        return self._unless_circular(source_path, f"*{name}", kinds, attempts)

    def _by_wildcard(self, module: Referent, name: str, kinds: Kinds) -> Referent:
        """What a `*` import takes from a module under a name."""
        referent = self.inside(module, name, kinds)
        modules = self._module_system(module.module[0]) if referent and module.module else None
        if modules is None or not modules.has_export_lists:
            return referent
        origin = self._workspace.source_of(module.module[0])
        listed = modules.export_list(origin.string) if origin else None
        return referent if listed is None or name in listed else Referent()

    def _declared_in(self, owner: LocatedDeclaration, name: str, kinds: Kinds) -> Referent:
        source_path, scope = owner.location.path, (*owner.scope, owner.name)
        members = [member for member in self._named(source_path, name, kinds) if member.scope == scope]
        language = (
            None if members or owner.kind is not Kind.NAMESPACE else source_language(self._workspace, source_path)
        )
        if language is None or language.has_global_names:
            return Referent(best(members))
        # The imports of a file are not told apart by the inline module that they stand in.
        return self.bound(source_path, name, kinds) or self._through_wildcards(source_path, name, kinds)

    def _renamed(self, source_path: str, exported: str, kinds: Kinds) -> Referent:
        """What a file exports as `exported`, and itself calls by another name."""
        reader, modules = self._export_reader(source_path), self._module_system(source_path)
        local = reader.local_name(exported) if reader else None
        return self._in_file(source_path, (), local, kinds, modules) if local and modules else Referent()

    def _introduced(self, source_path: str, name: str) -> Referent:
        reader = self._export_reader(source_path)
        span = reader.introduction(name) if reader else None
        origin = self._workspace.source_of(source_path) if span else None
        return introduction(origin, name, span) if origin and span else Referent()

    def _export_reader(self, source_path: str) -> ExportReader | None:
        language = source_language(self._workspace, source_path)
        reader = language.implementation(ExportReader) if language else ExportReader
        origin = self._workspace.source_of(source_path) if reader is not ExportReader else None
        return reader(origin.string) if origin else None

    def _top_level(self, source_path: str, name: str, kinds: Kinds) -> list[LocatedDeclaration]:
        return best([declaration for declaration in self._named(source_path, name, kinds) if not declaration.scope])

    def _named(self, source_path: str, name: str, kinds: Kinds) -> list[LocatedDeclaration]:
        return [declaration for declaration in self._outlines.named(source_path, name) if declaration.kind in kinds]

    def _unless_circular(self, source_path: str, name: str, kinds: Kinds, attempts: Iterator[Referent]) -> Referent:
        self._steps += 1
        key = source_path, name, kinds
        if key in self._in_progress or self._steps > _MAX_STEPS or len(self._in_progress) > _MAX_DEPTH:
            return Referent()
        self._in_progress.add(key)
        try:
            return first_found(attempts)
        finally:
            self._in_progress.remove(key)

    def _module_system(self, source_path: str) -> ModuleSystem | None:
        language = source_language(self._workspace, source_path)
        return ModuleSystem.of(language) if language else None
