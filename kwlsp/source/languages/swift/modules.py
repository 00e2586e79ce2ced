"""A Swift import names a module of the build, and no file. Names are looked up by their qualified names."""

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class SwiftModuleSystem(ModuleSystem):
    members_need_self = False

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        return []
