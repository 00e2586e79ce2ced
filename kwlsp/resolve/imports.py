"""Follows a name through imports and re-exports, in the languages whose files are modules or packages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.pages.origin import Origin
from kwlsp.resolve.modules import family_files, module_files, source_language
from kwlsp.source.chains import type_names
from kwlsp.source.languages import Language
from kwlsp.source.model import TYPES, Form, Import, Kind, Use, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_STEPS = 2_000  # files looked into for one name
_MAX_DEPTH = 40
_KIND_ORDER = dict.fromkeys(Kind, 1) | dict.fromkeys(TYPES, 0) | {Kind.FIELD: 2, Kind.NAMESPACE: 3}


class Referent(NamedTuple):
    """What a name refers to: declarations, or the files of a module. It is false if nothing was found."""

    declarations: Sequence[LocatedDeclaration] = ()
    module: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.declarations or self.module)


def imported(workspace: Workspace, origin: Origin, name: str) -> Referent:
    """Where `name` leads if the origin imports it, imports from it, or imports it under another name."""
    search, source_path = ImportSearch(workspace), origin.file.path
    imports = workspace.outlines.imports(source_path)
    if referent := _first(search.follow(source_path, statement) for statement in imports if statement.name == name):
        return referent
    if any(statement.module == name for statement in imports) and (files := module_files(workspace, source_path, name)):
        return Referent(module=files)
    return _first(search.follow(source_path, statement) for statement in imports if statement.member == name)


def named_module(workspace: Workspace, origin: Origin, name: str) -> Referent:
    """The module that `name` is a part of the path of: `nn` for `import torch.nn.init`, `shape` for `"shape.h"`."""
    for statement in workspace.outlines.imports(origin.file.path):
        module = _module_up_to(name, statement, origin.language)
        if module and (files := module_files(workspace, origin.file.path, module)):
            return Referent(module=files)
    return Referent()


def used(workspace: Workspace, origin: Origin, name: str, uses: Iterable[Use]) -> Referent:
    """What the first of `uses` that can be resolved refers to, going by imports, the file's package and base types."""
    return _first(ImportSearch(workspace).resolve(origin.file.path, use.scope, (*use.qualifier, name)) for use in uses)


