"""What a name refers to: its declarations, best first, or the files of a module."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from kwlsp.base.text import Span
from kwlsp.pages.origin import Origin
from kwlsp.source.model import TYPES, Declaration, Form, Kind, Visibility
from kwlsp.workspace.outlines import LocatedDeclaration

D = TypeVar("D", Declaration, LocatedDeclaration)

_KIND_ORDER = dict.fromkeys(Kind, 1) | dict.fromkeys(TYPES, 0) | {Kind.FIELD: 2, Kind.NAMESPACE: 3}


class Referent(NamedTuple):
    """What a name in code refers to: declarations, or the files of a module. It is false if nothing was found."""

    declarations: Sequence[LocatedDeclaration] = ()
    module: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.declarations or self.module)


def first_found(attempts: Iterable[Referent]) -> Referent:
    return next(filter(None, attempts), Referent())


def best(declarations: Sequence[D]) -> list[D]:
    """One name's declarations in one file, in the order to offer them.

    A forward declaration yields to a complete one and a constructor to its type. A namespace is offered once.
    """
    offered = [declaration for declaration in declarations if declaration.form is not Form.FORWARD]
    offered = offered or list(declarations[:1])
    has_type = any(declaration.kind in TYPES for declaration in offered)
    namespaces = set()
    kept = []
    for declaration in offered:
        if declaration.kind is Kind.NAMESPACE:
            if declaration.scope in namespaces:
                continue
            namespaces.add(declaration.scope)
        if not (has_type and declaration.kind is Kind.CONSTRUCTOR):
            kept.append(declaration)
    return sorted(kept, key=_offer_order)


def name_span(origin: Origin, declaration: LocatedDeclaration) -> Span:
    """Where a declaration's name is in the text of its origin."""
    point = declaration.location.start
    start = origin.file.offset(point.line, point.column) - origin.start
    return Span(start, start + len(declaration.name))


def _offer_order(declaration: Declaration | LocatedDeclaration) -> tuple[bool, int, int]:
    return declaration.visibility is Visibility.FUNCTION, _KIND_ORDER[declaration.kind], len(declaration.scope)
