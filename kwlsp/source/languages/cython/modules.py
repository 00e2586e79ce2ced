"""Where a Cython import or include leads."""

from kwlsp.base import paths
from kwlsp.source.languages.python.modules import PythonModuleSystem
from kwlsp.source.model import Target


class CythonModuleSystem(PythonModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        if module.endswith((".pxi", ".pyx")):
            return [Target(paths.join(paths.parent(importer), module)), Target(module, anywhere=True)]
        targets = []
        for target in super().targets(importer, module, top):
            if target.path.endswith(".py"):
                targets += [target._replace(path=target.path[:-3] + suffix) for suffix in (".pxd", ".pyx")]
            targets.append(target)
        return targets
