"""Looks a member up in a value: in its type, its bases, what it dereferences to, and extensions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal

from kwlsp.resolve import calls
from kwlsp.resolve.implicit import implicit_declaration
from kwlsp.resolve.library import is_standard
from kwlsp.resolve.referent import Referent, name_span
from kwlsp.resolve.values import (
    UNKNOWN,
    Class,
    Closure,
    Instance,
    Intersection,
    Lazy,
    Module,
    Outside,
    Record,
    Site,
    Symbol,
    Tuple,
    Union,
    Value,
    arms,
    first,
    union,
)
from kwlsp.source.expressions import ANY_KIND, ANY_USAGE, SELF, RecordLiteral, Usage
from kwlsp.source.model import TYPES, Kind
from kwlsp.source.types import ANY_MEMBER, RecordField
from kwlsp.source.written_types import ARRAY, WrittenType, named

if TYPE_CHECKING:
    from kwlsp.resolve.evaluator import Evaluator

_OUTSIDE = Symbol(value=UNKNOWN)  # A member of a type from outside. Its own type may be any.
_MAX_DEREFERENCES = 4


def find(evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage = ANY_USAGE) -> list[Symbol]:
    """What `value.name` refers to where `site` writes it. Each arm of a union gives its own member."""
    language = evaluator.scopes.language(site.path)
    if language is None or value is None:
        return []
    if isinstance(value, Union):
        return [symbol for arm in value.arms for symbol in find(evaluator, site, arm, name, usage)]
    target: Value = value
    for _ in range(_MAX_DEREFERENCES):
        found = declared(evaluator, site, target, name, usage)
        if not _is_declared(found):
            found = _extension(evaluator, site, target, name, usage) or found
        if _is_declared(found):
            return found
        inner = _call(evaluator, site, target, language.dereference) if language.dereference else False
        if inner is False:
            break
        if inner is None:
            return []
        target = inner
    universal = declared(evaluator, site, evaluator.standard(site, "__Object"), name, usage, value)
    if _is_declared(universal):
        return universal
    entry = (
        _call(evaluator, site, target, ANY_MEMBER)
        if not name.startswith("__") and not isinstance(target, Module | Class)
        else False
    )
    return found if entry is False else [Symbol(value=Lazy(value=entry))]


def declared(
    evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage, receiver: Value = None
) -> list[Symbol]:
    """The member that a value's type declares or inherits. `receiver` is the value that the lookup started from."""
    return evaluator.step(partial(_declared, evaluator, site, value, name, usage, receiver), [])


def operate(evaluator: Evaluator, site: Site, value: Value, methods: str) -> Value:
    """Call the methods that stand for an operator, each on the result of the one before."""
    for method in methods.split():
        if method.endswith("?"):
            results = [(arm, _call(evaluator, site, arm, method[:-1])) for arm in arms(value)]
            value = union(arm if result is False else result for arm, result in results)
        else:
            found = [each for each in find(evaluator, site, value, method) if each.referent]
            value = calls.result(evaluator, evaluator.value_of(found))
    return value if methods else None


def element(evaluator: Evaluator, site: Site, collection: Value) -> Value:
    language = evaluator.scopes.language(site.path)
    return operate(evaluator, site, collection, language.iteration) if language else None


def item(evaluator: Evaluator, site: Site, whole: Value, position: int) -> Value:
    """One part of a tuple, of a variant, of a type that lists its fields in its head, or of a collection."""
    language = evaluator.scopes.language(site.path)
    if isinstance(whole, Union):
        return union(item(evaluator, site, arm, position) for arm in whole.arms)
    if isinstance(whole, Tuple):
        return whole.items[position]() if position < len(whole.items) else None
    if language and language.values_are_first_items:
        return whole if position == 0 else None
    if not isinstance(whole, Instance):
        return None
    if whole.declaration.kind is Kind.ALIAS:
        return first(
            evaluator.step(partial(item, evaluator, site, each(), position), None)
            for each in bases(evaluator, whole, whole)
        )
    parameters = evaluator.scopes.signature(whole.declaration).parameters
    if parameters and (whole.declaration.kind is not Kind.CLASS or (language and language.has_angle_brackets)):
        return (
            evaluator.type(site_in(evaluator, whole, whole), parameters[position].type)
            if position < len(parameters)
            else None
        )
    if whole.declaration.name == "pair":
        return whole.arguments[position]() if position < len(whole.arguments) else None
    return element(evaluator, site, whole)


