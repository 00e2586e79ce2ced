"""Looks a member up in a value: in its type, its bases, what it dereferences to, and extensions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Literal

from kwlsp.pages.origin import Origin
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
_METHODS = frozenset({Kind.METHOD, Kind.FUNCTION})
_MAX_DEREFERENCES = 4
_MAX_ANCESTORS = 100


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
    has_keys = not name.startswith("__") and not isinstance(target, Module | Class)
    entry = _call(evaluator, site, target, ANY_MEMBER) if has_keys else False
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
    """One part of a tuple, of a variant, of a collection, or of a type whose fields are taken in order."""
    language = evaluator.scopes.language(site.path)
    if language and language.values_are_first_items and not isinstance(whole, Tuple):
        return whole if position == 0 else None
    return union(_item(evaluator, site, arm, position) for arm in arms(unaliased(evaluator, whole)))


def _item(evaluator: Evaluator, site: Site, whole: Value, position: int) -> Value:
    if isinstance(whole, Tuple):
        return first(each() for each in whole.items[position : position + 1])
    if not isinstance(whole, Instance):
        return None
    if parameters := evaluator.scopes.signature(whole.declaration).parameters:
        inside = site_in(evaluator, whole, whole)
        return first(evaluator.type(inside, each.type) for each in parameters[position : position + 1])
    fields = evaluator.scopes.declared_in(whole.declaration, lambda each: each.kind is Kind.FIELD)
    symbols = [Symbol(Referent([each]), whole, whole) for each in fields[position : position + 1]]
    return element(evaluator, site, whole) or evaluator.value_of(symbols)


def site_in(evaluator: Evaluator, instance: Instance, receiver: Value) -> Site:
    """The head of an instance's type, with each type parameter bound to its argument, default or bound."""
    declaration, bindings = instance.declaration, {SELF: Lazy(value=receiver or instance)}
    site = Site(declaration.location.path, declaration.scope, declaration.head.start, bindings)
    enums = evaluator.scopes.types_around(site) if declaration.kind is Kind.ENUMERATOR else iter(())
    generic = next(enums, declaration)  # A variant has the type parameters of its enum.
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


def ancestors(evaluator: Evaluator, site: Site, value: Value) -> Iterator[Value]:
    """A value, and then all that it is also a value of, nearest first. The arms of a union count as that."""
    waiting, seen = [Lazy(value=value)], []
    for lazy in islice(waiting, _MAX_ANCESTORS):  # The list grows while it is walked.
        each = evaluator.step(lazy, None)
        if each is None or _identity(each) in seen:
            continue
        seen.append(_identity(each))
        yield each
        if isinstance(each, Instance):
            waiting += bases(evaluator, each, each)
        elif isinstance(each, Union):
            waiting += (Lazy(value=arm) for arm in each.arms)
        else:
            waiting += each.parts if isinstance(each, Intersection) else [Lazy(value=_as_array(evaluator, site, each))]


def _declared(evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage, receiver: Value) -> list[Symbol]:
    match value:
        case Instance():
            return _in_instance(evaluator, site, value, name, usage, receiver or value)
        case Class(instance):
            return [_preferring(each, Kind.FUNCTION) for each in declared(evaluator, site, instance, name, usage)]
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
    # A constructor that is named like its type is no member of it.
    own = scopes.member(owner, name, usage.kinds - {Kind.CONSTRUCTOR} if name == owner.name else usage.kinds)
    symbol = _preferring(Symbol(own, instance, receiver), Kind.METHOD)
    if own and calls.accepts(evaluator, own, usage):
        return [symbol]
    origin = None if own else scopes.origin(owner.location.path)
    if (
        origin
        and origin.source
        and (field := origin.source.types.implicit_member(owner.kind, name_span(origin, owner), owner.head, name))
    ):
        return [
            _of_field(
                evaluator, origin, site_in(evaluator, instance, receiver), (*owner.scope, owner.name), name, field
            )
        ]
    inherited = _in_first(evaluator, site, bases(evaluator, instance, receiver), name, usage, receiver)
    if _is_declared(inherited) and (not own or calls.accepts(evaluator, inherited[0].referent, usage)):
        return inherited
    if own or (own := scopes.macro_field(owner, name)):
        return [symbol._replace(referent=own)]
    if usage.arguments == () and scopes.signature(owner).parameters and (own := scopes.member(owner, name, ANY_KIND)):
        held = Lazy(partial(evaluator.value_of, [symbol._replace(referent=own)]))
        return [Symbol(own, value=Lazy(value=Closure(lambda *_: None, held)))]  # A record's field is its accessor too.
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
        return [_of_field(evaluator, origin, record.site, record.site.scope, name, field)] if field else []
    if name not in record.body.fields:
        spread = tuple(evaluator.later(record.site, each) for each in record.body.spread)
        return _in_first(evaluator, site, spread, name, usage, None)
    key, entry, expression = record.body.fields[name]
    # The outline has the functions of some literals.
    declared_here = [each for each in evaluator.scopes.named(record.site.path, name) if name_span(origin, each) == key]
    referent = Referent(declared_here) or implicit_declaration(origin, name, Kind.FIELD, record.site.scope, key, entry)
    return [Symbol(referent, value=evaluator.later(record.site, expression))]


