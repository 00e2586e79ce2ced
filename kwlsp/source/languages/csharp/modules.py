"""A C# `using` names a namespace, and no file. Names are looked up by their qualified names."""

from kwlsp.source.modules import ModuleSystem


class CSharpModuleSystem(ModuleSystem):
    shared_import_files = ("GlobalUsings.cs", "Usings.cs", "Properties/GlobalUsings.cs")  # by convention
