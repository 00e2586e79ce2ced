"""Where a Java import leads."""

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem, below


class JavaModuleSystem(ModuleSystem):
    has_submodules = True

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        parts = module.split(".")
        if parts[0] in ("java", "javax"):
            return []
        for count, part in enumerate(parts, 1):
            if part[:1].isupper():  # By convention this is the outermost class, which names the file.
                return [Target("/".join(parts[:count]) + ".java", anywhere=True)]
        package = "/".join(parts)
        above = [Target(paths.join(folder, package), package=True) for folder in paths.ancestors(importer, top)]
        return [*above, Target(package, anywhere=True, package=True)]

    def member_scope(self, file: str) -> tuple[str, ...]:
        """A static import takes the members of the class that the file is named after."""
        return (paths.name(file).partition(".")[0],)

    def scope(self, relative_path: str) -> tuple[str, ...]:
        folders = relative_path.split("/")[:-1]
        return tuple(below(below(folders, "src"), "java"))
