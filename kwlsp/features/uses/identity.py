"""Decides which declarations count as one: overloads, a prototype and its body, and alternatives for other builds."""

from collections.abc import Iterable, Sequence

from kwlsp.base.text import Point, Span
from kwlsp.resolve.occurrences import meaning
from kwlsp.resolve.referent import name_span
from kwlsp.source.languages import language_of
from kwlsp.source.model import CALLABLES, TYPES, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


def place(declaration: LocatedDeclaration) -> tuple[str, Point]:
    """What tells a declaration from all others, whether it was read from the index or from its file."""
    return declaration.location.path, declaration.location.start


def distinct(declarations: Iterable[LocatedDeclaration]) -> list[LocatedDeclaration]:
    return list({place(each): each for each in declarations}.values())


def one_per_scope(declarations: Sequence[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """Return the first of the overloads that each file has in each scope."""
    firsts: dict[object, LocatedDeclaration] = {}
    for each in declarations:
        firsts.setdefault((each.location.path, each.scope, each.kind), each)
    return list(firsts.values())


def with_overloads(workspace: Workspace, declarations: Sequence[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """Return the declarations, and then all others that count as one with them."""
    found = {place(each): each for each in declarations}
    for declaration in one_per_scope(declarations):
        origin = workspace.source_of(declaration.location.path)
        if origin is None or origin.language is None:
            continue
        alike = meaning(workspace, origin, name_span(origin, declaration)).declarations
        for each in alike:
            if is_alike(each, declaration):
                found.setdefault(place(each), each)
    return list(found.values())


def declared_at(workspace: Workspace, path: str, name: str, offset: int) -> LocatedDeclaration | None:
    """Return the declaration whose name was at an offset of a file. After an edit, that is the nearest of the name."""
    origin = workspace.source_of(path)
    if origin is None:
        return None
    start = offset - origin.start
    named = workspace.outlines.named(path, name)
    if not named and origin.string.startswith(name, start):  # The outline lacks it, as it lacks the keys of a literal.
        named = list(meaning(workspace, origin, Span(start, start + len(name))).declarations[:1])
    return min(named, key=lambda each: abs(name_span(origin, each).start - start), default=None)


def is_type(declaration: LocatedDeclaration) -> bool:
    """A module counts where a type can mix it in."""
    language = language_of(declaration.origin) if declaration.kind is Kind.NAMESPACE else None
    return declaration.kind in TYPES or bool(language and language.mixin_keywords)


def is_alike(one: LocatedDeclaration, other: LocatedDeclaration) -> bool:
    """Whether two declarations have one qualified name, and are the same sort of thing."""
    return (one.name, one.scope, _sort(one.kind)) == (other.name, other.scope, _sort(other.kind))


def _sort(kind: Kind) -> frozenset[Kind] | None:
    """A forward declaration may say `struct` for a class, and a body outside its class may pass for a function."""
    return next((kinds for kinds in (TYPES, CALLABLES) if kind in kinds), None)
