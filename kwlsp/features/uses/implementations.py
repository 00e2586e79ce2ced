"""What implements a declaration: the subtypes of a type, the overrides of a member, or the body of a prototype."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kwlsp.features.uses import implicit_interfaces
from kwlsp.features.uses.identity import is_type, one_per_scope, place, with_overloads
from kwlsp.features.uses.limits import Clock, Limits, OnProgress
from kwlsp.features.uses.subtypes import Subtype, stated_subtypes
from kwlsp.features.uses.supertypes import OVERRIDABLE, blocks_for, own_members, owner_of
from kwlsp.resolve.library import is_standard
from kwlsp.resolve.modules import source_language
from kwlsp.source.model import CALLABLES, Form, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


class Implementation(NamedTuple):
    declaration: LocatedDeclaration
    is_direct: bool = True  # No type stands between its own and the one that was asked about.
    is_certain: bool = True
    block: LocatedDeclaration | None = None  # For a type from outside the workspace, this is `declaration` too.

    @property
    def shown(self) -> LocatedDeclaration:
        return self.block or self.declaration


class Implementations(NamedTuple):
    certain: list[Implementation]
    possible: list[Implementation]  # They have all the known methods of an interface that embeds an unknown one.
    is_cut: bool  # There are more than the limit.
    is_unfinished: bool  # The time was up.


class Descendant(NamedTuple):
    subtype: Subtype
    is_direct: bool
    is_certain: bool


def implementations(
    workspace: Workspace, declarations: Sequence[LocatedDeclaration], limits: Limits, report: OnProgress | None = None
) -> Implementations:
    """The direct ones of a declaration come first."""
    clock = Clock(limits.seconds, report)
    searches = (
        (_of_type if is_type(each) else _of_member)(workspace, each, clock.report)
        for each in one_per_scope(declarations)
    )
    return _collect(chain.from_iterable(searches), limits, clock)


def direct_subtypes(
    workspace: Workspace, base: LocatedDeclaration, limits: Limits, report: OnProgress | None = None
) -> Implementations:
    """Return each as its type's declaration, even if a block makes it a subtype."""
    clock = Clock(limits.seconds, report)
    children = _children(workspace, base, clock.report)
    return _collect(
        (Implementation(each.subtype.declaration, True, each.is_certain) for each in children), limits, clock
    )


def _collect(search: Iterator[Implementation], limits: Limits, clock: Clock) -> Implementations:
    found: dict[object, Implementation] = {}
    with clock:
        for each in search:
            if not limits.is_wanted or limits.is_wanted(each.shown.origin):
                found.setdefault(place(each.shown), each)
            if len(found) > limits.most:
                break
    kept = list(found.values())[: limits.most]
    certain, possible = ([each for each in kept if each.is_certain is wanted] for wanted in (True, False))
    return Implementations(certain, possible, len(found) > limits.most, clock.is_up)


def _children(workspace: Workspace, base: LocatedDeclaration, report: OnProgress | None) -> Iterator[Descendant]:
    """A type that satisfies an interface without saying so counts as direct."""
    stated = set()
    for subtype in stated_subtypes(workspace, base, report):
        stated.add(place(subtype.declaration))
        yield Descendant(subtype, True, True)
    for each, is_certain in implicit_interfaces.implementors(workspace, base, report):
        if place(each) not in stated:
            yield Descendant(Subtype(each), True, is_certain)


def _descendants(workspace: Workspace, base: LocatedDeclaration, report: OnProgress | None) -> Iterator[Descendant]:
    """Yield the subtypes, level by level."""
    language = source_language(workspace, base.location.path)
    is_flat = language and language.has_implicit_interfaces and base.kind is Kind.INTERFACE  # All are direct.
    bases, seen = [base], {place(base)}
    for each in bases:  # The list grows on the way.
        for found in _children(workspace, each, report):
            declaration, block = found.subtype
            is_new = place(declaration) not in seen
            seen.add(place(declaration))
            if is_new or block:
                yield found._replace(is_direct=each is base)
            # Nothing derives from a struct or an enum that a block gives a trait.
            if is_new and not is_flat and (not block or declaration.kind in (Kind.CLASS, Kind.INTERFACE)):
                bases.append(declaration)


def _of_type(workspace: Workspace, type_: LocatedDeclaration, report: OnProgress | None) -> Iterator[Implementation]:
    yield from (Implementation(type_, block=block.declaration) for block in blocks_for(workspace, type_, report))
    for (declaration, block), is_direct, is_certain in _descendants(workspace, type_, report):
        yield Implementation(declaration, is_direct, is_certain, block.declaration if block else None)


def _of_member(workspace: Workspace, member: LocatedDeclaration, report: OnProgress | None) -> Iterator[Implementation]:
    alike = with_overloads(workspace, [member])
    if member.kind in CALLABLES and any(each.form is Form.PROTOTYPE for each in alike):
        yield from (Implementation(each) for each in alike if each.form is Form.BODY)
    owner = owner_of(workspace, member) if member.kind in OVERRIDABLE else None
    language = source_language(workspace, member.location.path)
    if not owner or not language:
        return
    for (subtype, block), is_direct, is_certain in _descendants(workspace, owner, report):
        if block:
            found = block.members(member.name)
        elif language.has_implicit_interfaces:
            found = list(filter(None, [implicit_interfaces.method_of(workspace, subtype, member.name)]))
        else:
            found = own_members(workspace, subtype, member.name)
        for each in found:
            if place(each) not in map(place, alike) and not is_standard(each.origin):
                yield Implementation(each, is_direct, is_certain)
