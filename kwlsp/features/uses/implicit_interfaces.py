"""Relates types and interfaces by their methods, for a language in which no type says what it implements."""

from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.features.uses.candidates import related_sources
from kwlsp.features.uses.identity import distinct, place
from kwlsp.features.uses.limits import OnProgress
from kwlsp.features.uses.subtypes import stated_subtypes
from kwlsp.resolve import members
from kwlsp.resolve.evaluator import Evaluator
from kwlsp.resolve.library import is_standard, stub
from kwlsp.resolve.modules import family_files, source_language
from kwlsp.resolve.qualified import in_scope
from kwlsp.resolve.scopes import Scopes
from kwlsp.resolve.values import Instance, Site, Symbol
from kwlsp.source.expressions import Usage
from kwlsp.source.model import TYPES, Kind
from kwlsp.source.written_types import WrittenType
from kwlsp.workspace.outlines import LocatedDeclaration, located
from kwlsp.workspace.workspace import Workspace

_METHODS = frozenset({Kind.METHOD})


class _Requirements(NamedTuple):
    methods: list[LocatedDeclaration]
    is_whole: bool  # It embeds no interface whose methods are unknown.


def implementors(
    workspace: Workspace, interface: LocatedDeclaration, report: OnProgress | None
) -> Iterator[tuple[LocatedDeclaration, bool]]:
    """Yield each type that has the methods of an interface, and whether those are surely all that it asks for."""
    if interface.kind is not Kind.INTERFACE or not _is_implicit(workspace, interface):
        return
    wanted = _requirements(workspace, interface)
    if not wanted.methods:
        return
    own = [each for each in wanted.methods if not is_standard(each.origin)]
    rarest = min(own or wanted.methods, key=lambda each: len(related_sources(workspace, interface, each.name)))
    found = distinct(_owners(workspace, interface, rarest))
    if not own:  # A type may have the method from a standard interface that it embeds.
        files = related_sources(workspace, interface, rarest.scope[-1])
        found = distinct(
            found + [each for path in files for each in workspace.outlines.declared(path, ()) if each.kind in TYPES]
        )
    seen = set(map(place, found))
    for each in found:  # A type gets the methods of one that it embeds, so the list grows on the way.
        if place(each) != place(interface) and _has_all(workspace, each, wanted.methods):
            yield each, wanted.is_whole
        for subtype, _ in stated_subtypes(workspace, each, report):
            if place(subtype) not in seen:
                seen.add(place(subtype))
                found.append(subtype)


def satisfied_by(workspace: Workspace, type_: LocatedDeclaration, name: str = "") -> list[LocatedDeclaration]:
    """Return the interfaces whose methods a type has. With `name`, only those that declare that method themselves."""
    if not _is_implicit(workspace, type_):
        return []
    own = filter(None, [method_of(workspace, type_, name)]) if name else _requirements(workspace, type_).methods
    owners = distinct(owner for method in own for owner in _owners(workspace, type_, method))
    found = [each for each in owners if each.kind is Kind.INTERFACE]
    for each in found if not name else ():  # An interface may have all its methods from those that it embeds.
        embedding = (subtype for subtype, _ in stated_subtypes(workspace, each) if subtype.kind is Kind.INTERFACE)
        found += (subtype for subtype in embedding if subtype not in found)
    others = (each for each in found if place(each) != place(type_))
    return [each for each in others if _has_all(workspace, type_, _requirements(workspace, each).methods)]


def method_of(workspace: Workspace, type_: LocatedDeclaration, name: str) -> LocatedDeclaration | None:
    """Return a method that a type declares, or has from one that it embeds."""
    return next((each for symbol in _look_up(workspace, type_, name) for each in symbol.referent.declarations), None)


def _is_implicit(workspace: Workspace, declaration: LocatedDeclaration) -> bool:
    language = source_language(workspace, declaration.location.path)
    return language is not None and language.has_implicit_interfaces


def _look_up(workspace: Workspace, type_: LocatedDeclaration, name: str) -> list[Symbol]:
    path = type_.location.path
    return members.declared(Evaluator(workspace, path), Site(path), Instance(type_), name, Usage(_METHODS))


def _requirements(workspace: Workspace, type_: LocatedDeclaration) -> _Requirements:
    """The methods of a type and of all that it embeds."""
    types, methods, is_whole = [type_], list[LocatedDeclaration](), True
    for each in types:  # The list grows on the way.
        methods += (member for member in _declared_for(workspace, each) if member.kind is Kind.METHOD)
        evaluator = Evaluator(workspace, type_.location.path)
        for written in members.bases(evaluator, Instance(each), Instance(each)):
            base = members.unaliased(evaluator, written())
            if not isinstance(base, Instance):
                is_whole = False
            elif base.declaration not in types:
                types.append(base.declaration)
    return _Requirements(methods, is_whole)


def _declared_for(workspace: Workspace, type_: LocatedDeclaration) -> list[LocatedDeclaration]:
    path, scope = type_.location.path, (*type_.scope, type_.name)
    if is_standard(path):
        source = stub(path).source
        inside = [each for each in source.declarations if each.scope == scope] if source else []
        return [located(stub(path), each, source.parts(each)) for each in inside if source]
    language = source_language(workspace, path)
    is_open = type_.kind is not Kind.INTERFACE  # Any file of its package may give it methods.
    files = family_files(workspace, language, paths.parent(path)) if language and is_open else [path]
    return [each for file in files for each in workspace.outlines.declared(file, scope)]


def _owners(workspace: Workspace, near: LocatedDeclaration, method: LocatedDeclaration) -> Iterator[LocatedDeclaration]:
    """The types that declare a method like this one."""
    for path in with_checkpoints(related_sources(workspace, near, method.name)):
        for each in workspace.outlines.named(path, method.name):
            if each.kind is Kind.METHOD and each.scope and _fits(workspace, each, method):
                named = in_scope(workspace, path, each.scope[:-1], each.scope[-1]).declarations
                yield from [owner for owner in named if owner.kind in TYPES][:1]


def _has_all(workspace: Workspace, type_: LocatedDeclaration, methods: list[LocatedDeclaration]) -> bool:
    found = ((method_of(workspace, type_, each.name), each) for each in methods)
    return all(own and _fits(workspace, own, wanted) for own, wanted in found)


def _fits(workspace: Workspace, own: LocatedDeclaration, wanted: LocatedDeclaration) -> bool:
    """Types are compared by their last names, since each package qualifies them in its own way."""
    if wanted.is_private and paths.parent(own.origin) != paths.parent(wanted.origin):
        return False
    scopes = Scopes(workspace, own.location.path)
    signatures = [scopes.signature(each) for each in (own, wanted)]
    owner = next(scopes.types_around(Site(wanted.location.path, wanted.scope)), wanted)
    generic = {each.name for each in (*scopes.signature(owner).type_parameters, *signatures[0].type_parameters)}
    one, other = ([each.type, *(parameter.type for parameter in each.parameters or ())] for each in signatures)
    return _are_same(one, other, generic)


def _are_same(ones: list[WrittenType | None], others: list[WrittenType | None], generic: set[str]) -> bool:
    return len(ones) == len(others) and all(_is_same(*pair, generic) for pair in zip(ones, others, strict=True))


def _is_same(one: WrittenType | None, other: WrittenType | None, generic: set[str]) -> bool:
    if not one or not other:
        return one is other
    if not generic.isdisjoint(one.name + other.name):
        return True
    return one.name[-1:] == other.name[-1:] and _are_same(list(one.arguments), list(other.arguments), generic)
