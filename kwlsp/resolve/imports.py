"""Following imports, through re-exports: rule 2 of a definition, and rule 3 where files are modules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.pages.reader import Origin
from kwlsp.source.chains import type_names
from kwlsp.source.languages import Language, language_of
from kwlsp.source.model import TYPES, Form, Import, Kind, Target, Use, Visibility
from kwlsp.source.modules import submodule, targets
from kwlsp.workspace.outlines import Declared
from kwlsp.workspace.workspace import Workspace

_MOST_STEPS = 2_000  # files looked into for one name
_DEEPEST = 40
_ORDER = {**dict.fromkeys(TYPES, 0), Kind.FIELD: 2, Kind.NAMESPACE: 3}  # every other kind is 1


class Reached(NamedTuple):
    """Declarations, or the files of a module."""

    declarations: Sequence[Declared] = ()
    module: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.declarations or self.module)


def imported(workspace: Workspace, origin: Origin, name: str) -> Reached:
    """Where `name` leads if the origin imports it, or imports from it."""
    search, source_path = _Search(workspace), origin.file.path
    imports = workspace.outlines.imports(source_path)
    attempts = (
        (search.follow(source_path, each) for each in imports if each.name == name),
        (Reached(module=module_files(workspace, source_path, name)) for each in imports if each.module == name),
        (search.follow(source_path, each) for each in imports if each.member == name),
    )
    return next((reached for attempt in attempts for reached in attempt if reached), Reached())


def named_module(workspace: Workspace, origin: Origin, name: str) -> Reached:
    """The module that `name` is a part of the path of: `nn` for `import torch.nn.init`, `shape` for `"shape.h"`."""
    for each in workspace.outlines.imports(origin.file.path):
        file = paths.name(each.module)
        if name in (file, file.rpartition(".")[0]) and ("/" in each.module or each.member == "*"):
            module = each.module
        elif "/" not in each.module and origin.language and origin.language.file_is_module:
            separator = origin.language.separator
            before, found, _ = f"{separator}{each.module}{separator}".partition(f"{separator}{name}{separator}")
            module = (before + found)[len(separator) : -len(separator)] if found else ""
        else:
            continue
        if files := module_files(workspace, origin.file.path, module):
            return Reached(module=files)
    return Reached()


def used(workspace: Workspace, origin: Origin, name: str, use: Use) -> Reached:
    """What one use of `name` refers to, going by imports, the file's package and base types."""
    return _Search(workspace).resolve(origin.file.path, use.scope, (*use.qualifier, name))


def module_files(workspace: Workspace, source_path: str, module: str) -> list[str]:
    """The file, or the files of the package, that `module` means where `source_path` imports it."""
    importer = workspace.outlines.origin_path(source_path)
    language = language_of(importer)
    if language is None:
        origin = workspace.source_of(source_path)
        language = origin.language if origin else None
    if language is None:
        return []

    def find() -> list[str]:
        candidates = targets(language, importer, module, workspace.top)
        found = (_files(workspace, language, source_path, importer, target) for target in candidates)
        return next(filter(None, found), [])

    # An include means the same in all the files of a folder, and one chain has thousands of them.
    return workspace.remember(
        ("module", paths.parent(source_path) if language.family == "c" else source_path, module), find
    )


def siblings(workspace: Workspace, language: Language, folder: str) -> list[str]:
    """The source files of one language family in a folder."""
    named = ((name, language_of(name)) for name in workspace.files.names(folder))
    return [paths.join(folder, name) for name, other in named if other and other.family == language.family]


def best(declarations: Sequence[Declared]) -> list[Declared]:
    """One name's declarations in one file, in the order to offer them."""
    complete = [each for each in declarations if each.form is not Form.FORWARD] or list(declarations[:1])
    if any(each.kind in TYPES for each in complete):
        complete = [each for each in complete if each.kind is not Kind.CONSTRUCTOR]
    first = {each.scope: each for each in reversed(complete) if each.kind is Kind.NAMESPACE}
    once = [each for each in complete if each.kind is not Kind.NAMESPACE or first[each.scope] is each]
    return sorted(once, key=lambda it: (it.visibility is Visibility.FUNCTION, _ORDER.get(it.kind, 1), len(it.scope)))


