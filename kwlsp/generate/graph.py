"""Works out which subjects import which, and how many use each declaration."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.generate.items import SECTION
from kwlsp.generate.outline import Outline
from kwlsp.resolve.modules import module_files
from kwlsp.source.languages import language_of
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.workspace import Workspace

Declared = tuple[str, str]  # a subject, and a name that it declares


class Neighbours(NamedTuple):
    """The files that a subject imports, and those that import it. Only files that have pages count."""

    imports: dict[tuple[str, str], list[str]]  # by module and member; the member is empty for the module itself
    importers: list[str]  # Those that import one of its names through a re-export are among them.


class ImportGraph:
    def __init__(self, workspace: Workspace, outlines: Mapping[str, Outline]) -> None:
        self._outlines = outlines
        self.neighbours = _imports(workspace, outlines)
        self.users = Counter[Declared]()  # how many other files use each declaration
        self._declared = cache(self._names_in)
        self._origin = cache(self._find)
        self._offered = cache(self._names_offered)
        in_folder = defaultdict[str, list[str]](list)
        for path in outlines:
            if (language := language_of(path)) and language.folder_is_package:
                in_folder[paths.parent(path)].append(path)
        for path in outlines:
            used = set(self._imported_by_name(path))
            imported = {file for files in self.neighbours[path].imports.values() for file in files}
            for file in (imported | {file for file, _ in used}) - {path}:
                self.neighbours[file].importers.append(path)
            used.update(self._mentioned(path, in_folder[paths.parent(path)]))
            # A file such as `__init__.py` mostly passes on the names of its folder, which is no use of them.
            own = paths.parent(path) if _stands_for_folder(path) else path
            self.users.update((file, name) for file, name in used if not paths.within(file, own))

    def _imported_by_name(self, path: str) -> Iterator[Declared]:
        imports = self.neighbours[path].imports
        for module, member, name in self._outlines[path].imports:
            if member not in ("", "*") and (module, member) not in imports:
                for file in imports.get((module, ""), ()):
                    # A default export usually has the name that its importers give it.
                    if origin := self._origin(file, member) or (member == "default" and self._origin(file, name)):
                        yield origin

    def _mentioned(self, path: str, same_package: list[str]) -> Iterator[Declared]:
        """Where a file sees a whole module, any word of it that the module declares counts as a use."""
        outline, imports = self._outlines[path], self.neighbours[path].imports
        keys = {(module, "" if member == "*" else member) for module, member, _ in outline.imports}
        modules = [*(imports[key] for key in keys if key in imports), *filter(None, [same_package])]
        words = outline.words() if modules else set()
        for files in modules:
            offered = self._offered(tuple(files))
            yield from (offered[name] for name in offered.keys() & words)

    def _names_offered(self, files: tuple[str, ...]) -> dict[str, Declared]:
        """Return the names that the files declare, or pass on from their imports."""
        offered: dict[str, Declared] = {}
        waiting, seen = deque(files), set(files)
        while waiting:
            file = waiting.popleft()
            offered.update({name: (file, name) for name in self._declared(file) if name not in offered})
            for module, member, name in self._outlines[file].imports:
                if member == "*":
                    new = [other for other in self.neighbours[file].imports.get((module, ""), ()) if other not in seen]
                    seen.update(new)
                    waiting += new
                elif member and name not in offered and (origin := self._origin(file, name)):
                    offered[name] = origin
        return offered

    def _names_in(self, file: str) -> frozenset[str]:
        return frozenset(entry for entry, kind, _ in self._outlines[file].names if kind != SECTION)

    def _find(self, start: str, wanted: str) -> Declared | None:
        """Follow a name that a file offers through its imports, to the file that declares it."""
        waiting, seen = [(start, wanted)], set[Declared]()
        while waiting:
            file, name = place = waiting.pop()
            if place in seen:
                continue
            seen.add(place)
            if name in self._declared(file):
                return place
            imports, written = self.neighbours[file].imports, self._outlines[file].imports
            named = [(module, member) for module, member, local in written if local == name]
            for module, member in reversed(named or [(module, name) for module, member, _ in written if member == "*"]):
                if member and (module, member) not in imports:
                    declared_as = name if member == "default" else member
                    waiting += ((other, declared_as) for other in imports.get((module, ""), ()))
        return None


def _stands_for_folder(path: str) -> bool:
    language = language_of(path)
    return language is not None and paths.name(path).partition(".")[0] in language.folder_files


def _imports(workspace: Workspace, outlines: Mapping[str, Outline]) -> dict[str, Neighbours]:
    graph = {path: Neighbours({}, []) for path in outlines}
    # In `from a import b`, `b` can be a module only if some file or folder has that name.
    stems = {part.partition(".")[0] for path in outlines for part in path.split("/")}
    for path, outline in outlines.items():
        language = language_of(path)
        modules = {(module, ""): module for module, _, _ in outline.imports}
        for module, member, _ in outline.imports:
            if member in stems and language and (inner := ModuleSystem.of(language).submodule(module, member)):
                modules[module, member] = inner
        imports = graph[path].imports
        for key, module in modules.items():
            files = [file for file in module_files(workspace, path, module) if file in outlines and file != path]
            if files and files != imports.get((key[0], "")):
                imports[key] = files
    return graph