def site_in(evaluator: Evaluator, instance: Instance, receiver: Value) -> Site:
    """The head of an instance's type, with each type parameter bound to its argument, default or bound."""
    declaration, bindings = instance.declaration, {SELF: Lazy(value=receiver or instance)}
    site = Site(declaration.location.path, declaration.scope, declaration.head.start, bindings)
    generic = (
        next(evaluator.scopes.types_around(site), declaration) if declaration.kind is Kind.ENUMERATOR else declaration
    )
    for at, parameter in enumerate(evaluator.scopes.signature(generic).type_parameters):
        given = instance.arguments[at] if at < len(instance.arguments) else None
        written = parameter.bound if given else parameter.default or parameter.bound
        bindings[parameter.name] = Lazy(partial(_given_or, evaluator, given or UNKNOWN, site, written))
    return site


def bases(evaluator: Evaluator, instance: Instance, receiver: Value) -> tuple[Lazy, ...]:
    """What passes its members on to an instance: its base types, an alias's target, or a variant's enum."""
    declaration = instance.declaration
    origin = evaluator.scopes.origin(declaration.location.path)
    if not origin or not (source := origin.source):
        return ()
    site, name = site_in(evaluator, instance, receiver), name_span(origin, declaration)
    if declaration.kind is Kind.ENUMERATOR:
        return tuple(Lazy(value=Instance(each, instance.arguments)) for each in evaluator.scopes.types_around(site))[:1]
    if declaration.kind is Kind.ALIAS:
        target = evaluator.scopes.signature(declaration).type
        if target and target.name == (declaration.name,):  # as in `typedef struct a a`
            tags = evaluator.lookup(site, target.name, Usage(TYPES - {Kind.ALIAS}))
            return tuple(Lazy(value=Instance(each)) for tag in tags for each in tag.referent.declarations[:1])
        return (Lazy(partial(evaluator.type, site, target)),)
    written = source.mixins(name) + source.types.bases(name, declaration.head, declaration.bases)
    return tuple(Lazy(partial(_base, evaluator, site, each)) for each in written)


def ancestors(evaluator: Evaluator, site: Site, value: Value, seen: list[Value] | None = None) -> Iterator[Value]:
    """A value, and then all that it is also a value of. The arms of a union count as that."""
    seen = [] if seen is None else seen
    key = value.declaration if isinstance(value, Instance) else value
    if value is None or key in seen or not evaluator.step(lambda: len(seen) < 60, False):
        return
    seen.append(key)  # type: ignore[arg-type]
    yield value
    if isinstance(value, Instance):
        further = bases(evaluator, value, value)
    elif isinstance(value, Union):
        further = tuple(Lazy(value=arm) for arm in value.arms)
    else:
        further = (
            value.parts if isinstance(value, Intersection) else (Lazy(partial(_as_array, evaluator, site, value)),)
        )
    for each in further:
        yield from ancestors(evaluator, site, each(), seen)


