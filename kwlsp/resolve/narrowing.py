"""Narrows a value by a test that it has passed or failed, or by the pattern that takes it apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kwlsp.base.text import whole_words
from kwlsp.resolve import calls, members
from kwlsp.resolve.values import Function, Instance, Site, Tuple, Value, arms, union
from kwlsp.source.expressions import Narrowed, Usage
from kwlsp.source.model import Kind
from kwlsp.source.written_types import Shape

if TYPE_CHECKING:
    from kwlsp.resolve.evaluator import Evaluator

_VARIANT = Usage(frozenset({Kind.ENUMERATOR}))


def narrowed(evaluator: Evaluator, site: Site, test: Narrowed) -> Value:
    value = evaluator.value(site, test.value)
    if test.field:
        return _by_field(evaluator, site, value, test)
    if (
        test.type
        and test.type.name
        and (variants := members.find(evaluator, site, value, test.type.name[-1], _VARIANT))
    ):
        owner, declarations = variants[0].owner, variants[0].referent.declarations
        if declarations and isinstance(owner, Instance) and test.has_passed:
            return Instance(declarations[0], owner.arguments)
    target = evaluator.type(site, test.type) if test.type else _guarded_type(evaluator, site, test)
    if isinstance(target, Tuple):  # as in `isinstance(x, (A, B))`
        target = union(each() for each in target.items)
    if target is None:
        return None if test.type and test.has_passed else value
    options = arms(members.unaliased(evaluator, value))
    kept = union(arm for arm in options if members.is_subtype(evaluator, site, arm, target) == test.has_passed)
    return kept or (target if test.has_passed else value)


def _guarded_type(evaluator: Evaluator, site: Site, test: Narrowed) -> Value:
    guard = evaluator.value(site, test.guard)
    for declaration in guard.symbol.referent.declarations[:1] if isinstance(guard, Function) else ():
        written = evaluator.scopes.signature(declaration).type
        if written and written.shape is Shape.GUARD and isinstance(guard, Function):
            return evaluator.type(calls.bind(evaluator, guard.symbol, declaration), written.arguments[0])
    return None


def _by_field(evaluator: Evaluator, site: Site, value: Value, test: Narrowed) -> Value:
    """Keep the arms of a union whose field is declared with the constant, or those whose field may be another."""
    assert test.field is not None
    field, constant = test.field
    options = arms(members.unaliased(evaluator, value))
    kept = []
    for arm in options if len(options) > 1 else ():
        found = members.declared(evaluator, site, arm, field, Usage())
        declaration = next((each for symbol in found for each in symbol.referent.declarations), None)
        origin = evaluator.scopes.origin(declaration.location.path) if declaration else None
        stated = declaration.head.of(origin.string).partition(field)[2] if declaration and origin else ""
        is_listed = any(whole_words(stated, constant.strip("'\"")))
        if is_listed if test.has_passed else not is_listed or "|" in stated:
            kept.append(arm)
    return union(kept) or value
