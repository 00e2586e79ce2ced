"""Lists the constructors and the public members of a type."""

from typing import NamedTuple

from kwlsp.source.docs import DocReader
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


class Members(NamedTuple):
    constructors: list[LocatedDeclaration]
    public: list[str]  # A method's name ends in `()`.


def members_of(workspace: Workspace, owner: LocatedDeclaration) -> Members:
    """Only the type's own file is read. Enumerators come first, then methods, then the rest, each in file order."""
    path = owner.location.path
    origin = workspace.source_of(path) if owner.kind in TYPES and owner.form is not Form.FORWARD else None
    if not origin or not origin.language:
        return Members([], [])
    reader = DocReader.of(origin.language)
    own = [each for each in workspace.outlines.declared(path, (*owner.scope, owner.name)) if each.kind in MEMBERS]
    public = [each for each in own if reader.is_public(origin.string, owner.head, each.head, each.name)]
    constructors = [each for each in public if each.kind is Kind.CONSTRUCTOR]
    others = [each for each in public if each.kind is not Kind.CONSTRUCTOR]
    others.sort(key=lambda each: (each.kind is not Kind.ENUMERATOR, each.kind is not Kind.METHOD))
    names = (f"{each.name}()" if each.kind is Kind.METHOD else each.name for each in others)
    return Members(constructors, list(dict.fromkeys(names)))
