"""Where a JavaScript or TypeScript import leads."""

import re

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".js.flow")
_SOURCE_ALIASES = ("@/", "~/", "#/")  # By convention these stand for the project's source folder.


class JavaScriptModuleSystem(ModuleSystem):
    own_prefixes = (".", *_SOURCE_ALIASES)

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        if module.startswith(_SOURCE_ALIASES):
            folders = paths.ancestors(importer, top)
            stems = [paths.join(folder, source + module[2:]) for folder in folders for source in ("src/", "")]
        elif module.startswith("."):
            stems = [paths.join(paths.parent(importer), module)]
        else:
            return []
        return [Target(path) for stem in stems for path in module_paths(stem)]


def module_paths(stem: str) -> list[str]:
    as_written = [stem] if re.search(r"\.\w+$", stem) else []
    bare = re.sub(r"\.[mc]?jsx?$", "", stem)  # TypeScript imports `a.ts` as `a.js`.
    return as_written + [base + suffix for base in (bare, f"{stem}/index") for suffix in _SUFFIXES]
