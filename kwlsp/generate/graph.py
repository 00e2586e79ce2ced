"""Works out which subjects import which."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from kwlsp.generate.outline import Outline
from kwlsp.resolve.modules import module_files
from kwlsp.source.languages import language_of
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.workspace import Workspace


class Neighbours(NamedTuple):
    """The files that a subject imports, and those that import it. Only files that have pages count."""

    imports: dict[tuple[str, str], list[str]]  # by module and member; the member is empty for the module itself
    importers: list[str]


def neighbours(workspace: Workspace, outlines: Mapping[str, Outline]) -> Mapping[str, Neighbours]:
    graph: dict[str, Neighbours] = defaultdict(lambda: Neighbours({}, []))
    # In `from a import b`, `b` can be a module only if some file or folder has that name.
    stems = {part.partition(".")[0] for path in outlines for part in path.split("/")}
    for path, outline in outlines.items():
        language = language_of(path)
        modules = {(module, ""): module for module, _ in outline.imports}
        for module, member in outline.imports:
            if member in stems and language and (inner := ModuleSystem.of(language).submodule(module, member)):
                modules[module, member] = inner
        imports = graph[path].imports
        for key, module in modules.items():
            files = [file for file in module_files(workspace, path, module) if file in outlines and file != path]
            if files and files != imports.get((key[0], "")):
                imports[key] = files
        for file in {file for files in imports.values() for file in files}:
            graph[file].importers.append(path)
    return graph
