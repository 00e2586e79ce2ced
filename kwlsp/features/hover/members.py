"""Lists the constructors and the public members of a type."""

from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_SPECIAL = lazy_regex(r"__|~|operator\b")  # The language calls such a method, and its users do not.


class Members(NamedTuple):
    constructors: list[LocatedDeclaration]
    public: list[str]  # A method's name ends in `()`.


def members_of(workspace: Workspace, owner: LocatedDeclaration) -> Members:
    """Only the type's own file is read. Enumerators come first, then methods, then the rest, each in file order."""
    path = owner.location.path
    if owner.kind not in TYPES or owner.form is Form.FORWARD:
        return Members([], [])
    own = [each for each in workspace.outlines.declared(path, (*owner.scope, owner.name)) if each.kind in MEMBERS]
    public = [each for each in own if not each.is_private]
    constructors = [each for each in public if each.kind is Kind.CONSTRUCTOR]
    others = [each for each in public if each.kind is not Kind.CONSTRUCTOR and not _SPECIAL.match(each.name)]
    others.sort(key=lambda each: (each.kind is not Kind.ENUMERATOR, each.kind is not Kind.METHOD))
    names = (f"{each.name}()" if each.kind is Kind.METHOD else each.name for each in others)
    return Members(constructors, list(dict.fromkeys(names)))