def _declared(evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage, receiver: Value) -> list[Symbol]:
    match value:
        case Instance():
            return _in_instance(evaluator, site, value, name, usage, receiver or value)
        case Class(instance):
            return [_static(each) for each in declared(evaluator, site, instance, name, usage)]
        case Union():
            return [symbol for arm in value.arms for symbol in declared(evaluator, site, arm, name, usage)]
        case Intersection(parts):
            return _in_first(evaluator, site, parts, name, usage, receiver)
        case Module(referent):
            inside = evaluator.scopes.imports.inside(referent, name, usage.kinds) if referent.module else None
            members = (evaluator.scopes.member(each, name, usage.kinds) for each in referent.declarations[:3])
            return [Symbol(found)] if (found := inside or next(filter(None, members), None)) else []
        case Record():
            return _in_record(evaluator, site, value, name, usage)
        case Tuple():
            return declared(evaluator, site, _as_array(evaluator, site, value), name, usage)
        case Outside():
            return [_OUTSIDE]
    return []


def _in_instance(
    evaluator: Evaluator, site: Site, instance: Instance, name: str, usage: Usage, receiver: Value
) -> list[Symbol]:
    owner, scopes = instance.declaration, evaluator.scopes
    kinds = usage.kinds if name == "__init__" or name == "__construct" else usage.kinds - {Kind.CONSTRUCTOR}
    referent = scopes.member(owner, name, kinds) if owner.kind is not Kind.ENUMERATOR else Referent()
    own = (
        [
            Symbol(
                referent._replace(
                    declarations=sorted(referent.declarations, key=lambda each: each.kind is Kind.FUNCTION)
                ),
                instance,
                receiver,
            )
        ]
        if referent
        else []
    )
    if own and calls.accepts(evaluator, referent, usage):
        return own
    origin = scopes.origin(owner.location.path)
    if origin and origin.source and not own:
        span = name_span(origin, owner)
        if field := origin.source.types.implicit_member(owner.kind, span, owner.head, name):
            return [
                _of_field(evaluator, site_in(evaluator, instance, receiver), (*owner.scope, owner.name), name, field)
            ]
    inherited = _in_first(evaluator, site, bases(evaluator, instance, receiver), name, usage, receiver)
    if _is_declared(inherited) or own:
        return (
            inherited
            if _is_declared(inherited) and (not own or calls.accepts(evaluator, inherited[0].referent, usage))
            else own
        )
    if from_macro := scopes.macro_field(owner, name) if name.isidentifier() and not name.startswith("__") else None:
        return [Symbol(from_macro, instance, receiver)]
    # A record's field is also its accessor.
    if (
        usage.arguments == ()
        and scopes.signature(owner).parameters
        and (fields := scopes.member(owner, name, ANY_KIND))
    ):
        return [
            Symbol(
                fields,
                value=Lazy(
                    value=Closure(
                        lambda *_: None, Lazy(partial(evaluator.value_of, [Symbol(fields, instance, receiver)]))
                    )
                ),
            )
        ]
    return [_OUTSIDE] if is_standard(owner.location.path) and owner.kind is not Kind.ALIAS else inherited


def _in_first(
    evaluator: Evaluator, site: Site, parts: tuple[Lazy, ...], name: str, usage: Usage, receiver: Value
) -> list[Symbol]:
    """The member of the first part that declares it. It is from outside if a part is, and none is unknown."""
    outside: list[Symbol] = []
    for part in parts:
        found = declared(evaluator, site, part(), name, usage, receiver)
        if _is_declared(found):
            return found
        outside = outside or found
    return outside if all(part() is not None for part in parts) else []


def _in_record(evaluator: Evaluator, site: Site, record: Record, name: str, usage: Usage) -> list[Symbol]:
    origin = evaluator.scopes.origin(record.site.path)
    if not origin or not origin.source:
        return []
    if not isinstance(record.body, RecordLiteral):
        field = origin.source.types.record_field(record.body, name)
        return [_of_field(evaluator, record.site, record.site.scope, name, field)] if field else []
    if name not in record.body.fields:
        spread = tuple(evaluator.later(record.site, each) for each in record.body.spread)
        return _in_first(evaluator, site, spread, name, usage, None)
    key, entry, expression = record.body.fields[name]
    # The outline has the functions of some literals.
    declared_here = [each for each in evaluator.scopes.named(record.site.path, name) if name_span(origin, each) == key]
    referent = Referent(declared_here) or implicit_declaration(origin, name, Kind.FIELD, record.site.scope, key, entry)
    return [Symbol(referent, value=evaluator.later(record.site, expression))]


