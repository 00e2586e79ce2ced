"""Where a module that Lua requires is."""

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem, below


class LuaModuleSystem(ModuleSystem):
    hides_locals = True

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        stem = module.replace(".", "/")
        files = f"{stem}.lua", f"{stem}/init.lua"
        above = [Target(paths.join(folder, file)) for folder in paths.ancestors(importer, top) for file in files]
        return above + [Target(file, anywhere=True) for file in files]

    def scope(self, relative_path: str) -> tuple[str, ...]:
        """By convention, the search path starts in a folder called `lua`."""
        return super().scope("/".join(below(relative_path.split("/"), "lua")))
