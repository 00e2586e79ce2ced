"""Go's modules, from `go.mod` and `go.work`."""

import re
import shlex
from collections.abc import Iterable, Sequence

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.project import ProjectModel, listed

_PACKAGE = re.compile(r"^package\s+(\w+)", re.MULTILINE)


class GoProjectModel(ProjectModel):
    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterable[Target]:
        manifests = self.nearest(importer, "go.mod")
        if module.startswith(".") or not manifests or not self._module_path(manifests[0]):
            return conventional
        folders = self._modules(manifests[0])
        for workspace in self.nearest(importer, "go.work")[:1]:
            folders |= self._modules(workspace)
        prefixes = sorted((path for path in folders if paths.within(module, path)), key=len, reverse=True)
        packages = [paths.join(folders[prefix], f".{module[len(prefix) :]}") for prefix in prefixes]
        packages.append(paths.join(paths.parent(manifests[0]), f"vendor/{module}"))
        return [Target(package, package=True) for package in packages]

    def module_files(self, importer: str, found: list[str]) -> list[str]:
        """Go ignores a file that starts with `_` or `.`. Only a folder's tests see its test files, which come last."""
        found = [file for file in found if file == importer or not paths.name(file).startswith(("_", "."))]
        sees_tests = importer.endswith("_test.go") and bool(found) and paths.parent(found[0]) == paths.parent(importer)
        files = [file for file in found if not file.endswith("_test.go")]
        return files + [file for file in found if sees_tests and file.endswith("_test.go")]

    def package_name(self, files: Sequence[str]) -> str | None:
        def read() -> str | None:
            clauses = filter(None, (_PACKAGE.search(self.files.text(file)) for file in files))
            return next((clause[1] for clause in clauses if clause[1] != "main"), None)

        return self.files.remember(("package name", files[0]), read)

    def _modules(self, manifest: str) -> dict[str, str]:
        """The folder of each module that a `go.mod` or `go.work` places on the disk, by the module's path."""
        folder, directives = paths.parent(manifest), self.manifest(manifest, _directives)
        used = [folder, *(paths.join(folder, words[0]) for words in listed(directives, "use"))]
        modules = {path: each for each in used if (path := self._module_path(paths.join(each, "go.mod")))}
        for words in listed(directives, "replace"):
            if "=>" in words and words[-1].startswith("."):
                modules[words[0]] = paths.join(folder, words[-1].replace("\\", "/"))
        return modules

    def _module_path(self, manifest: str) -> str:
        return next((words[0] for words in listed(self.manifest(manifest, _directives), "module")), "")


def _directives(text: str) -> dict[str, list[list[str]]]:
    """The arguments of each directive, by its verb. A verb applies to its line, or to a block in parentheses."""
    directives: dict[str, list[list[str]]] = {}
    block = ""
    for line in text.splitlines():
        words = [word.strip('"') for word in shlex.split(line.partition("//")[0].replace("(", " ( "), posix=False)]
        if words[1:] == ["("] or words == [")"]:
            block = words[0].strip(")")
        elif words:
            verb, *arguments = [block, *words] if block else words
            if arguments:
                directives.setdefault(verb, []).append(arguments)
    return directives
