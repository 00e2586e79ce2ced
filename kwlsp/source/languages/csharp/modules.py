"""A C# `using` names a namespace, and no file. Names are looked up by their qualified names."""

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class CSharpModuleSystem(ModuleSystem):
    members_need_self = False
    shared_import_files = ("GlobalUsings.cs", "Usings.cs", "Properties/GlobalUsings.cs")  # by convention

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        return []