def _of_field(evaluator: Evaluator, site: Site, scope: tuple[str, ...], name: str, field: RecordField) -> Symbol:
    origin = evaluator.scopes.origin(site.path)
    assert origin is not None
    spelling = name if field.name.start < field.name.end else ""
    referent = implicit_declaration(origin, spelling, field.kind, scope, field.name, field.head)
    return Symbol(referent, site, value=Lazy(partial(evaluator.type, site, field.type)) if field.type else None)


def _extension(evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage) -> list[Symbol]:
    """A member that is declared apart from the value's type, for that type or one of its bases."""
    for declaration in evaluator.scopes.extensions(site, name, usage.kinds) if not name.startswith("__") else ():
        symbol = Symbol(Referent([declaration]), receiver=value)
        signature = evaluator.scopes.signature(declaration)
        written = signature.receiver or (named(declaration.scope[-1]) if declaration.scope else None)
        extended = evaluator.type(calls.bind(evaluator, Symbol(), declaration), written)
        is_for_all = (
            extended is None and written and written.name in [(each.name,) for each in signature.type_parameters]
        )
        instance = value.instance if isinstance(value, Class) else value
        if (is_for_all and declaration.kind is Kind.FUNCTION) or is_subtype(evaluator, site, instance, extended):
            return [symbol]
    return []


def is_subtype(evaluator: Evaluator, site: Site, value: Value, target: Value) -> bool:
    """Type arguments are not compared."""
    target = unaliased(evaluator, target)
    if isinstance(target, Union):
        return any(is_subtype(evaluator, site, value, arm) for arm in target.arms)
    wanted = target.declaration if isinstance(target, Instance) else target
    return any(
        (each.declaration if isinstance(each, Instance) else each) == wanted
        for each in ancestors(evaluator, site, value)
    )


def unaliased(evaluator: Evaluator, value: Value) -> Value:
    """What an alias stands for. The arms of a union are replaced too."""
    if isinstance(value, Instance) and value.declaration.kind is Kind.ALIAS:
        return first(
            evaluator.step(partial(unaliased, evaluator, each()), None) for each in bases(evaluator, value, value)
        )
    if isinstance(value, Union):
        return union(evaluator.step(partial(unaliased, evaluator, arm), None) for arm in value.arms)
    return value


def _call(evaluator: Evaluator, site: Site, value: Value, method: str) -> Value | Literal[False]:
    """The result of a method without arguments, or False if the value has no such method."""
    found = [each for each in declared(evaluator, site, value, method, Usage()) if each.referent]
    return calls.result(evaluator, evaluator.value_of(found)) if found else False


def _static(symbol: Symbol) -> Symbol:
    """Where a class method and an instance method share a name, the first is declared as a function."""
    declarations = sorted(symbol.referent.declarations, key=lambda each: each.kind is not Kind.FUNCTION)
    return symbol._replace(referent=symbol.referent._replace(declarations=declarations))


def _base(evaluator: Evaluator, site: Site, written: WrittenType) -> Value:
    """A generic base type from outside still has only members from outside."""
    return evaluator.type(site, written) or (
        evaluator.type(site, written._replace(arguments=())) if written.arguments else None
    )


def _as_array(evaluator: Evaluator, site: Site, value: Value) -> Value:
    return (
        evaluator.standard(site, ARRAY, Lazy(lambda: union(each() for each in value.items)))
        if isinstance(value, Tuple)
        else None
    )


def _given_or(evaluator: Evaluator, given: Lazy, site: Site, written: WrittenType | None) -> Value:
    return given() or evaluator.type(site, written)


def _is_declared(found: list[Symbol]) -> bool:
    return any(symbol.referent for symbol in found)
