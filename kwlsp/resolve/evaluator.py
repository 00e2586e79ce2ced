"""Evaluates an expression by the types that the text states. It follows no control flow and binds no type parameter."""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import Concatenate, NamedTuple, ParamSpec

from kwlsp.pages.origin import Origin
from kwlsp.resolve.conditions import active_first
from kwlsp.resolve.global_names import GlobalNames
from kwlsp.resolve.implicit import implicit_declaration
from kwlsp.resolve.imports import ImportSearch
from kwlsp.resolve.includes import ScopeLookup
from kwlsp.resolve.macros import macro_field
from kwlsp.resolve.modules import family_files, source_language
from kwlsp.resolve.overloads import by_fit, fit
from kwlsp.resolve.project import project_model
from kwlsp.resolve.referent import Referent, best, first_found, name_span
from kwlsp.source.expressions import ANY_KIND, Expression, Operation, Step, Usage
from kwlsp.source.model import CALLABLES, TYPES, Kind
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import TypeShape, WrittenType
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

P = ParamSpec("P")

# The work for one answer is counted and not timed, so that a busy machine gives the same answers.
_MAX_STEPS = 600
_MAX_DEPTH = 30
_MAX_PARSED = 400_000  # To infer variables' types, at most this many characters of other files are parsed.


class Site(NamedTuple):
    """Where a name or a type is written."""

    source_path: str
    scope: tuple[str, ...] = ()


class Typed(NamedTuple):
    """A value of a written type."""

    type: WrittenType
    site: Site


# A type and a value of that type are not told apart, as both have its members.
Value = Referent | Typed


def _bounded(method: Callable[Concatenate["Evaluator", P], Value]) -> Callable[Concatenate["Evaluator", P], Value]:
    """Aliases and base types may run in circles, so every method that recurses counts against the limits."""

    @wraps(method)
    def counted(self: "Evaluator", /, *arguments: P.args, **keywords: P.kwargs) -> Value:
        self.steps += 1
        if self.steps > _MAX_STEPS or self.depth > _MAX_DEPTH:
            return Referent()
        self.depth += 1
        try:
            return method(self, *arguments, **keywords)
        finally:
            self.depth -= 1

    return counted