def _of_field(
    evaluator: Evaluator, origin: Origin, site: Site, scope: tuple[str, ...], name: str, field: RecordField
) -> Symbol:
    spelling = name if field.name.start < field.name.end else ""
    referent = implicit_declaration(origin, spelling, field.kind, scope, field.name, field.head)
    return Symbol(referent, site, value=Lazy(partial(evaluator.type, site, field.type)) if field.type else None)


def _extension(evaluator: Evaluator, site: Site, value: Value, name: str, usage: Usage) -> list[Symbol]:
    """A member that is declared apart from the value's type, for that type or one of its bases."""
    instance = value.instance if isinstance(value, Class) else value
    for declaration in evaluator.scopes.extensions(site, name, usage.kinds):
        signature = evaluator.scopes.signature(declaration)
        written = signature.receiver or named(("", *declaration.scope)[-1])
        unbounded = [named(each.name) for each in signature.type_parameters if not each.bound]
        is_for_all = declaration.kind is Kind.FUNCTION and written in unbounded  # as in `fun <T> T.name()`
        extended = evaluator.type(calls.bind(evaluator, Symbol(), declaration), written)
        if is_for_all or is_subtype(evaluator, site, instance, extended):
            return [Symbol(Referent([declaration]), receiver=value)]
    return []


def is_subtype(evaluator: Evaluator, site: Site, value: Value, target: Value) -> bool:
    wanted = [_identity(arm) for arm in arms(unaliased(evaluator, target))]
    return any(_identity(each) in wanted for each in ancestors(evaluator, site, value))


def _identity(value: Value) -> object:
    """What makes two values the same type. Type arguments are not compared."""
    return value.declaration if isinstance(value, Instance) else value


def unaliased(evaluator: Evaluator, value: Value) -> Value:
    """What an alias stands for. The arms of a union are replaced too."""
    if isinstance(value, Instance) and value.declaration.kind is Kind.ALIAS:
        parts = tuple(each() for each in bases(evaluator, value, value))
    elif isinstance(value, Union):
        parts = value.arms
    else:
        return value
    return union(evaluator.step(partial(unaliased, evaluator, each), None) for each in parts)


def _call(evaluator: Evaluator, site: Site, value: Value, method: str) -> Value | Literal[False]:
    """The result of a method without arguments, or False if the value has no such method."""
    found = [each for each in declared(evaluator, site, value, method, Usage()) if each.referent]
    return calls.result(evaluator, evaluator.value_of(found)) if found else False


def _preferring(symbol: Symbol, kind: Kind) -> Symbol:
    """A class method may share its name with an instance method. It is then declared as a function."""
    declarations = sorted(symbol.referent.declarations, key=lambda each: each.kind in _METHODS - {kind})
    return symbol._replace(referent=symbol.referent._replace(declarations=declarations))


def _base(evaluator: Evaluator, site: Site, written: WrittenType) -> Value:
    """A generic base type from outside still has only members from outside."""
    return evaluator.type(site, written) or evaluator.type(site, written._replace(arguments=()))


def _as_array(evaluator: Evaluator, site: Site, value: Value) -> Value:
    if not isinstance(value, Tuple):
        return None
    return evaluator.standard(site, ARRAY, Lazy(lambda: union(each() for each in value.items)))


def _given_or(evaluator: Evaluator, given: Lazy, site: Site, written: WrittenType | None) -> Value:
    return given() or evaluator.type(site, written)


def _is_declared(found: list[Symbol]) -> bool:
    return any(symbol.referent for symbol in found)