def best(declarations: Sequence[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """One name's declarations in one file, in the order to offer them.

    A forward declaration yields to a complete one and a constructor to its type. A namespace is offered once.
    """
    offered = [declaration for declaration in declarations if declaration.form is not Form.FORWARD]
    offered = offered or list(declarations[:1])
    has_type = any(declaration.kind in TYPES for declaration in offered)
    namespaces = set()
    kept = []
    for declaration in offered:
        if declaration.kind is Kind.NAMESPACE:
            if declaration.scope in namespaces:
                continue
            namespaces.add(declaration.scope)
        if not (has_type and declaration.kind is Kind.CONSTRUCTOR):
            kept.append(declaration)
    return sorted(kept, key=_offer_order)


def _offer_order(declaration: LocatedDeclaration) -> tuple[bool, int, int]:
    return declaration.visibility is Visibility.FUNCTION, _KIND_ORDER[declaration.kind], len(declaration.scope)


def _first(attempts: Iterable[Referent]) -> Referent:
    return next(filter(None, attempts), Referent())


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


class ImportSearch:
    """One walk through imports. It keeps track of where it is, because imports may run in circles."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._outlines = workspace.outlines
        self._in_progress: set[tuple[str, tuple[str, ...]]] = set()
        self._steps = 0

    def follow(self, source_path: str, statement: Import) -> Referent:
        """What one import of `source_path` binds."""
        files = module_files(self._workspace, source_path, statement.module)
        if statement.member in ("", "*"):
            return Referent(module=files)
        is_default = statement.member == "default"
        if referent := self._in_module(files, statement.name if is_default else statement.member):
            return referent
        modules = self._module_system(source_path)
        submodule = modules.submodule(statement.module, statement.member) if modules else None
        if submodule and (submodule_files := module_files(self._workspace, source_path, submodule)):
            return Referent(module=submodule_files)
        # A default export may be built at run time. Its file is still the right place.
        return Referent(module=files if is_default else [])

    def resolve(self, source_path: str, scope: tuple[str, ...], parts: tuple[str, ...]) -> Referent:
        """What a qualified name means in `source_path`, from inside `scope`."""
        return self.inside(*self._resolve_start(source_path, scope, parts))

    def inside(self, referent: Referent, parts: Sequence[str]) -> Referent:
        """What `parts` name, one within the other, in a module or a type."""
        for part in parts:
            if referent.module:
                referent = self._in_module(referent.module, part)
            else:
                referent = _first(self._member(owner, part) for owner in referent.declarations)
        return referent

    def _resolve_start(
        self, source_path: str, scope: tuple[str, ...], parts: tuple[str, ...]
    ) -> tuple[Referent, tuple[str, ...]]:
        """What the start of a qualified name means, and the parts that are left."""
        modules = self._module_system(source_path)
        if modules is None:
            return Referent(), ()
        language, first, rest = modules.language, parts[0], parts[1:]
        named = self._outlines.named(source_path, first)
        owners = [owner for owner in named if owner.kind in TYPES or owner.kind is Kind.NAMESPACE]
        for size in range(len(scope), -1, -1):
            if in_scope := [owner for owner in owners if owner.scope == scope[:size]]:
                return Referent(in_scope), rest
        if referent := self._export(source_path, first):
            return referent, rest
        if language.folder_is_package:
            return self._in_module(family_files(self._workspace, language, paths.parent(source_path)), first), rest
        # `import a.b` binds `a` too.
        is_bound = any(statement.name.startswith(f"{first}.") for statement in self._outlines.imports(source_path))
        if is_bound or not modules.paths_need_import:
            for size in range(len(parts), 0, -1):
                if files := module_files(self._workspace, source_path, language.separator.join(parts[:size])):
                    return Referent(module=files), parts[size:]
        return Referent(), ()

    def _in_module(self, files: Sequence[str], name: str) -> Referent:
        referent = _first(self._export(file, name) for file in files)
        if referent or not files:
            return referent
        modules = self._module_system(files[0])
        submodule = modules.implicit_submodule(files[0], name) if modules else None
        return Referent(module=module_files(self._workspace, files[0], submodule) if submodule else [])

    def _export(self, source_path: str, name: str) -> Referent:
        return self._first_unless_circular(source_path, (name,), self._export_candidates(source_path, name))

    def _export_candidates(self, source_path: str, name: str) -> Iterator[Referent]:
        declarations = self._outlines.named(source_path, name)
        yield Referent(best([declaration for declaration in declarations if not declaration.scope]))
        imports = self._outlines.imports(source_path)
        yield from (self.follow(source_path, statement) for statement in imports if statement.name == name)
        for statement in reversed(imports):  # A later `*` import overrides an earlier one.
            if statement.member == "*" and not statement.name:
                yield self._in_module(module_files(self._workspace, source_path, statement.module), name)
        modules = self._module_system(source_path)
        if modules and (scope := modules.member_scope(source_path)):
            yield Referent([declaration for declaration in declarations if declaration.scope == scope])

    def _member(self, owner: LocatedDeclaration, name: str) -> Referent:
        qualified = (*owner.scope, owner.name, name)
        return self._first_unless_circular(owner.location.path, qualified, self._member_candidates(owner, name))

    def _member_candidates(self, owner: LocatedDeclaration, name: str) -> Iterator[Referent]:
        source_path = owner.location.path
        modules = self._module_system(source_path)
        files = [source_path]
        if modules and modules.methods_span_package:
            files = family_files(self._workspace, modules.language, paths.parent(source_path))
        scope = (*owner.scope, owner.name)
        for file in files:
            yield Referent(best([member for member in self._outlines.named(file, name) if member.scope == scope]))
        for base in type_names(owner.bases):
            yield self.resolve(source_path, owner.scope, (*base, name))

    def _first_unless_circular(self, source_path: str, name: tuple[str, ...], attempts: Iterator[Referent]) -> Referent:
        self._steps += 1
        key = source_path, name
        if key in self._in_progress or self._steps > _MAX_STEPS or len(self._in_progress) > _MAX_DEPTH:
            return Referent()
        self._in_progress.add(key)
        try:
            return _first(attempts)
        finally:
            self._in_progress.remove(key)

    def _module_system(self, source_path: str) -> ModuleSystem | None:
        language = source_language(self._workspace, source_path)
        return ModuleSystem.of(language) if language else None
