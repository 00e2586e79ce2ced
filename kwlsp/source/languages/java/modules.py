"""Where a Java import leads."""

from itertools import dropwhile

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem, below


class JavaModuleSystem(ModuleSystem):
    has_submodules = True
    allows_full_paths = True

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        parts = module.split(".")
        if parts[0] in ("java", "javax"):
            return []
        for count, part in enumerate(parts, 1):
            if part[:1].isupper():  # By convention this is the outermost class, which names the file.
                return [Target("/".join(parts[:count]) + ".java", anywhere=True)]
        return [Target("/".join(parts), anywhere=True, package=True)]

    def inner_names(self, module: str) -> list[str]:
        return list(dropwhile(lambda part: not part[:1].isupper(), module.split(".")))

    def scope(self, relative_path: str) -> tuple[str, ...]:
        folders = relative_path.split("/")[:-1]
        return tuple(below(below(folders, "src"), "java"))
