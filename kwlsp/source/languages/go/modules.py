"""Where a Go import leads."""

import re

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_STANDARD_PACKAGES = frozenset({
    "archive", "compress", "container", "crypto", "database", "debug", "encoding", "go", "hash", "html", "image",
    "index", "io", "log", "math", "mime", "net", "os", "path", "regexp", "runtime", "sync", "testing", "text",
    "time", "unicode",
})  # fmt: skip
_MAX_PARTS = 32


class GoModuleSystem(ModuleSystem):
    methods_span_package = True
    has_platform_files = True

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        if module.startswith("."):
            return [Target(paths.join(paths.parent(importer), module), package=True)]
        parts = module.split("/")[:_MAX_PARTS]
        if len(parts) == 1 or parts[0] in _STANDARD_PACKAGES:
            return []
        # An import path starts with the module's name, which only go.mod knows. Without one, each ending is tried.
        folders = paths.ancestors(importer, top)[::-1]
        packages = [paths.join(folder, "/".join(parts[skip:])) for skip in range(len(parts)) for folder in folders]
        name = re.sub(r"/v\d+$", "", module).rpartition("/")[2]
        packages += (folder for folder in folders if paths.name(folder) == name)
        return [Target(package, package=True) for package in packages]

    def scope(self, relative_path: str) -> tuple[str, ...]:
        folders = relative_path.split("/")[:-1]
        return tuple(folders[-1:])
