"""The expressions that every language is reduced to. `lowering` builds them, and `resolve/` evaluates them.

None stands for an expression of which nothing is known.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from kwlsp.base.text import Span
from kwlsp.source.model import TYPES, Kind
from kwlsp.source.written_types import WrittenType

ANY_KIND = frozenset(Kind)
SCOPES = TYPES | {Kind.NAMESPACE}  # what may stand before `::`
SELF = "Self"  # The type that a method is called on is bound to this name, like a type parameter.
TRAILING = "<trailing>"  # This is the keyword of a block that follows the parentheses of a call.


class Deferred:
    """An expression that is read only when its value is needed."""

    __slots__ = ("read",)

    def __init__(self, read: Callable[[], "Expression"]) -> None:
        self.read = read


class Argument(NamedTuple):
    value: "Expression"
    keyword: str = ""


class Usage(NamedTuple):
    """How a name is used in one place, which narrows down what it may refer to."""

    kinds: frozenset[Kind] = ANY_KIND
    arguments: tuple[Argument, ...] | None = None  # if it is called
    is_absolute: bool = False  # The name is looked up from the top level, as in `::File`.


ANY_USAGE = Usage()


class Name(NamedTuple):
    parts: tuple[str, ...]
    usage: Usage = Usage()
    offset: int | None = None


class Local(NamedTuple):
    binding: Span  # of the name, where it is bound
    value: "Expression"


class Member(NamedTuple):
    owner: "Expression"
    name: str
    usage: Usage = Usage()
    key: "Expression" = None  # If the owner is a mapping, the word is no member, and means this.


class Call(NamedTuple):
    callee: "Expression"
    arguments: tuple[Argument, ...] = ()
    type_arguments: tuple[WrittenType | None, ...] = ()


class Keyword(NamedTuple):
    """The name of an argument."""

    call: Call
    name: str


class Expected(NamedTuple):
    """The parameter that a call's argument at a position is passed to."""

    call: Call
    position: int


class Operator(NamedTuple):
    """A loop, an index, `await` or the like, as calls of methods. One that ends in `?` is skipped if it is missing."""

    operand: "Expression"
    methods: str


class TupleElement(NamedTuple):
    """One part of a tuple, or of anything else that a pattern takes apart by position."""

    whole: "Expression"
    position: int


class Typed(NamedTuple):
    """A value of a written type."""

    type: WrittenType | None


class Primitive(NamedTuple):
    """A literal: a `string`, `char`, `int` or `bool`."""

    name: str


class Wrapped(NamedTuple):
    """A value of a generic type of the standard library, such as a list that holds `content`."""

    type: str
    content: "Expression"


class Either(NamedTuple):
    arms: tuple["Expression", ...]


class TupleLiteral(NamedTuple):
    items: tuple["Expression", ...]


class RecordLiteral(NamedTuple):
    fields: dict[str, tuple[Span, Span, "Expression"]]  # the key, the whole entry and the value
    spread: tuple["Expression", ...]


class Lambda(NamedTuple):
    parameters: tuple[WrittenType | None, ...]
    result: "Expression"


class Imported(NamedTuple):
    module: str


class Super(NamedTuple):
    """The object that a method is called on, as its base types see it."""


class Narrowed(NamedTuple):
    """A value that has passed or failed a test: of its type, by a guard function, or of a field's constant."""

    value: "Expression"
    has_passed: bool
    type: WrittenType | None = None
    guard: "Expression" = None
    field: tuple[str, str] | None = None


Expression: TypeAlias = (
    Deferred | Name | Local | Member | Call | Keyword | Expected | Operator | TupleElement | Typed | Primitive | Wrapped
    | Either | TupleLiteral | RecordLiteral | Lambda | Imported | Super | Narrowed | None
)  # fmt: skip