class Evaluator:
    """Works out one answer. `user` is the file that asks, whose includes and platform decide what is visible."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self._workspace = workspace
        self._user = user
        self._imports = ImportSearch(workspace)
        self._parsed = {user}
        self._characters_left = _MAX_PARSED
        self.steps = self.depth = 0

    def referent(self, site: Site, expression: Expression) -> Referent:
        """What the last name of an expression refers to."""
        if not expression or not expression[-1].name:
            return Referent()
        operand, last = self._evaluate(site, expression[:-1]), expression[-1]
        if last.operation is Operation.CASE:
            enumerator = Step(Operation.MEMBER, last.name, Usage(frozenset({Kind.ENUMERATOR})))
            return self._named(site, operand, enumerator) or self._lookup(site, last.name, last.usage)
        return self._named(site, operand, last)

    def has_outside_owner(self, site: Site, expression: Expression) -> bool:
        """Whether the last name is a member of a value whose stated type no visible file declares."""
        if not expression or expression[-1].operation is not Operation.MEMBER:
            return False
        owner = self._evaluate(site, expression[:-1])
        if not isinstance(owner, Typed):
            owner = self._type_of(owner.declarations[0]) if owner.declarations else owner
        return isinstance(owner, Typed) and bool(owner.type.name) and not self._declaration_of(owner)

    def members(self, owner: Referent, names: tuple[str, ...], usage: Usage) -> Referent:
        """What `names` mean, each inside the one before. The last is used as `usage` says."""
        for count, name in enumerate(names, 1):
            step = Step(Operation.MEMBER, (name,), usage if count == len(names) else Usage())
            owner = _referent(self._member(owner, step))
        return owner

    def bases(self, owner: LocatedDeclaration) -> list[LocatedDeclaration]:
        referents = (self._declaration_of(base) for base in self._bases(owner) if base.type.name)
        return [base for referent in referents for base in referent.declarations[:1] if base.kind in TYPES]

    @_bounded
    def _evaluate(self, site: Site, expression: Expression) -> Value:
        value: Value = Referent()
        for step in expression:
            value = self._apply(site, value, step)
            if not value:
                break
        return value

    def _apply(self, site: Site, value: Value, step: Step) -> Value:
        match step.operation:
            case Operation.TYPE:
                return Typed(step.type, site) if step.type else Referent()
            case Operation.SUPER:
                owners = self._declaration_of(value).declarations if isinstance(value, Typed) else ()
                return Referent(self.bases(owners[0]) if owners else ())
            case Operation.CONTENT:
                return self._content(value)
            case Operation.ITEM:
                return self._item(value, step.position)
        if referent := self._named(site, value, step):
            return referent if step.usage.arguments is None else self._result(referent)
        if len(step.name) > 1 and step.operation is Operation.NAME and step.usage.arguments is not None:
            value = self._lookup(site, step.name[:-1], Usage())
        return self._accessed(site, value, step.name[-1])

    def _named(self, site: Site, operand: Value, step: Step) -> Referent:
        is_name = step.operation is Operation.NAME
        referent = self._lookup(site, step.name, step.usage) if is_name else _referent(self._member(operand, step))
        offered = active_first(self._workspace, self._user, referent.declarations)
        return referent._replace(declarations=by_fit(self._workspace, offered, step.usage))

    def _lookup(self, site: Site, name: tuple[str, ...], usage: Usage) -> Referent:
        """What a name means where it is written, by the rules of its language."""
        language = source_language(self._workspace, site.source_path)
        if language is None or self.steps > _MAX_STEPS:
            return Referent()
        if usage.is_absolute:
            site = site._replace(scope=())
        if language.has_includes:
            return Referent(self._includes.find(site.scope, name, usage.kinds) if self._includes else ())
        if not language.members_need_self:
            step = Step(Operation.MEMBER, name[:1], Usage() if name[1:] else usage)
            owners = (Referent([owner]) for owner in self._types_around(site))
            if referent := first_found(_referent(self._member(owner, step)) for owner in owners):
                return self.members(referent, name[1:], usage)
        start, rest = self._imports.start(site.source_path, site.scope, name, usage.kinds)
        return self.members(start, rest, usage) or self._global(site, name, usage)

    def _global(self, site: Site, name: tuple[str, ...], usage: Usage) -> Referent:
        """The longest start of a name that is declared anywhere, and the rest as members of that."""
        global_names = GlobalNames.of(self._workspace, site.source_path)
        if global_names is None:
            return Referent()
        for size in range(len(name), 0, -1):
            kinds = usage.kinds if size == len(name) else ANY_KIND
            if start := global_names.written(site.scope, name[:size], kinds):
                return self.members(start, name[size:], usage)
        return Referent()

    @_bounded
    def _member(self, operand: Value, step: Step) -> Value:
        if isinstance(operand, Typed):
            return self._member_of_written(operand, step)
        if operand.module and (referent := self._imports.inside(operand, step.name[0], step.usage.kinds)):
            return referent
        return first_found(self._member_of_declared(declaration, step) for declaration in operand.declarations[:3])

    def _member_of_written(self, operand: Typed, step: Step) -> Referent:
        written, site = operand
        if written.shape in (TypeShape.POINTER, TypeShape.UNION):
            inner = step._replace(operation=Operation.MEMBER) if written.shape is TypeShape.POINTER else step
            parts = (Typed(part, site) for part in written.arguments if part)
            return first_found(_referent(self._member(part, inner)) for part in parts)
        if written.shape is TypeShape.RECORD:
            return self._record_field(operand, step.name[0])
        if not written.name:
            return Referent()
        wrapped = self._type_reader(site).wrapped(written, step.operation is Operation.ARROW)
        if wrapped and (referent := self._member(Typed(wrapped, site), step._replace(operation=Operation.MEMBER))):
            return _referent(referent)
        if wrapped and step.operation is Operation.ARROW:
            return Referent()
        named = self._declaration_of(operand)
        referent = _referent(self._member(named, step))
        if not referent and written.arguments and written.arguments[0] and self._is_wrapper(named):
            return _referent(self._member(Typed(written.arguments[0], site), step))
        return referent

    def _is_wrapper(self, named: Referent) -> bool:
        alias = next((each for each in named.declarations if each.kind is Kind.ALIAS), None)
        read = self._read(alias.location.path) if alias else None
        return bool(alias and read and read[1].is_wrapper(name_span(read[0], alias), alias.head))

    def _member_of_declared(self, owner: LocatedDeclaration, step: Step) -> Referent:
        if owner.kind in CALLABLES and owner.kind is not Kind.PROPERTY:
            return Referent()
        if owner.kind not in TYPES and owner.kind is not Kind.NAMESPACE:
            return _referent(self._member(self._type_of(owner), step))
        if step.operation is Operation.ARROW and (arrow := self._own_member(owner, "operator->", ANY_KIND)):
            return _referent(self._member(self._result(arrow), step._replace(operation=Operation.MEMBER)))
        own = self._own_member(owner, step.name[0], step.usage.kinds)
        if any(fit(self._workspace, overload, step.usage) >= 0 for overload in own.declarations) or own.module:
            return own
        if owner.kind is Kind.ALIAS:
            return own or _referent(self._member(self._type_of(owner), step))
        return self._inherited(owner, step) or own or self._macro_field(owner, step.name[0])

    def _own_member(self, owner: LocatedDeclaration, name: str, kinds: frozenset[Kind]) -> Referent:
        """A member that the type's file declares, or that another file adds to the type."""
        if referent := self._imports.inside(Referent([owner]), name, kinds - {Kind.CONSTRUCTOR}):
            return referent
        source_path = owner.location.path
        if global_names := GlobalNames.of(self._workspace, source_path):
            return global_names.declared((*owner.scope, owner.name, name), kinds)
        language = source_language(self._workspace, source_path)
        if language is None or owner.kind is Kind.NAMESPACE:
            return Referent()
        model = project_model(self._workspace, language)
        files = [
            file for each in model.method_folders(source_path) for file in family_files(self._workspace, language, each)
        ]
        members: list[LocatedDeclaration] = []
        for file in model.module_files(self._user, files):
            added = [each for each in self._workspace.outlines.named(file, name) if each.scope[-1:] == (owner.name,)]
            if added and not any(each.kind in TYPES for each in self._workspace.outlines.named(file, owner.name)):
                members += (member for member in added if member.kind in kinds)
        return Referent(best(members))

    def _inherited(self, owner: LocatedDeclaration, step: Step) -> Referent:
        bases, read, name = self._bases(owner), self._read(owner.location.path), step.name[0]
        if read and bases and (span := read[1].embedded(owner.head, name)):
            field = implicit_declaration(read[0], name, Kind.FIELD, (*owner.scope, owner.name), span, span)
            type_ = first_found(self._declaration_of(base) for base in bases if base.type.name[-1:] == step.name)
            return Referent([*field.declarations, *type_.declarations])
        return first_found(_referent(self._member(base, step)) for base in bases)

    def _macro_field(self, owner: LocatedDeclaration, name: str) -> Referent:
        return macro_field(self._workspace, self._includes, owner, name) if self._includes else Referent()

    def _record_field(self, record: Typed, name: str) -> Referent:
        read = self._read(record.site.source_path)
        field = read[1].record_field(record.type.body, name) if read else None
        if not read or not field:
            return Referent()
        return implicit_declaration(read[0], name, field.kind, record.site.scope, field.name, field.head)

    def _declaration_of(self, value: Typed) -> Referent:
        """What the name of a written type refers to."""
        name, rules = value.type.name, self._type_reader(value.site)
        if name[0] in rules.self_types:
            name = (*value.site.scope[-1:], *name[1:])
        return self._lookup(value.site, name, Usage(rules.type_kinds)) if name else Referent()

    @_bounded
    def _type_of(self, declaration: LocatedDeclaration) -> Value:
        """The type of a value, the result of a function, or what an alias stands for."""
        site = Site(declaration.location.path, declaration.scope)
        if declaration.kind in (Kind.ENUMERATOR, Kind.CONSTRUCTOR):
            return Typed(WrittenType(TypeShape.NAMED, declaration.scope[-1:]), site)
        if not (read := self._read(site.source_path)):
            return Referent()
        origin, types = read
        name = name_span(origin, declaration)
        if written := types.declared(declaration.kind, name, declaration.head):
            if declaration.kind is Kind.ALIAS and written.name == (declaration.name,):  # `typedef struct a a`
                return self._lookup(site, written.name, Usage(TYPES - {Kind.ALIAS}))
            return Typed(written, site)
        if not origin.source or declaration.kind is Kind.MACRO or not self._may_parse(origin):
            return Referent()
        return self._evaluate(site, origin.source.value(name))

    def _result(self, callee: Referent) -> Value:
        """What a call gives. Nothing is known of the call of a variable."""
        for declaration in callee.declarations[:2]:
            if declaration.kind in TYPES or declaration.kind is Kind.ENUMERATOR:
                return Referent([declaration])
            is_function = declaration.kind in CALLABLES and declaration.kind is not Kind.PROPERTY
            if is_function and (result := self._type_of(declaration)):
                return result
        return Referent()

    def _accessed(self, site: Site, receiver: Value, method: str) -> Value:
        """What a well-known method of an outside type gives, as `list.get(0)` and `result.unwrap()` do."""
        gives_content = self._type_reader(site).accessors.get(method)
        if gives_content is None:
            return Referent()
        return self._content(receiver) if gives_content else receiver

    @_bounded
    def _content(self, holder: Value) -> Value:
        if isinstance(holder, Typed):
            written, site = holder
            if written.shape is TypeShape.POINTER and (inner := written.arguments[0]):
                return Typed(inner, site)
            content = written.arguments[0] if written.shape is TypeShape.ARRAY else None
            if written.name and not (content := self._type_reader(site).content(written)):
                wrapped = self._type_reader(site).wrapped(written, False)
                return self._content(Typed(wrapped, site) if wrapped else self._declaration_of(holder))
            return Typed(content, site) if content else Referent()
        return next(filter(None, map(self._content, self._underlying_types(holder))), Referent())

    @_bounded
    def _item(self, value: Value, index: int) -> Value:
        """One part of a tuple. The first part of anything else is the thing itself, as in `v, ok := m[k]`."""
        if isinstance(value, Typed) and value.type.shape is TypeShape.TUPLE:
            part = value.type.arguments[index] if index < len(value.type.arguments) else None
            return Typed(part, value.site) if part else Referent()
        if isinstance(value, Referent) and value.declarations and value.declarations[0].kind not in TYPES:
            return self._item(self._type_of(value.declarations[0]), index)
        return value if index == 0 and self._type_reader(Site(self._user)).values_are_first_items else Referent()

    def _underlying_types(self, referent: Referent) -> Iterator[Value]:
        """The type of a value or an alias, else the bases of a type."""
        for declaration in referent.declarations[:1]:
            if declaration.kind in TYPES and declaration.kind is not Kind.ALIAS:
                yield from self._bases(declaration)
            else:
                yield self._type_of(declaration)

    def _bases(self, owner: LocatedDeclaration) -> list[Typed]:
        site = Site(owner.location.path, owner.scope)
        read = self._read(site.source_path)
        return [Typed(base, site) for base in read[1].bases(owner.name, owner.head, owner.bases)] if read else []

    def _types_around(self, site: Site) -> Iterator[LocatedDeclaration]:
        for size in range(len(site.scope), 0, -1):
            named = self._workspace.outlines.named(site.source_path, site.scope[size - 1])
            yield from (each for each in named if each.kind in TYPES and each.scope == site.scope[: size - 1])

    def _read(self, source_path: str) -> tuple[Origin, TypeReader] | None:
        origin = self._workspace.source_of(source_path)
        if not origin or not origin.language:
            return None
        return origin, origin.language.implementation(TypeReader)(origin.string, origin.language)

    def _type_reader(self, site: Site) -> type[TypeReader]:
        language = source_language(self._workspace, site.source_path)
        return language.implementation(TypeReader) if language else TypeReader

    def _may_parse(self, origin: Origin) -> bool:
        if origin.file.path not in self._parsed and len(origin.string) <= self._characters_left:
            self._parsed.add(origin.file.path)
            self._characters_left -= len(origin.string)
        return origin.file.path in self._parsed

    @cached_property
    def _includes(self) -> ScopeLookup | None:
        origin = self._workspace.source_of(self._user)
        if not origin or not origin.source or not origin.source.language.has_includes:
            return None
        return ScopeLookup(self._workspace, origin, origin.source)


def _referent(value: Value) -> Referent:
    return value if isinstance(value, Referent) else Referent()
