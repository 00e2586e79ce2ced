"""Resolves a qualified name that stands in no code, as in a search box or a doc comment."""

import re
from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.base.text import Span
from kwlsp.resolve import includes
from kwlsp.resolve.imports import ImportSearch, Referent
from kwlsp.resolve.modules import family_files
from kwlsp.source.chains import type_names
from kwlsp.source.languages import LANGUAGES
from kwlsp.source.model import TYPES, Role, Use
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_QUALIFIED = re.compile(r"[\w$]++(?:(::|\.)[\w$]++){1,16}")
_MAX_MODULES = 6  # that have the name of the first part


def qualified(workspace: Workspace, written: str) -> Referent:
    """What `torch.optim.Adam` or `nn.Module` means, through re-exports. The first part names a module at any depth."""
    match = _QUALIFIED.fullmatch(written)
    if not match:
        return Referent()
    first, *rest = re.split(r"::|\.", written)
    search = ImportSearch(workspace)
    attempts = (search.inside(Referent(module=files), rest) for files in _modules_called(workspace, first, match[1]))
    return next(filter(None, attempts), Referent())


def in_scope(workspace: Workspace, source_path: str, scope: tuple[str, ...], written: str) -> Referent:
    """What a name, which may be qualified, would mean if the code of `source_path` used it inside `scope`."""
    *qualifier, name = re.split(r"::|\.|#", written)
    origin = workspace.source_of(source_path)
    if not origin or not origin.language:
        return Referent()
    if origin.language.has_includes:
        return Referent(includes.used(workspace, origin, name, [Use(Span(0, 0), Role.NAME, scope, tuple(qualifier))]))
    return ImportSearch(workspace).resolve(source_path, scope, (*qualifier, name))


def bases(workspace: Workspace, owner: LocatedDeclaration) -> list[LocatedDeclaration]:
    """The direct base types that the workspace declares, in the order that they are written."""
    found = (in_scope(workspace, owner.location.path, owner.scope, ".".join(base)) for base in type_names(owner.bases))
    return [base for referent in found for base in referent.declarations[:1] if base.kind in TYPES]


def _modules_called(workspace: Workspace, name: str, separator: str) -> list[list[str]]:
    """The files of each module or package of that name. Those nearest to the root come first."""

    def find() -> list[list[str]]:
        modules = sorted(_candidates(workspace, name, separator), key=lambda files: (files[0].count("/"), files))
        return modules[:_MAX_MODULES]

    return workspace.remember(("modules called", name, separator), find, _MAX_MODULES)


def _candidates(workspace: Workspace, name: str, separator: str) -> Iterator[list[str]]:
    tree = workspace.index.tree
    folders = [folder for folder in tree.folders if paths.name(folder) == name]
    for language in LANGUAGES:
        if language.separator != separator:
            continue
        if language.file_is_module:
            stems = (name, *(f"{name}/{stem}" for stem in language.folder_files))
            yield from ([file] for stem in stems for suffix in language.suffixes for file in tree.ending(stem + suffix))
        elif language.folder_is_package:
            yield from filter(None, (family_files(workspace, language, folder) for folder in folders))
