"""Says why a word of an import leads to no declaration."""

import re
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import whole_words
from kwlsp.pages.origin import Origin
from kwlsp.resolve.modules import module_files
from kwlsp.source.model import Import, Role
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.workspace import Workspace


class UnresolvedImport(NamedTuple):
    """With neither `file` nor `missing`, the module is from outside the workspace."""

    module: str
    is_in_path: bool  # The word is only a part of the module's path, and not a name that the import binds.
    file: str | None = None  # the module's file
    missing: str | None = None  # the file that the module would be, if it is the workspace's own


def unresolved_import(workspace: Workspace, origin: Origin, name: str) -> UnresolvedImport | None:
    imports = workspace.outlines.imports(origin.file.path)
    binding = [statement for statement in imports if name in (statement.name, statement.member, statement.module)]
    statements = binding or [statement for statement in imports if any(whole_words(statement.module, name))]
    if not statements or not (binding or _is_first_used_in_import(origin, name)):
        return None
    for statement in statements:
        if files := module_files(workspace, origin.file.path, statement.module):
            return UnresolvedImport(statement.module, not binding, file=files[0])
    return UnresolvedImport(statements[0].module, not binding, missing=_missing_file(workspace, origin, statements[0]))


def _is_first_used_in_import(origin: Origin, name: str) -> bool:
    roles = (use.role for use in origin.source.uses(name)) if origin.source else ()
    return next((role for role in roles if role not in (Role.STRING, Role.COMMENT)), None) is Role.IMPORT


def _missing_file(workspace: Workspace, origin: Origin, statement: Import) -> str | None:
    """A module is the workspace's own if it is relative, or if the package that it starts with is there."""
    package = re.split(r"::|[./]", statement.module)[0]
    is_own = not package or bool(module_files(workspace, origin.file.path, package))
    if not origin.language or not is_own:
        return None
    targets = ModuleSystem.of(origin.language).targets(origin.path, statement.module, workspace.top)
    places = [target.path for target in targets if not target.anywhere]
    return next((path for path in places if workspace.files.node(paths.parent(path))), places[0] if places else None)
