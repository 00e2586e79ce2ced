"""Where a file that PHP includes is. A `use` names no file, and is looked up by its namespace."""

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class PhpModuleSystem(ModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        # Of `__DIR__ . '/lib.php'` only the string is known.
        return super().targets(importer, module.lstrip("/"), top) if "." in module else []
