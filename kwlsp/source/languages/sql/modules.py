"""Where dbt's `ref('name')` leads."""

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class SqlModuleSystem(ModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        """A model or a seed is named after its file, in any folder of the project."""
        return [Target(module + suffix, anywhere=True) for suffix in (".sql", ".csv", ".py")]
