"""Where a file that Ruby requires is."""

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class RubyModuleSystem(ModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        """A required file is beside the importer, or in a `lib` folder, which is on the load path by convention."""
        file = module.removesuffix(".rb") + ".rb"
        libraries = [paths.join(folder, "lib") for folder in paths.ancestors(importer, top)]
        return [Target(paths.join(folder, file)) for folder in (paths.parent(importer), *libraries)]
