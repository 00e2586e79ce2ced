"""Java's packages. One package may have a folder under each source root, such as `src/main` and `src/test`."""

import re

from kwlsp.base import paths
from kwlsp.source.project import ProjectModel

_PACKAGE = re.compile(r"^[ \t]*+package\s+([\w.]+)\s*;", re.MULTILINE)


class JavaProjectModel(ProjectModel):
    def package_folders(self, file: str) -> list[str]:
        own, package = paths.parent(file), self.package_of(file)
        tail = "/" + package.replace(".", "/")
        others = [folder for folder in self.files.folders(file) if folder.endswith(tail) and folder != own]
        return [own, *sorted(others, key=lambda folder: (paths.distance(folder, file), folder))] if package else [own]

    def package_of(self, file: str) -> str:
        statement = _PACKAGE.search(self.files.text(file))
        return statement[1] if statement else ""
