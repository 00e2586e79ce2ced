"""Applies a callee to arguments: chooses among overloads, and infers type parameters by unification."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.resolve import members
from kwlsp.resolve.referent import Referent
from kwlsp.resolve.values import (
    UNKNOWN,
    Class,
    Closure,
    Function,
    Instance,
    Intersection,
    Lazy,
    Outside,
    Site,
    Symbol,
    Union,
    Value,
    arms,
    first,
    primitive,
    union,
)
from kwlsp.source import expressions as e
from kwlsp.source.expressions import SELF, Usage
from kwlsp.source.model import CALLABLES, Form, Kind
from kwlsp.source.types import Parameter, TypeParameter
from kwlsp.source.written_types import POINTER, Shape, WrittenType
from kwlsp.workspace.outlines import LocatedDeclaration

if TYPE_CHECKING:
    from kwlsp.resolve.evaluator import Evaluator

_MAX_OVERLOADS = 24


class Passed(NamedTuple):
    """What a call passes."""

    arguments: tuple[tuple[str, Lazy], ...] = ()  # each with its keyword
    type_arguments: tuple[Lazy, ...] = ()


_NOTHING = Passed()


def passed(evaluator: Evaluator, site: Site, call: e.Call) -> Passed:
    arguments = tuple((each.keyword, evaluator.later(site, each.value)) for each in call.arguments)
    return Passed(arguments, tuple(Lazy(partial(evaluator.type, site, each)) for each in call.type_arguments))


def result(evaluator: Evaluator, callee: Value, call: Passed = _NOTHING) -> Value:
    closures = (applied(evaluator, arm, call) for arm in arms(callee))
    return union(closure.result() for closure in closures if closure)


def expected(evaluator: Evaluator, site: Site, call: e.Call, position: int) -> Value:
    """The type that a call expects of one argument. The argument itself plays no part in inferring that."""
    if position >= len(call.arguments):
        return None
    keyword, arguments = call.arguments[position].keyword, list(call.arguments)
    arguments[position] = e.Argument(None, keyword)
    others = passed(evaluator, site, call._replace(arguments=tuple(arguments)))
    closures = (applied(evaluator, arm, others) for arm in arms(evaluator.value(site, call.callee)))
    return union(closure.parameter(position, keyword) for closure in closures if closure)


def keyword(evaluator: Evaluator, site: Site, call: e.Call, name: str) -> list[Symbol]:
    """The name of an argument is a field if the callee is a type whose fields make its constructor."""
    callee = evaluator.value(site, call.callee)
    if isinstance(callee, Class) and _constructor(evaluator, callee.instance) is None:
        return members.declared(evaluator, site, callee.instance, name, Usage(frozenset({Kind.FIELD})))
    return [Symbol()] if isinstance(callee, Class | Function) else []


def applied(evaluator: Evaluator, callee: Value, call: Passed) -> Closure | None:
    return evaluator.step(partial(_applied, evaluator, callee, call), None)


def bind(evaluator: Evaluator, symbol: Symbol, declaration: LocatedDeclaration, call: Passed = _NOTHING) -> Site:
    """The site of a declaration, with its own type parameters bound by a call, by its receiver, or to their bounds."""
    outer, signature = evaluator.site_of(symbol, declaration), evaluator.scopes.signature(declaration)
    if not signature.type_parameters:
        return outer
    bindings = dict(outer.bindings)
    site = outer._replace(bindings=bindings)
    pairs = _pairs(signature.parameters or (), call)
    if signature.receiver:
        pairs.insert(
            0, (signature.receiver, Lazy(value=symbol.owner if isinstance(symbol.owner, Instance) else symbol.receiver))
        )
        if not (isinstance(symbol.receiver, Instance) and symbol.receiver.arguments):  # as in `Box::new(value)`
            bindings[SELF] = Lazy(partial(evaluator.type, site, signature.receiver))
    for at, parameter in enumerate(signature.type_parameters):
        if not (parameter.is_implicit and parameter.name in bindings):
            given = call.type_arguments[at] if at < len(call.type_arguments) else UNKNOWN
            bindings[parameter.name] = Lazy(
                partial(_infer, evaluator, site, parameter, given, pairs, signature.type_parameters)
            )
    return site


def accepts(evaluator: Evaluator, overloads: Referent, usage: Usage) -> bool:
    """Whether any overload takes as many arguments as a use passes. If none does, a base type may have one."""
    language = evaluator.scopes.language(evaluator.user)
    if usage.arguments is None or not overloads.declarations or not (language and language.has_overloads):
        return True
    return any(_takes(evaluator, each, len(usage.arguments)) for each in overloads.declarations)


def by_fit(evaluator: Evaluator, overloads: Sequence[LocatedDeclaration], call: Passed) -> list[LocatedDeclaration]:
    """Put first the overloads that fit a call best. Among equals the order stays."""
    if not 1 < len(overloads) <= _MAX_OVERLOADS:
        return list(overloads)
    fitting = [each for each in overloads if _takes(evaluator, each, len(call.arguments))]
    if len(fitting) > 1:
        fitting.sort(key=lambda each: -_likeness(evaluator, each, call))
    return fitting + [each for each in overloads if each not in fitting]


def conditional(evaluator: Evaluator, site: Site, written: WrittenType) -> Value:
    """`A extends B ? C : D` is C if B infers something from A. If B infers nothing, it may be either."""
    subject, pattern, matched, otherwise = written.arguments
    if not written.name:
        return union(evaluator.type(site, each) for each in (matched, otherwise))

    def for_arm(value: Value) -> Value:
        inferred = {name: Lazy(partial(unify, evaluator, site, pattern, value, name)) for name in written.name}
        own = {subject.name[0]: Lazy(value=value)} if subject and subject.name else {}
        branch = matched if any(each() for each in inferred.values()) else otherwise
        return evaluator.type(site._replace(bindings={**site.bindings, **own, **inferred}), branch)

    return union(map(for_arm, arms(evaluator.type(site, subject))))


def unify(evaluator: Evaluator, site: Site, pattern: WrittenType | None, value: Value, wanted: str) -> Value:
    """What the type parameter `wanted` must be for a value to have the type `pattern`."""
    if value is None or pattern is None or not pattern.mentions(wanted):
        return None
    if pattern.name == (wanted,) and pattern.shape is Shape.NAMED:
        return value
    pairs = evaluator.step(lambda: _matched_parts(evaluator, site, pattern, value), None) or []
    return first(unify(evaluator, site, part, held(), wanted) for part, held in pairs if part and part.mentions(wanted))


def _matched_parts(
    evaluator: Evaluator, site: Site, pattern: WrittenType, value: Value
) -> list[tuple[WrittenType | None, Lazy]]:
    """Each part of a written type, with the part of a value that corresponds to it."""
    parts = pattern.arguments
    if pattern.shape in (Shape.UNION, Shape.INTERSECTION):  # In `T | T[]`, a bare `T` would match anything.
        return [(part, Lazy(value=value)) for part in sorted(parts, key=lambda part: not (part and part.arguments))]
    if pattern.shape is Shape.CLASS:
        return [(parts[0], Lazy(value=value.instance))] if isinstance(value, Class) else []
    if pattern.shape is Shape.TUPLE:
        return [(part, Lazy(partial(members.item, evaluator, site, value, at))) for at, part in enumerate(parts)]
    if pattern.shape is Shape.FUNCTION:
        closure = applied(evaluator, value, Passed((("", UNKNOWN),) * (len(parts) - 1)))
        inputs = (
            [(part, Lazy(partial(closure.parameter, at, ""))) for at, part in enumerate(parts[:-1])] if closure else []
        )
        return [(parts[-1], closure.result), *inputs] if closure else []
    generic = evaluator.type(site, pattern._replace(arguments=())) if pattern.shape is Shape.NAMED else None
    if not isinstance(generic, Instance):
        return []
    declaration = generic.declaration
    names = [each.name for each in evaluator.scopes.signature(declaration).type_parameters]
    ancestors = members.ancestors(evaluator, site, value)
    if same := next(
        (each for each in ancestors if isinstance(each, Instance) and each.declaration == declaration), None
    ):
        bindings = members.site_in(evaluator, same, value).bindings
        return [(part, bindings[name]) for part, name in zip(parts, names, strict=False)]
    inside, target = members.site_in(evaluator, generic, generic), _structure(evaluator, generic)
    if declaration.name == "Iterable":  # Whatever can be looped over is one.
        return [(parts[0], Lazy(partial(members.element, evaluator, site, value)))]
    if declaration.name == POINTER:
        return [(parts[0], Lazy(value=value))]
    return [
        (part, Lazy(partial(unify, evaluator, inside, target, value, name)))
        for part, name in zip(parts, names, strict=False)
    ]


def _structure(evaluator: Evaluator, generic: Instance) -> WrittenType | None:
    """What a value must look like to have a type that it does not name: an alias's target, or a function."""
    if generic.declaration.kind is Kind.ALIAS:
        return evaluator.scopes.signature(generic.declaration).type
    method = _sole_method(evaluator, generic)
    signature = evaluator.scopes.signature(method) if method else None
    return signature and WrittenType(
        Shape.FUNCTION, arguments=(*(each.type for each in signature.parameters or ()), signature.type)
    )


