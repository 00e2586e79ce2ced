"""Where an import may lead, and what a file's path says about its names."""

import re
from typing import Self

from kwlsp.base import paths
from kwlsp.source.language import Language
from kwlsp.source.model import Kind, Target


class ModuleSystem:
    """A language's rules for finding names in other files. They work on paths alone, and `resolve/` tries the disk.

    By default an import names a file, which lies beside the importer or anywhere in the workspace.
    """

    has_submodules = False  # the member that an import takes from a module may be a module itself
    allows_full_paths = False  # `a.b.f` may be written without importing `a`
    paths_need_import = True  # False where an import's own path may start with an imported name
    has_platform_files = False  # several files of a package may declare one name, each for another platform
    has_export_lists = False  # a module may list the names that a `*` import takes from it
    hides_locals = False  # what a file imports or declares as local is its module's only if the file exports it
    own_prefixes: tuple[str, ...] = (".",)  # A module with such a prefix is the project's, even if it is missing.
    methods_span_package = False  # a type's methods may be declared in any file of its package
    shared_import_files: tuple[str, ...] = ()  # Their imports hold in all the files of their folder and below.

    standard_namespace = ""  # Its names are from outside the workspace, even if a program reopens it.
    private_namespaces: tuple[str, ...] = ()  # By convention, no header passes their names on.

    def __init__(self, language: Language) -> None:
        self.language = language

    @classmethod
    def of(cls, language: Language) -> Self:
        return language.implementation(cls)(language)

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        """Where `module`, as the file `importer` writes it, may be, best first. `top` is the highest folder to try."""
        if not self.language.imports_name_files:
            return []
        path = module.replace("\\", "/")
        ending = re.sub(r"^(?:\.{0,2}/)+", "", path)
        return [Target(paths.join(paths.parent(importer), path)), Target(ending, anywhere=True)]

    def submodule(self, module: str, member: str) -> str | None:
        """The name of the module that a member of `module` would be, or None if it cannot be one."""
        if not self.has_submodules or member in ("", "*"):
            return None
        return module.removesuffix(self.language.separator) + self.language.separator + member

    def implicit_submodule(self, file: str, name: str) -> str | None:
        """How `file` would import the module that is its member `name` without being declared or imported there."""
        return None

    def export_list(self, string: str) -> list[str] | None:
        """The names that a `*` import takes from the module with this text, or None if it states no fixed list."""
        return None

    def sees(self, user: str, declarer: str, kind: Kind) -> bool:
        """Where names are global, whether the file `user` sees the file `declarer`'s declarations of a kind."""
        return True

    def inner_names(self, module: str) -> list[str]:
        """The last parts of a module's name, if they name types inside its file."""
        return []

    def body_files(self, header: str) -> list[str]:
        """The names of the files that usually hold the bodies of a header's prototypes."""
        return []

    def scope(self, relative_path: str) -> tuple[str, ...]:
        """The qualifier that a file gives its declarations."""
        if not self.language.file_is_module:
            return ()
        *folders, name = relative_path.split("/")
        stem = name.partition(".")[0]
        folders = below(folders, "src")
        return tuple(folders) if self.is_folder_module(stem) else (*folders, stem)

    def is_folder_module(self, stem: str) -> bool:
        """Whether the module of a file with this stem is named after its folder."""
        return stem in self.language.folder_files


def below(folders: list[str], source_root: str) -> list[str]:
    """The folders after the first one called `source_root`, or all of them if none is."""
    return folders[folders.index(source_root) + 1 :] if source_root in folders else folders
