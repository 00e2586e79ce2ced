"""Leads up a hierarchy: from a type to its bases, and from a member to those that it overrides."""

from kwlsp.features.uses import implicit_interfaces
from kwlsp.features.uses.candidates import Candidates
from kwlsp.features.uses.extensions import ExtensionBlock, block_around, blocks_with
from kwlsp.features.uses.identity import distinct, is_type, place
from kwlsp.features.uses.limits import OnProgress
from kwlsp.resolve import occurrences
from kwlsp.resolve.modules import source_language
from kwlsp.resolve.qualified import in_scope
from kwlsp.resolve.scopes import Scopes
from kwlsp.resolve.values import Site
from kwlsp.source.model import MEMBERS, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

OVERRIDABLE = (MEMBERS | {Kind.FUNCTION}) - {Kind.CONSTRUCTOR, Kind.ENUMERATOR}  # A mixin has functions.


def supertypes(workspace: Workspace, declaration: LocatedDeclaration) -> list[LocatedDeclaration]:
    """Return the direct bases: those that it lists, those that a block adds, and the interfaces that it satisfies."""
    added = (base for block in blocks_for(workspace, declaration) for base in block.bases(workspace))
    implicit = implicit_interfaces.satisfied_by(workspace, declaration)
    return distinct([*occurrences.supertypes(workspace, declaration), *added, *implicit])


def blocks_for(
    workspace: Workspace, declaration: LocatedDeclaration, report: OnProgress | None = None
) -> list[ExtensionBlock]:
    """Return the blocks that extend a type."""
    language = source_language(workspace, declaration.location.path)
    if not language or not language.has_extensions:
        return []
    candidates = Candidates(workspace, [declaration]).each(report)
    blocks = (block for each in candidates for block in blocks_with(workspace, *each))
    return [block for block in blocks if place(declaration) in map(place, block.extended(workspace))]


def owner_of(workspace: Workspace, member: LocatedDeclaration) -> LocatedDeclaration | None:
    """Return the type that has a member. It may be declared in another file."""
    path, scope = member.location.path, member.scope
    if not scope:
        return None
    around = Scopes(workspace, path).types_around(Site(path, scope))
    if own := next((each for each in around if (*each.scope, each.name) == scope), None):
        return own
    named = in_scope(workspace, path, scope[:-1], scope[-1]).declarations
    return next((each for each in named if is_type(each)), None)


def own_members(workspace: Workspace, owner: LocatedDeclaration, name: str) -> list[LocatedDeclaration]:
    return list(Scopes(workspace, owner.location.path).member(owner, name, OVERRIDABLE).declarations)


def overridden(workspace: Workspace, member: LocatedDeclaration) -> list[LocatedDeclaration]:
    """Return the members of the same name in all the types above a member's own."""
    origin = workspace.source_of(member.location.path) if member.kind in OVERRIDABLE else None
    if origin is None:
        return []
    block = block_around(origin, member.head.start)
    if block and block.extension.bases:
        above = block.bases(workspace)
    elif owner := owner_of(workspace, member):
        implicit = implicit_interfaces.satisfied_by(workspace, owner, member.name)
        above = distinct([*occurrences.supertypes(workspace, owner), *implicit])
    else:
        return []
    for each in above:  # The list grows on the way.
        above += (base for base in occurrences.supertypes(workspace, each) if base not in above)
    return [found for each in above for found in own_members(workspace, each, member.name)]
