"""Where `include` and `add_subdirectory` lead."""

from kwlsp.base import paths
from kwlsp.source.languages.shell.modules import ShellModuleSystem
from kwlsp.source.model import Kind, Target


class CMakeModuleSystem(ShellModuleSystem):
    """As in a shell script, only what follows the last expansion of a path is known."""

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        if module.endswith((".cmake", ".txt")):
            return super().targets(importer, module, top)
        subdirectory = super().targets(importer, f"{module}/CMakeLists.txt", top)[:1]
        return subdirectory + super().targets(importer, f"{module}.cmake", top)

    def sees(self, user: str, declarer: str, kind: Kind) -> bool:
        """A folder's variable reaches only the folders below it. A `.cmake` file may be included from anywhere."""
        if kind is not Kind.VARIABLE or declarer.endswith(".cmake") or user.endswith(".cmake"):
            return True
        return paths.within(user, paths.parent(declarer))
