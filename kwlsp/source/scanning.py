"""Reads the languages whose declarations are found by code of their own, and not by a query alone."""

from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.declarations import MAX_NESTING, DeclarationReader
from kwlsp.source.model import TYPES, VALUES, Declaration, Form, Import, Kind, Parts, Visibility, has_private_name

MAX_NAME = 200  # characters


class Scanned(NamedTuple):
    """A declaration whose scope is still to be worked out, by `nested`."""

    name: str
    kind: Kind
    span: Span
    extent: Span
    head_end: int | None = None  # By default the head is the whole extent.
    qualifier: tuple[str, ...] = ()  # the scope that is written before its name, as `A` is in `A::f`
    form: Form = Form.BODY
    visibility: Visibility = Visibility.ANYWHERE
    bases: Span | None = None


class ScanningReader(DeclarationReader):
    """A subclass lists what it finds, in any order. A declaration is in the scope of those whose extents hold it."""

    def scan(self) -> Iterable[Scanned]:
        raise NotImplementedError

    def scan_imports(self) -> Iterable[Import]:
        return []

    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        return nested(self.scan()), list(self.scan_imports())


def nested(scanned: Iterable[Scanned]) -> dict[Declaration, Parts]:
    """Give each declaration its scope. Only the first assignment declares a variable."""
    declarations = {}
    around: list[Declaration] = []
    seen_values = set()
    for found in sorted(scanned, key=lambda found: (found.extent.start, -found.extent.end)):
        while around and (around[-1].extent.end <= found.extent.start or around[-1].extent == found.extent):
            around.pop()
        if len(around) >= MAX_NESTING or not is_name(found.name):
            continue
        owner = _owner(found, around)
        scope = (*owner.scope, owner.name, *found.qualifier) if owner else found.qualifier
        visibility = max(found.visibility, owner.visibility) if owner else found.visibility
        declaration = Declaration(
            found.name,
            found.kind,
            scope,
            found.span,
            found.extent,
            found.form,
            visibility,
            has_private_name(found.name),
        )
        if found.kind not in VALUES:
            around.append(declaration)
        elif (scope, found.name) in seen_values:
            continue
        else:
            seen_values.add((scope, found.name))
        head = Span(found.extent.start, found.head_end or found.extent.end)
        declarations[declaration] = Parts(head, bases=found.bases)
    return declarations


def _owner(found: Scanned, around: list[Declaration]) -> Declaration | None:
    """A field belongs to its type, even if it is written in a method."""
    owners = (outer for outer in reversed(around) if found.kind is not Kind.FIELD or outer.kind in TYPES)
    return next(owners, None)


def is_name(text: str) -> bool:
    """A key or a title may be any text, but only a short line of it is of use as a name."""
    return bool(text.strip()) and len(text) <= MAX_NAME and "\t" not in text and "\n" not in text


def blank(text: str) -> str:
    """Spaces in place of all but the line ends."""
    return "\n".join(" " * len(line) for line in text.split("\n"))
