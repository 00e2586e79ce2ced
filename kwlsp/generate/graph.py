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
        self._starred = cache(self._files_starred_by)
        self._seen_through = cache(self._files_seen_through)
        self._offering = defaultdict[str, set[str]](set)  # by name, the files that declare it or pass it on
        for path, outline in outlines.items():
            passed_on = (name for _, member, name in outline.imports if member not in ("", "*"))
            for name in (*self._declared(path), *(name for name in passed_on if self._origin(path, name))):
                self._offering[name].add(path)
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
        views = [self._seen_through(tuple(files)) for files in modules]
        visible = set[str]().union(*views)
        for name in self._offering.keys() & outline.words() if views else ():
            files = self._offering[name] & visible
            if len(files) > 1:  # In each module, the nearest file hides the others.
                files = {min(rivals, key=view.__getitem__) for view in views if (rivals := view.keys() & files)}
            yield from filter(None, (self._origin(file, name) for file in files))

    def _files_seen_through(self, files: tuple[str, ...]) -> dict[str, int]:
        """Return the files and those of which they import everything, each with its rank. The nearest are first."""
        ranks = {file: rank for rank, file in enumerate(dict.fromkeys(files))}
        waiting = deque(ranks)
        while waiting:
            for other in self._starred(waiting.popleft()):
                if other not in ranks:
                    ranks[other] = len(ranks)
                    waiting.append(other)
        return ranks

    def _files_starred_by(self, file: str) -> list[str]:
        modules = (module for module, member, _ in self._outlines[file].imports if member == "*")
        return [other for module in modules for other in self.neighbours[file].imports.get((module, ""), ())]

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
