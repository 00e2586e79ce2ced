"""Declarations for the names that a file's outline lacks."""

from kwlsp.base.text import Span, whole_lines
from kwlsp.pages.origin import Origin
from kwlsp.resolve.referent import Referent
from kwlsp.source.model import Form, Kind, Visibility
from kwlsp.workspace.outlines import LocatedDeclaration


def implicit_declaration(
    origin: Origin, name: str, kind: Kind, scope: tuple[str, ...], span: Span, head: Span
) -> Referent:
    """Make up a declaration for a name that the file's outline lacks, such as an object's key or a macro's product."""
    location = origin.locate(span)
    return Referent(
        [LocatedDeclaration(name, kind, scope, Form.BODY, Visibility.FILE, location, origin.path, head, head, "")]
    )


def introduction(origin: Origin, name: str, span: Span) -> Referent:
    """The place where a macro call or an export makes a name. Its line serves as the head."""
    return implicit_declaration(origin, name, Kind.VARIABLE, (), span, whole_lines(origin.string, span))
