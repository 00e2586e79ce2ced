"""What an expression evaluates to. None stands for a value of which nothing is known."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.resolve.referent import Referent
from kwlsp.source.expressions import RecordLiteral
from kwlsp.workspace.outlines import LocatedDeclaration

_PRIMITIVE = lazy_regex(
    r"(?P<string>[sS]tring|str|CharSequence|string_view)|(?P<char>char|Character)|(?P<bool>[bB]ool(?:ean)?)|(?P<void>void)"
    r"|(?P<int>u?int\d*(?:_t)?|[iuf](?:\d+|size)|Int|Integer|[lL]ong|short|byte|size_t|number|[dD]ouble|float\d*)"
)


class Lazy:
    """A value that is worked out once, when it is first needed. One that depends on itself is unknown to itself."""

    __slots__ = ("_value", "_work")

    def __init__(self, work: Callable[[], "Value"] | None = None, value: "Value" = None) -> None:
        self._work = work
        self._value = value

    def __call__(self) -> "Value":
        if work := self._work:
            self._work = None
            self._value = work()
        return self._value


UNKNOWN = Lazy()
Bindings: TypeAlias = Mapping[str, Lazy]  # the values of type parameters, and of `Self`


class Site(NamedTuple):
    """Where a name or a type is written."""

    path: str
    scope: tuple[str, ...] = ()
    offset: int = 0
    bindings: Bindings = MappingProxyType({})


class Instance(NamedTuple):
    """A value of a declared type, of an alias, or of one variant of an enum."""

    declaration: LocatedDeclaration
    arguments: tuple[Lazy, ...] = ()


class Class(NamedTuple):
    """A type itself."""

    instance: "Value"


class Symbol(NamedTuple):
    """What a name was found to refer to. With neither a referent nor a value, it is from outside the workspace."""

    referent: Referent = Referent()
    owner: Instance | Site | None = None  # the type that declares it, or where its record is written
    receiver: "Value" = None  # the value that it was looked up in
    value: Lazy | None = None  # By default that is read from its declaration.


class Function(NamedTuple):
    """A declared function, with its overloads."""

    symbol: Symbol


class Closure(NamedTuple):
    """A lambda, a function's type, or one overload with its type parameters bound."""

    parameter: Callable[[int, str], "Value"]  # by an argument's position and keyword
    result: Lazy


class Module(NamedTuple):
    """A module, a package or a namespace."""

    referent: Referent


class Record(NamedTuple):
    """A value of a type without a name: the text between its braces, or a literal."""

    site: Site
    body: Span | RecordLiteral


class Tuple(NamedTuple):
    items: tuple[Lazy, ...]


class Union(NamedTuple):
    arms: tuple["Value", ...]


class Intersection(NamedTuple):
    parts: tuple[Lazy, ...]


class Outside(NamedTuple):
    """A value of a type that the workspace does not declare. A primitive type has the name that `primitive` gives."""

    name: str


Value: TypeAlias = (
    Instance | Class | Function | Closure | Module | Record | Tuple | Union | Intersection | Outside | None
)


def union(values: Iterable[Value]) -> Value:
    """An arm of which nothing is known is left out."""
    flat = [arm for value in values for arm in arms(value)]
    distinct = [arm for at, arm in enumerate(flat) if arm not in flat[:at]]
    return Union(tuple(distinct)) if len(distinct) > 1 else next(iter(distinct), None)


def arms(value: Value) -> tuple[Value, ...]:
    return value.arms if isinstance(value, Union) else () if value is None else (value,)


def first(values: Iterable[Value]) -> Value:
    return next((value for value in values if value is not None), None)


def primitive(type_name: str) -> str:
    """The kind of literal that a type takes, if it takes one."""
    match = _PRIMITIVE.fullmatch(type_name)
    return match.lastgroup or "" if match else ""
