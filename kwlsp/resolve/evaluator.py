"""Evaluates expressions and written types to values. It leans on `members`, `calls` and `narrowing`."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from kwlsp.base.text import Span
from kwlsp.resolve import calls, members, narrowing
from kwlsp.resolve.conditions import active_first
from kwlsp.resolve.library import is_standard
from kwlsp.resolve.modules import module_files
from kwlsp.resolve.referent import Referent, name_span
from kwlsp.resolve.scopes import QualifiedName, Scopes
from kwlsp.resolve.values import (
    UNKNOWN,
    Class,
    Closure,
    Function,
    Instance,
    Intersection,
    Lazy,
    Module,
    Outside,
    Record,
    Site,
    Symbol,
    Tuple,
    Value,
    arms,
    primitive,
    union,
)
from kwlsp.source import expressions as e
from kwlsp.source.expressions import ANY_KIND, ANY_USAGE, SCOPES, SELF, Expression, Usage
from kwlsp.source.language import Language
from kwlsp.source.model import CALLABLES, TYPES, VALUES, Kind
from kwlsp.source.written_types import Shape, WrittenType, named
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

T = TypeVar("T")

# The work for one answer is counted and not timed, so that a busy machine gives the same answers.
_MAX_STEPS = 3_000
_MAX_FRAMES = 550  # A step takes between 2 and 20 of Python's 1,000 frames, and a lookup needs some more.
_PARSED_PER_STEP = 200  # Parsing this many characters of another file, to infer a type, counts as one step.
_TYPE_KINDS = SCOPES | {Kind.ENUMERATOR}


class Evaluator:
    """Works out one answer. `user` is the file that asks, whose includes and platform decide what is visible."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self.workspace = workspace
        self.user = user
        self.scopes = Scopes(workspace, user)
        self._parsed = {user}
        self._steps = 0
        self._frame_limit = _stack_depth() + _MAX_FRAMES
        self._values: dict[tuple[e.Deferred, int], tuple[Site, Lazy]] = {}

    def step(self, work: Callable[[], T], exhausted: T) -> T:
        """Aliases, bases and variables may run in circles, so all recursion passes through here."""
        self._steps += 1
        return exhausted if self.is_exhausted or _stack_depth() > self._frame_limit else work()

    @property
    def is_exhausted(self) -> bool:
        return self._steps > _MAX_STEPS

    def site_at(self, span: Span, scope: QualifiedName) -> Site:
        """A place in the file that asks. A type parameter that is in scope there stands for its bound."""
        origin, bindings = self.scopes.origin(self.user), dict[str, Lazy]()
        site = Site(self.user, scope, span.start, bindings)
        if origin and (source := origin.source):
            site = site._replace(scope=scope + source.expressions.implicit_scope(span))
            for parameter in source.expressions.type_parameters(span):
                bindings.setdefault(parameter.name, Lazy(partial(self.type, site, parameter.bound)))
            owner = source.owner_at(span.start)
            if written := source.expressions.self_type(span) or (named(owner[-1]) if owner else None):
                bindings[SELF] = Lazy(partial(self.type, site, written))
        return site

    def site_of(self, symbol: Symbol, declaration: LocatedDeclaration) -> Site:
        """Where a declaration stands, with the type parameters of its owner bound, but not yet its own."""
        site = Site(declaration.location.path, declaration.scope, declaration.head.start)
        if isinstance(symbol.owner, Site):
            return symbol.owner
        owner = symbol.owner or next((Instance(each) for each in self.scopes.types_around(site)), None)
        if owner is None:
            is_member = declaration.kind in (Kind.METHOD, Kind.CONSTRUCTOR) and declaration.scope
            own_type = Lazy(partial(self.type, site, named(declaration.scope[-1]))) if is_member else None
            return site._replace(bindings={SELF: own_type}) if own_type else site
        return site._replace(bindings=members.site_in(self, owner, symbol.receiver).bindings)

    def symbols(self, site: Site, expression: Expression) -> list[Symbol]:
        """What the last name of an expression refers to. There is nothing if that is not known."""
        match expression:
            case e.Deferred():
                return self.step(lambda: self.symbols(site, expression.read()), [])
            case e.Either():
                return [symbol for arm in expression.arms for symbol in self.symbols(site, arm)]
            case e.Name(parts, usage, offset):
                return self.lookup(site if offset is None else site._replace(offset=offset), parts, usage)
            case e.Member(owner, name, usage, key):
                found = members.find(self, site, self.value(site, owner), name, usage)
                is_mapping = (
                    key is not None and found and not found[0].referent and found[0].value not in (None, UNKNOWN)
                )
                return self.symbols(site, key) if is_mapping else found
            case e.Keyword(call, name):
                return calls.keyword(self, site, call, name)
        return []

    def lookup(self, site: Site, parts: QualifiedName, usage: Usage = ANY_USAGE) -> list[Symbol]:
        """What a name, which may be qualified, means where it is written."""
        language = self.scopes.language(site.path)
        if language is None or self.is_exhausted:
            return []
        name = SELF if parts[0] in language.self_types and len(parts) > 1 else parts[0]
        if bound := site.bindings.get(name):
            return self.along(site, [Symbol(value=Lazy(lambda: Class(bound())))], parts[1:], usage)
        site = site._replace(scope=()) if usage.is_absolute else site
        for start, rest in self._starts(site, language, parts, usage):
            if found := self.along(site, start, rest, usage):
                return found
            if start and not language.has_global_names:
                return []
        is_outside = self.scopes.is_outside(site.path, parts)
        for at, part in enumerate(parts if is_outside or usage.kinds <= _TYPE_KINDS else parts[:1]):
            if standard := self.scopes.standard(site.path, part, ANY_KIND if parts[at + 1 :] else usage.kinds):
                return self.along(site, [Symbol(standard)], parts[at + 1 :], usage)
        return [Symbol()] if is_outside else []

    def value(self, site: Site, expression: Expression) -> Value:
        if not isinstance(expression, e.Deferred):
            return None if expression is None else self.step(partial(self._value, site, expression), None)
        key = expression, id(site.bindings)
        if key not in self._values:  # The site is kept, so that no other bindings get the same id.
            self._values[key] = site, Lazy(lambda: self.value(site, expression.read()))
        return self.step(self._values[key][1], None)

    def later(self, site: Site, expression: Expression) -> Lazy:
        return Lazy(partial(self.value, site, expression))

    def type(self, site: Site, written: WrittenType | None) -> Value:
        """A value of a written type."""
        return self.step(partial(self._type, site, written), None) if written else None

    def value_of(self, symbols: list[Symbol]) -> Value:
        return union(self.step(partial(self._value_of, symbol), None) for symbol in symbols)

    def inferred(self, site: Site, declaration: LocatedDeclaration, is_result: bool) -> Value:
        """What a variable is given or a function returns, where no type is stated. This parses its file."""
        origin = self.scopes.origin(site.path)
        if not origin or not origin.source or is_standard(site.path):
            return None
        if site.path not in self._parsed:
            if self._steps + len(origin.string) // _PARSED_PER_STEP > _MAX_STEPS:
                return None
            self._parsed.add(site.path)
            self._steps += len(origin.string) // _PARSED_PER_STEP
        reader, name = origin.source.expressions, name_span(origin, declaration)
        inner = site._replace(scope=(*site.scope, declaration.name)) if is_result else site
        return self.value(inner, reader.result_of(name) if is_result else reader.value_of(name))

    def standard(self, site: Site, name: str, *arguments: Lazy) -> Value:
        declarations = self.scopes.standard(site.path, name, TYPES).declarations
        return Instance(declarations[0], arguments) if declarations else None

    def _starts(
        self, site: Site, language: Language, parts: QualifiedName, usage: Usage
    ) -> Iterator[tuple[list[Symbol], QualifiedName]]:
        """What the start of a name may mean, in the order that the scopes hide each other, with the parts left."""
        first = _as_operand(language) if parts[1:] else usage
        receivers = [site.bindings[SELF]] if SELF in site.bindings and not usage.kinds <= _TYPE_KINDS else []

        def in_owners(owners: Iterable[Lazy]) -> Iterator[tuple[list[Symbol], QualifiedName]]:
            for owner in owners:
                found = members.declared(self, site, owner(), parts[0], first)
                yield [each for each in found if each.referent], parts[1:]

        if nested := self.scopes.nested(site, parts[0], first.kinds):
            yield [Symbol(nested)], parts[1:]
        if not language.members_need_self and not is_standard(site.path):
            yield from in_owners([*receivers, *(Lazy(value=Instance(each)) for each in self.scopes.types_around(site))])
        for start, rest in self.scopes.starts(site, parts, usage.kinds):
            yield [Symbol(start)] if start else [], rest
        if language.has_includes:  # The lookup by scope has covered the receiver, unless an unknown macro gives it.
            yield from in_owners(receivers)

    def along(self, site: Site, found: list[Symbol], names: QualifiedName, usage: Usage = ANY_USAGE) -> list[Symbol]:
        """What `names` mean, each inside the one before. The last is used as `usage` says."""
        language = self.scopes.language(site.path)
        inner = _as_operand(language) if language else ANY_USAGE
        for count, name in enumerate(names, 1):
            found = members.find(self, site, self.value_of(found), name, usage if count == len(names) else inner)
        return found

    def _value(self, site: Site, expression: Expression) -> Value:  # noqa: C901
        match expression:
            case e.Name() | e.Member():
                plain = expression._replace(key=None) if isinstance(expression, e.Member) else expression
                return self.value_of(self.symbols(site, plain))
            case e.Local():
                return self.value(site, expression.value)
            case e.Either():
                return union(self.value(site, arm) for arm in expression.arms)
            case e.Call():
                return calls.result(self, self.value(site, expression.callee), calls.passed(self, site, expression))
            case e.Expected(call, position):
                return calls.expected(self, site, call, position)
            case e.Operator(operand, methods):
                return members.operate(self, site, self.value(site, operand), methods)
            case e.TupleElement(whole, position):
                return members.item(self, site, self.value(site, whole), position)
            case e.Narrowed():
                return narrowing.narrowed(self, site, expression)
            case e.Typed():
                return self.type(site, expression.type)
            case e.Primitive():
                return Outside(expression.name)
            case e.Wrapped(name, content):
                return self.standard(site, name, self.later(site, content))
            case e.TupleLiteral():
                return Tuple(tuple(self.later(site, item) for item in expression.items))
            case e.RecordLiteral():
                return Record(site, expression)
            case e.Lambda(parameters, result):
                return Closure(partial(self._parameter, site, parameters), self.later(site, result))
            case e.Imported(module):
                files = module_files(self.workspace, site.path, module)
                return Module(Referent(module=files)) if files else None
            case e.Super():
                own = site.bindings.get(SELF, UNKNOWN)()
                return Intersection(members.bases(self, own, own)) if isinstance(own, Instance) else None
        return None

    def _type(self, site: Site, written: WrittenType) -> Value:
        arguments = tuple(Lazy(partial(self.type, site, each)) for each in written.arguments)
        match written.shape:
            case Shape.NAMED:
                return self._named_type(site, written, arguments)
            case Shape.UNION:
                return union(each() for each in arguments)
            case Shape.INTERSECTION:
                return Intersection(arguments)
            case Shape.TUPLE:
                return Tuple(arguments)
            case Shape.RECORD:
                return Record(site, written.body)
            case Shape.FUNCTION:
                return Closure(partial(self._parameter, site, written.arguments[:-1]), arguments[-1])
            case Shape.CLASS:
                return Class(arguments[0]())
            case Shape.TYPEOF:
                return self.value_of(self.lookup(site, written.name))
            case Shape.CONDITIONAL:
                return calls.conditional(self, site, written)
            case Shape.MEMBER if written.name:
                member = self.value_of(self.along(site, [Symbol(value=arguments[0])], written.name, Usage()))
                return member.instance if isinstance(member, Class) else member
            case Shape.MEMBER:
                return members.element(self, site, arguments[0]())
        return None

    def _named_type(self, site: Site, written: WrittenType, arguments: tuple[Lazy, ...]) -> Value:
        language, parts = self.scopes.language(site.path), written.name
        if language is None:
            return None
        if len(parts) == 1 and (parts[0] in site.bindings or parts[0] in (SELF, *language.self_types)):
            return site.bindings.get(parts[0], site.bindings.get(SELF, UNKNOWN))()
        if parts[0].startswith("__") and (builtin := self.standard(site, parts[0], *arguments)):
            return builtin
        if len(parts) == 1 and parts[0].islower() and primitive(parts[0]):
            return Outside(primitive(parts[0]))
        found = self.lookup(site, parts, Usage(_TYPE_KINDS | VALUES if language.assigns_aliases else _TYPE_KINDS))
        if not found or found[0] == Symbol():
            # A generic type from outside may pass the members of its argument on, so nothing is known of it.
            is_outside = (found and not arguments) or primitive(parts[-1])
            return Outside(primitive(parts[-1]) or parts[-1]) if is_outside else None
        return self._instance_of(site, found[0], arguments)

    def _instance_of(self, site: Site, symbol: Symbol, arguments: tuple[Lazy, ...]) -> Value:
        """A value of the type that a name in a written type was found to be."""
        types = [each for each in symbol.referent.declarations if each.kind in _TYPE_KINDS]
        if not types:  # It is a variable that holds a type, or a table that serves as one.
            held = arms(self.value_of([symbol]))
            return union(
                arm.instance if isinstance(arm, Class) else arm for arm in held if isinstance(arm, Class | Module)
            )
        if types[1:] and not is_standard(types[0].origin):  # They may differ in their number of type parameters.
            types = list(
                active_first(self.workspace, self.user, [each for each in types if each.kind in TYPES] or types)
            )
            types.sort(key=lambda each: len(self.scopes.signature(each).type_parameters) != len(arguments))
        declaration = types[0]
        is_sibling = site.scope and (declaration.origin, declaration.scope) == (site.path, site.scope)
        if declaration.kind is Kind.ALIAS and is_sibling and SELF in site.bindings and not arguments:
            return self.type(site, self.scopes.signature(declaration).type)  # It may mention its class's parameters.
        return self._instance(symbol, declaration, arguments)

    def _instance(self, symbol: Symbol, declaration: LocatedDeclaration, arguments: tuple[Lazy, ...]) -> Value:
        """An alias in a generic type is replaced at once, since it may mention the parameters of that type."""
        if declaration.kind is Kind.ALIAS and isinstance(symbol.owner, Instance) and not arguments:
            return self.type(calls.bind(self, symbol, declaration), self.scopes.signature(declaration).type)
        return Instance(declaration, arguments)

    def _value_of(self, symbol: Symbol) -> Value:
        if symbol.value:
            return symbol.value()
        referent = symbol.referent
        if referent.module:
            whole = Lazy(partial(self._value_of, Symbol(Referent(referent.declarations))))
            module = Module(Referent(module=referent.module))
            return Intersection((Lazy(value=module), whole)) if referent.declarations else module
        if not referent.declarations:
            return None
        # An interface or an alias may share its name with a value, and is none itself.
        declaration = min(referent.declarations, key=lambda each: each.kind in (Kind.INTERFACE, Kind.ALIAS))
        language = self.scopes.language(declaration.location.path)
        is_table = declaration.kind in VALUES and language and language.variables_are_scopes
        if declaration.kind in (Kind.NAMESPACE, Kind.MODULE) or is_table:
            return Module(referent)
        if declaration.kind in TYPES:
            return Class(self._instance(symbol, declaration, ()))
        if declaration.kind is Kind.ENUMERATOR:
            return Instance(declaration)
        signature = self.scopes.signature(declaration)
        if declaration.kind in CALLABLES - {Kind.PROPERTY} and signature.parameters is not None:
            return Function(symbol)
        site = calls.bind(self, symbol, declaration)
        if signature.type or declaration.kind is Kind.MACRO:
            return self.type(site, signature.type)
        return self.inferred(site, declaration, is_result=declaration.kind is Kind.PROPERTY)

    def _parameter(self, site: Site, parameters: tuple[WrittenType | None, ...], position: int, _keyword: str) -> Value:
        return self.type(site, parameters[position]) if position < len(parameters) else None


def _as_operand(language: Language) -> Usage:
    """How a part of a path other than the last is used."""
    return Usage(ANY_KIND - {Kind.METHOD}) if language.separates_methods else ANY_USAGE


def _stack_depth() -> int:
    frame, depth = inspect.currentframe(), 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth
