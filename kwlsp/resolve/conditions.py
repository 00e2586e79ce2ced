"""Which of several alternative declarations a usual build has."""

from collections.abc import Sequence

from kwlsp.source.conditions import ConditionReader
from kwlsp.source.languages import language_of
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_ALTERNATIVES = 12  # More declarations of one name than this are overloads, and are not worth reading.


def active_first(
    workspace: Workspace, user: str, declarations: Sequence[LocatedDeclaration]
) -> Sequence[LocatedDeclaration]:
    """Where `#if` or the like chooses among declarations, put first those for the platform of the file `user`."""
    if not 1 < len(declarations) <= _MAX_ALTERNATIVES:
        return declarations
    return sorted(declarations, key=lambda declaration: not is_active(workspace, user, declaration))


def is_active(workspace: Workspace, user: str, declaration: LocatedDeclaration) -> bool:
    """Whether a usual build has the declaration, on the platform of `user`, the file that uses the name."""
    language = language_of(declaration.origin)
    reader = language.implementation(ConditionReader) if language else ConditionReader
    origin = workspace.source_of(declaration.location.path) if reader is not ConditionReader else None
    if not language or not origin:
        return True
    platform = reader.platform(workspace.relative(user))
    return reader(workspace.relative(origin.path), origin.string, language).is_active(declaration.head.start, platform)
