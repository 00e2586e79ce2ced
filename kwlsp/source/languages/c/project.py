"""Include paths, from a `compile_commands.json`."""

import json
import re
from collections.abc import Iterable
from functools import partial

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.project import ProjectModel, listed, strings

_DATABASES = "compile_commands.json", "build/compile_commands.json"
_INCLUDE_FLAG = re.compile(r"""(?:^|\s)"?(?:-I|/I|-iquote|-isystem|-idirafter)"?\s*+(?:"([^"]*+)"|([^\s"]++))""")
_DRIVE = re.compile(r"[A-Za-z]:/")


class CProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterable[Target]:
        folder = paths.parent(importer)
        stated = self.files.remember(("include path", folder), partial(self._include_path, importer))
        beside, *elsewhere = conventional
        return [beside, *(Target(paths.join(each, module)) for each in stated), *elsewhere]

    def _include_path(self, importer: str) -> list[str]:
        """The path of the files that are compiled nearest to the importer. A header has no command of its own."""
        for database in self.nearest(importer, *_DATABASES)[:1]:
            by_folder = self.manifest(database, partial(_include_paths, paths.parent(database)))
            if isinstance(by_folder, dict) and by_folder:
                nearest = min(by_folder, key=lambda folder: paths.distance(f"{folder}/", importer))
                return [folder for folder in by_folder[nearest] if paths.within(folder, self.files.top)]
        return []


def _include_paths(own_folder: str, text: str) -> dict[str, dict[str, None]]:
    """The include folders in order, for each folder that has a compiled file."""
    by_folder: dict[str, dict[str, None]] = {}
    for entry in listed(json.loads(text)):
        directory = _resolved(own_folder, "".join(strings(entry, "directory")))
        arguments = (f'"{argument}"' if " " in argument else argument for argument in strings(entry, "arguments"))
        command = " ".join([*strings(entry, "command"), *arguments])
        folders = (_resolved(directory, quoted or plain) for quoted, plain in _INCLUDE_FLAG.findall(command))
        for file in strings(entry, "file"):
            by_folder.setdefault(paths.parent(_resolved(directory, file)), {}).update(dict.fromkeys(folders))
    return by_folder


def _resolved(directory: str, written: str) -> str:
    path = written.replace("\\", "/")
    if _DRIVE.match(path):
        return paths.join(path[:2].upper(), path[3:])
    return paths.join("/", path[1:]) if path.startswith("/") else paths.join(directory, path)
