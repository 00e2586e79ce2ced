"""What a name refers to, and the order in which its declarations are offered."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kwlsp.base.text import Span, whole_lines
from kwlsp.pages.origin import Origin
from kwlsp.source.conditions import DEFAULT_PLATFORM, ConditionReader, platform_of
from kwlsp.source.languages import language_of
from kwlsp.source.model import TYPES, Form, Kind, Visibility
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_KIND_ORDER = dict.fromkeys(Kind, 1) | dict.fromkeys(TYPES, 0) | {Kind.FIELD: 2, Kind.NAMESPACE: 3}
_MAX_ALTERNATIVES = 12  # More declarations of one name than this are overloads, and are not worth reading.


class Referent(NamedTuple):
    """What a name in code refers to: declarations, or the files of a module. It is false if nothing was found."""

    declarations: Sequence[LocatedDeclaration] = ()
    module: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.declarations or self.module)


def first_found(attempts: Iterable[Referent]) -> Referent:
    return next(filter(None, attempts), Referent())


def best(declarations: Sequence[LocatedDeclaration]) -> list[LocatedDeclaration]:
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
    platform = platform_of(workspace.relative(user)) or DEFAULT_PLATFORM
    return reader(workspace.relative(origin.path), origin.string, language).is_active(declaration.head.start, platform)


def name_span(origin: Origin, declaration: LocatedDeclaration) -> Span:
    """Where a declaration's name is in the text of its origin."""
    point = declaration.location.start
    start = origin.file.offset(point.line, point.column) - origin.start
    return Span(start, start + len(declaration.name))


def implicit_declaration(
    origin: Origin, name: str, kind: Kind, scope: tuple[str, ...], span: Span, head: Span
) -> Referent:
    """Make up a declaration for a name that the file's outline lacks, such as an object's key or a macro's product."""
    location = origin.locate(span)
    return Referent(
        [LocatedDeclaration(name, kind, scope, Form.BODY, Visibility.FILE, location, origin.path, head, "")]
    )


def introduction(origin: Origin, name: str, span: Span) -> Referent:
    """The place where a macro call or an export makes a name. Its line serves as the head."""
    return implicit_declaration(origin, name, Kind.VARIABLE, (), span, whole_lines(origin.string, span))


def _offer_order(declaration: LocatedDeclaration) -> tuple[bool, int, int]:
    return declaration.visibility is Visibility.FUNCTION, _KIND_ORDER[declaration.kind], len(declaration.scope)
