"""Where a Python import leads."""

import re
import sys

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_ALL = re.compile(r"""^__all__\b[^=\n]*= *[\[(]((?:\s|,|#.*|"\w+"|'\w+')*+)[\])] *(?:#.*)?$""", re.MULTILINE)


class PythonModuleSystem(ModuleSystem):
    has_export_lists = True
    has_submodules = True

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        dotted = module.lstrip(".")
        files = module_paths(dotted)
        if dots := len(module) - len(dotted):
            folder = paths.join(paths.parent(importer), "../" * (dots - 1))
            return [Target(paths.join(folder, file)) for file in files]
        if dotted.partition(".")[0] in sys.stdlib_module_names:
            return []
        # The top folder comes first: inside a package, `import torch` does not mean the package's own `torch.py`.
        folders = reversed(paths.ancestors(importer, top))
        roots = [root for folder in folders for root in (folder, paths.join(folder, "src"))]
        targets = [Target(paths.join(root, file)) for root in roots for file in files]
        return targets + [Target(file, anywhere=True) for file in files if "/" in file]

    def implicit_submodule(self, file: str, name: str) -> str | None:
        return f".{name}" if paths.name(file).startswith("__init__.") else None

    def export_list(self, string: str) -> list[str] | None:
        """A module that mentions `__all__` a second time may add to it."""
        listed = _ALL.search(string) if string.count("__all__") == 1 else None
        return re.findall(r"\w+", re.sub(r"#.*", "", listed[1])) if listed else None


def module_paths(dotted: str) -> list[str]:
    if not dotted:
        return ["__init__.py", "__init__.pyi"]
    stem = dotted.replace(".", "/")
    return [f"{stem}/__init__.py", f"{stem}.py", f"{stem}/__init__.pyi", f"{stem}.pyi"]
