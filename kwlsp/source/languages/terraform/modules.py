"""Where the `source` of a Terraform module leads."""

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class TerraformModuleSystem(ModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        """Any source but a relative path is a registry's or a remote one."""
        is_local = module.startswith(("./", "../"))
        return [Target(paths.join(paths.parent(importer), module), package=True)] if is_local else []