def _applied(evaluator: Evaluator, callee: Value, call: Passed) -> Closure | None:
    match callee:
        case Closure():
            return callee
        case Function(symbol):
            # Where overloads have a body in common, its signature is the vaguest.
            functions = (each for each in symbol.referent.declarations if each.kind in CALLABLES)
            overloads = sorted(functions, key=lambda each: each.form is Form.BODY)
            return _closure(evaluator, symbol, by_fit(evaluator, overloads, call)[0], call)
        case Class(instance):
            return _construction(evaluator, instance, call)
        case Instance(declaration) if declaration.kind is Kind.ENUMERATOR:
            return _construction(evaluator, callee, call)
        case Instance(declaration) if declaration.kind is Kind.ALIAS:
            return applied(evaluator, members.unaliased(evaluator, callee), call)
        case Union() | Intersection():
            parts = callee.arms if isinstance(callee, Union) else (part() for part in callee.parts)
            return next(filter(None, (applied(evaluator, part, call) for part in parts)), None)
        case Instance() if method := _sole_method(evaluator, callee):
            return _closure(evaluator, Symbol(Referent([method]), callee, callee), method, call)
    found = members.declared(evaluator, Site(evaluator.user), callee, "__call__", Usage())
    return applied(evaluator, evaluator.value_of(found), call) if found else None


