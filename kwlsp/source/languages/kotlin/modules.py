"""A Kotlin import names a declaration or a package, and no file. Names are looked up by their qualified names."""

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class KotlinModuleSystem(ModuleSystem):
    members_need_self = False

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        return []