class _Search:
    """One walk through imports, which may run in circles."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._open: set[tuple[str, tuple[str, ...]]] = set()
        self._steps = 0

    def follow(self, source_path: str, statement: Import) -> Reached:
        files = module_files(self.workspace, source_path, statement.module)
        if statement.member in ("", "*"):
            return Reached(module=files)
        wanted = statement.name if statement.member == "default" else statement.member
        reached = self._in_module(files, wanted)
        if not reached and (language := self._language(source_path)):
            inner = submodule(language, statement.module, statement.member)
            reached = Reached(module=module_files(self.workspace, source_path, inner) if inner else [])
        # A script's exports may be built at run time; its file is still the right place.
        return reached or Reached(module=files if statement.member == "default" else [])

    def resolve(self, source_path: str, scope: tuple[str, ...], parts: tuple[str, ...]) -> Reached:
        """A dotted name as `source_path` sees it from inside `scope`."""
        reached, rest = self._start(source_path, scope, parts)
        for part in rest:
            if reached.module:
                reached = self._in_module(reached.module, part)
            else:
                reached = next(filter(None, (self._member(each, part) for each in reached.declarations)), Reached())
        return reached

    def _start(
        self, source_path: str, scope: tuple[str, ...], parts: tuple[str, ...]
    ) -> tuple[Reached, tuple[str, ...]]:
        language = self._language(source_path)
        if language is None:
            return Reached(), ()
        for size in range(len(scope), -1, -1):
            local = [
                each for each in self.workspace.outlines.named(source_path, parts[0]) if each.scope == scope[:size]
            ]
            if found := [each for each in local if each.kind in TYPES or each.kind is Kind.NAMESPACE]:
                return Reached(found), parts[1:]
        if reached := self._exported(source_path, parts[0]):
            return reached, parts[1:]
        if language.folder_is_package:
            return self._in_module(siblings(self.workspace, language, paths.parent(source_path)), parts[0]), parts[1:]
        # `import a.b` binds `a` too, and Rust needs no import for `crate::a::f`.
        bound = any(each.name.startswith(f"{parts[0]}.") for each in self.workspace.outlines.imports(source_path))
        for size in range(len(parts), 0, -1) if bound or language.separator == "::" else ():
            if files := module_files(self.workspace, source_path, language.separator.join(parts[:size])):
                return Reached(module=files), parts[size:]
        return Reached(), ()

    def _in_module(self, files: Sequence[str], name: str) -> Reached:
        reached = next(filter(None, (self._exported(file, name) for file in files)), Reached())
        if not reached and files and paths.name(files[0]).startswith("__init__."):
            return Reached(module=module_files(self.workspace, files[0], f".{name}"))
        return reached

    def _exported(self, source_path: str, name: str) -> Reached:
        return self._first(source_path, (name,), self._exports(source_path, name))

    def _exports(self, source_path: str, name: str) -> Iterator[Reached]:
        declarations = self.workspace.outlines.named(source_path, name)
        yield Reached(best([each for each in declarations if not each.scope]))
        imports = self.workspace.outlines.imports(source_path)
        yield from (self.follow(source_path, each) for each in imports if each.name == name)
        for each in reversed(imports):  # a later import overrides an earlier one
            if each.member == "*" and not each.name:
                yield self._in_module(module_files(self.workspace, source_path, each.module), name)
        # Java's module is its class, whose static members are imported by name.
        stem = paths.name(source_path).partition(".")[0]
        if (language := self._language(source_path)) and language.folder_is_package:
            yield Reached([each for each in declarations if each.scope == (stem,)])

    def _member(self, owner: Declared, name: str) -> Reached:
        return self._first(owner.location.path, (*owner.scope, owner.name, name), self._members(owner, name))

    def _members(self, owner: Declared, name: str) -> Iterator[Reached]:
        source_path, language = owner.location.path, self._language(owner.location.path)
        spread = language and language.family == "go"  # a type's methods may be in any file of its package
        for file in (
            siblings(self.workspace, language, paths.parent(source_path)) if language and spread else [source_path]
        ):
            named = self.workspace.outlines.named(file, name)
            yield Reached(best([each for each in named if each.scope == (*owner.scope, owner.name)]))
        yield from (self.resolve(source_path, owner.scope, (*base, name)) for base in type_names(owner.bases))

    def _first(self, source_path: str, key: tuple[str, ...], attempts: Iterator[Reached]) -> Reached:
        self._steps += 1
        if (source_path, key) in self._open or self._steps > _MOST_STEPS or len(self._open) > _DEEPEST:
            return Reached()
        self._open.add((source_path, key))
        try:
            return next(filter(None, attempts), Reached())
        finally:
            self._open.remove((source_path, key))

    def _language(self, source_path: str) -> Language | None:
        return language_of(self.workspace.outlines.origin_path(source_path))


def _files(workspace: Workspace, language: Language, source_path: str, importer: str, target: Target) -> list[str]:
    if target.package:
        folders = [target.path]
        if target.anywhere:
            folders = [each for each in workspace.tree_around(importer).folders if each.endswith(f"/{target.path}")]
        return siblings(workspace, language, min(folders, key=lambda f: paths.distance(f, importer))) if folders else []
    path = workspace.nearest(target.path, importer) if target.anywhere else target.path
    if path and workspace.files.is_file(path):
        return [path]
    if source_path == importer:
        return []
    # A book without its sources: the module's docs page has a copy of it.
    if target.anywhere:
        page = workspace.nearest(target.path + DOCS_SUFFIX, source_path)
    else:
        page = paths.join(paths.parent(source_path), paths.relative(target.path, paths.parent(importer)) + DOCS_SUFFIX)
    return [page] if page and workspace.files.is_file(page) else []