def _closure(evaluator: Evaluator, symbol: Symbol, declaration: LocatedDeclaration, call: Passed) -> Closure:
    site, signature = bind(evaluator, symbol, declaration, call), evaluator.scopes.signature(declaration)
    stated = partial(evaluator.type, site, signature.type)
    returned = Lazy(stated if signature.type else partial(evaluator.inferred, site, declaration, True))
    return Closure(partial(_parameter_type, evaluator, site, signature.parameters or ()), returned)


def _construction(evaluator: Evaluator, instance: Value, call: Passed) -> Closure:
    """A call of a type gives an instance, whose type arguments are inferred from those of the constructor."""
    if not isinstance(instance, Instance):
        return Closure(lambda *_: None, Lazy(value=instance))

    def constructor(of: Instance) -> tuple[Site, tuple[Parameter, ...]]:
        symbol = _constructor(evaluator, of) or Symbol(Referent([of.declaration]), of, of)
        chosen = by_fit(evaluator, symbol.referent.declarations, call)[0]
        return evaluator.site_of(symbol, chosen), evaluator.scopes.signature(chosen).parameters or ()

    def argument(name: str) -> Value:
        site, parameters = constructor(instance)
        pairs = (each for each in _pairs(parameters, call) if each[0] and each[0].mentions(name))
        return first(unify(evaluator, site, written, value(), name) for written, value in pairs)

    names = [name for name in members.site_in(evaluator, instance, instance).bindings if name != SELF]
    inferred = tuple(Lazy(partial(argument, name)) for name in names)
    made = Instance(instance.declaration, instance.arguments or call.type_arguments or inferred)
    return Closure(lambda *argument: _parameter_type(evaluator, *constructor(made), *argument), Lazy(value=made))


