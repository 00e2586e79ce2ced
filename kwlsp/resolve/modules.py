"""Finds the files that an import means, by trying the places that the importer's language proposes."""

from collections.abc import Iterable
from functools import partial

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.resolve.project import project_model
from kwlsp.source.languages import Language, language_of
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.workspace import Workspace


def module_files(workspace: Workspace, source_path: str, module: str) -> list[str]:
    """The file, or the files of the package, that `module` means where `source_path` imports it."""
    return files_of_modules(workspace, source_path, [module])


def files_of_modules(workspace: Workspace, source_path: str, modules: Iterable[str]) -> list[str]:
    """The files of each of the modules in turn."""
    language = source_language(workspace, source_path)
    if language is None:
        return []

    model = project_model(workspace, language)

    def find(module: str) -> list[str]:
        importer = workspace.outlines.origin_path(source_path)
        conventional = list(dict.fromkeys(ModuleSystem.of(language).targets(importer, module, workspace.top)))
        for target in model.targets(importer, module, conventional):
            if target.package:
                files = _package_files(workspace, language, importer, target)
            else:
                files = _single_file(workspace, source_path, importer, target)
            if files:
                return model.module_files(importer, files)
        return []

    key = "module", language.family, model.import_context(source_path)
    return [file for each in modules if each for file in workspace.remember((*key, each), partial(find, each))]


def source_language(workspace: Workspace, source_path: str) -> Language | None:
    """The language of a source file, or of the file that a docs page embeds. It is read only if its name is no help."""
    if language := language_of(workspace.outlines.origin_path(source_path)):
        return language
    origin = workspace.source_of(source_path)
    return origin.language if origin else None


def family_files(workspace: Workspace, language: Language, folder: str) -> list[str]:
    """The source files in a folder that are of the same family as `language`."""
    return [paths.join(folder, name) for name in workspace.files.names(folder) if is_in_family(name, language)]


def is_in_family(path: str, language: Language) -> bool:
    other = language_of(path)
    return other is not None and other.family == language.family


def _package_files(workspace: Workspace, language: Language, importer: str, target: Target) -> list[str]:
    if not target.anywhere:
        return family_files(workspace, language, target.path)
    folders = [folder for folder in workspace.tree_around(importer).folders if folder.endswith(f"/{target.path}")]
    folders.sort(key=lambda folder: (paths.distance(folder, importer), folder))
    return [file for folder in folders for file in family_files(workspace, language, folder)]


def _single_file(workspace: Workspace, source_path: str, importer: str, target: Target) -> list[str]:
    path = workspace.nearest(target.path, importer) if target.anywhere else target.path
    if path and workspace.files.is_file(path):
        return [path]
    if source_path == importer:
        return []
    # The importer is an embedded copy, so the module may also be found only as the copy in its docs page.
    if target.anywhere:
        page = workspace.nearest(target.path + DOCS_SUFFIX, source_path)
    else:
        page = paths.join(paths.parent(source_path), paths.relative(target.path, paths.parent(importer)) + DOCS_SUFFIX)
    return [page] if page and workspace.files.is_file(page) else []
