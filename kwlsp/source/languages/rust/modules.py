"""Where a `use` or a `mod` leads."""

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_FOLDER_MODULES = ("lib.rs", "main.rs", "mod.rs")
_STANDARD_CRATES = ("std", "core", "alloc")


class RustModuleSystem(ModuleSystem):
    has_submodules = True
    allows_full_paths = True
    paths_need_import = False
    own_prefixes = (".", "crate::", "self::", "super::")
    standard_namespace = "std"

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        parts = module.split("::")
        first, rest = parts[0], parts[1:]
        if first in _STANDARD_CRATES:
            return []
        if first == "crate":
            folders = paths.ancestors(importer, top)
            roots = [folder for folder in folders if paths.name(folder) == "src"][:1] or folders
            return [Target(file) for root in roots for file in _files(root, rest)]
        folder = paths.parent(importer)
        children = folder if paths.name(importer) in _FOLDER_MODULES else importer.removesuffix(".rs")
        steps = [".." if part == "super" else part for part in parts if part != "self"]
        targets = [Target(file) for file in _files(children, steps) + _files(folder, steps)]
        if first not in ("self", "super"):
            for crate in dict.fromkeys((first, first.replace("_", "-"))):
                targets += (Target(file, anywhere=True) for file in _files(f"{crate}/src", rest))
        return targets

    def implicit_submodule(self, file: str, name: str) -> str:
        """A macro may hide the `mod` that declares it."""
        return f"self::{name}"

    def is_folder_module(self, stem: str) -> bool:
        return f"{stem}.rs" in _FOLDER_MODULES


def _files(folder: str, steps: list[str]) -> list[str]:
    stem = paths.join(folder, "/".join(steps))
    may_be_crate_root = not steps or steps[-1] == ".."
    inside = _FOLDER_MODULES if may_be_crate_root else ("mod.rs",)
    return [f"{stem}.rs", *(f"{stem}/{name}" for name in inside)]