def _constructor(evaluator: Evaluator, instance: Value) -> Symbol | None:
    for each in members.ancestors(evaluator, Site(evaluator.user), instance):
        if isinstance(each, Instance) and (language := evaluator.scopes.language(each.declaration.location.path)):
            name = language.constructor or each.declaration.name
            if found := evaluator.scopes.member(each.declaration, name, frozenset({Kind.CONSTRUCTOR})):
                return Symbol(found, each, instance)
    return None


def _sole_method(evaluator: Evaluator, instance: Instance) -> LocatedDeclaration | None:
    """The method that a lambda implements when it is passed for an interface."""
    owner = instance.declaration
    language = evaluator.scopes.language(owner.location.path)
    if owner.kind is not Kind.INTERFACE or not language or not language.has_functional_interfaces:
        return None
    methods = evaluator.scopes.declared_in(owner, lambda each: each.form is Form.PROTOTYPE)
    return methods[0] if len(methods) == 1 else None


def _infer(
    evaluator: Evaluator,
    site: Site,
    parameter: TypeParameter,
    given: Lazy,
    pairs: list[tuple[WrittenType | None, Lazy]],
    all_parameters: tuple[TypeParameter, ...],
) -> Value:
    def candidates() -> Iterator[Value]:
        yield given()
        # A parameter may appear only in the bound of another, as `R` does in `F: Fn() -> R`.
        bounds = [(each.bound, site.bindings[each.name]) for each in all_parameters if each is not parameter]
        for written, value in pairs + bounds:
            if written and written.mentions(parameter.name):
                yield unify(evaluator, site, written, value(), parameter.name)
        yield evaluator.type(site, parameter.bound or parameter.default)

    return first(candidates())


def _parameter_type(
    evaluator: Evaluator, site: Site, parameters: tuple[Parameter, ...], position: int, keyword: str
) -> Value:
    parameter = _parameter(parameters, position, keyword)
    return evaluator.type(site, parameter.type) if parameter else None


def _parameter(parameters: Sequence[Parameter], position: int, keyword: str) -> Parameter | None:
    if keyword == e.TRAILING and parameters and not parameters[-1].is_optional:
        return parameters[-1]
    if named := next((each for each in parameters if keyword and each.name == keyword), None):
        return named
    variadic = next((each for each in parameters[: position + 1] if each.is_variadic), None)
    return variadic or (parameters[position] if position < len(parameters) else None)


def _pairs(parameters: Sequence[Parameter], call: Passed) -> list[tuple[WrittenType | None, Lazy]]:
    """The type of the parameter that each argument is passed to, with the argument."""
    matched = ((_parameter(parameters, at, keyword), value) for at, (keyword, value) in enumerate(call.arguments))
    return [(parameter.type, value) for parameter, value in matched if parameter]


def _takes(evaluator: Evaluator, overload: LocatedDeclaration, count: int) -> bool:
    parameters = evaluator.scopes.signature(overload).parameters if overload.kind in CALLABLES else None
    if parameters is None:
        return True
    required = sum(not (each.is_optional or each.is_variadic) for each in parameters)
    return required <= count and (count <= len(parameters) or any(each.is_variadic for each in parameters))


def _likeness(evaluator: Evaluator, overload: LocatedDeclaration, call: Passed) -> float:
    """Each argument of its parameter's type adds to it, and each that cannot have that type takes from it."""
    parameters = evaluator.scopes.signature(overload).parameters or ()
    score = -0.5 * any(each.is_variadic for each in parameters)  # A variadic overload loses a tie.
    for written, value in _pairs(parameters, call):
        if written is None or (argument := value()) is None:
            continue
        is_pointer = written.name == (POINTER,)
        written = (written.arguments[0] or written) if is_pointer else written
        name = written.name[-1] if written.name else ""
        literal = "string" if is_pointer and name == "char" else primitive(name)
        if isinstance(argument, Closure | Function | Class) and written.shape in (Shape.FUNCTION, Shape.CLASS):
            score += 2
        elif literal:
            is_text = literal == "string" and argument == Outside("char")
            score += 2 if argument == Outside(literal) else 1 if is_text else -2
        elif isinstance(argument, Instance):
            ancestors = members.ancestors(evaluator, Site(evaluator.user), argument)
            names = (each.declaration.name for each in ancestors if isinstance(each, Instance))
            score += 2 if argument.declaration.name == name else name in names
    return score
