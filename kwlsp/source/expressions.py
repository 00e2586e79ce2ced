"""Reduces the expression around a word to the steps that say what the word is a member of.

Locals are replaced here by their types or their values, so the steps hold only names that `resolve/` can look up.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.model import TYPES, Kind
from kwlsp.source.syntax import span_of
from kwlsp.source.types import TypeReader
from kwlsp.source.uses import Binding, Surroundings, UseReader
from kwlsp.source.written_types import TypeShape, WrittenType

if TYPE_CHECKING:
    from tree_sitter import Node

ANY_KIND = frozenset(Kind)
SCOPES = TYPES | {Kind.NAMESPACE}  # what may stand before `::`

# `child` takes these in place of a field's name, where a grammar gives the child no field.
FIRST_CHILD = "^"
LAST_CHILD = ""

_MAX_DEPTH = 40
_MAX_PATTERN_DEPTH = 6
_LITERALS = (
    (re.compile(r'"'), "string"),
    (re.compile(r"'"), "char"),
    (re.compile(r"(?:true|false)\Z"), "bool"),
    (re.compile(r"-?\d"), "int"),
)


class Operation(Enum):
    NAME = auto()  # Look up a name, which may be qualified.
    TYPE = auto()  # Take a value of a written type.
    SUPER = auto()  # Take the base types.
    MEMBER = auto()
    ARROW = auto()  # Take a member through a pointer.
    CASE = auto()  # Take an enumerator of the value that a `switch` tests, else look up the name.
    CONTENT = auto()  # Take what a collection, a pointer or an optional holds.
    ITEM = auto()  # Take one part of a tuple.


class Usage(NamedTuple):
    """How a name is used in one place, which narrows down what it may refer to."""

    kinds: frozenset[Kind] = ANY_KIND
    arguments: tuple[str, ...] | None = None  # If it is called, this has the type of each argument, or "" if unknown.
    is_absolute: bool = False  # The name is looked up from the top level, as in `::File`.


class Step(NamedTuple):
    operation: Operation
    name: tuple[str, ...] = ()
    usage: Usage = Usage()
    type: WrittenType | None = None
    position: int = 0


Expression = tuple[Step, ...]  # It is empty where nothing is known.

CONTENT = Step(Operation.CONTENT)


class ExpressionReader:
    """Reads one file, by tables of its grammar's node types. Without them it follows only chains of plain names."""

    # Each table maps a node type to the field that holds its operand. An empty field is `LAST_CHILD`.
    members: ClassVar[Mapping[str, tuple[str, str]]] = {}  # the fields of the operand and of the member's name
    calls: ClassVar[Mapping[str, str]] = {}
    typed: ClassVar[Mapping[str, str]] = {}  # casts and literals, whose field is a type
    indexed: ClassVar[Mapping[str, str]] = {}
    transparent: ClassVar[Mapping[str, str]] = {}  # These have the type of their operand.
    # In these two tables the field holds the value that is assigned, or that the loop iterates over.
    assignments: ClassVar[Mapping[str, str]] = {}
    loops: ClassVar[Mapping[str, str]] = {}
    plain_patterns: tuple[str, ...] = ()  # These wrap a bound name, and leave its type alone.
    paths: tuple[str, ...] = ()  # names that are qualified with `::`
    name_wrappers: tuple[str, ...] = ()  # These add type arguments to a name.

    fields_are_callable = True  # False where a method and a field may share a name
    key_kinds = ANY_KIND  # what the key of a literal may name
    marks_types = False  # The grammar gives `type_identifier` to types, and to nothing else.

    def __init__(self, uses: UseReader, types: TypeReader, surroundings: Surroundings) -> None:
        self.uses = uses
        self.types = types
        self.string = uses.string
        self.language = uses.language
        self._surroundings = surroundings
        self._depth = 0

    def of_word(self, span: Span) -> Expression:
        """The steps to the word at `span`, which is the last of them."""
        node = self.uses.tree.node_at(span)
        if node is None or span_of(node) != span:
            return self._of_chain(span, Usage())
        name = node
        while name.parent and name.parent.type in self.name_wrappers:
            name = name.parent
        parent = name.parent
        if parent and (fields := self.members.get(parent.type)) and child(parent, fields[1]) == name:
            operand = child(parent, fields[0])
            return self.member(self.read(operand), node, self.usage(node, parent)) if operand else self._name(node)
        if (owner := self.literal_of_key(node)) is not None:
            return then(owner, Step(Operation.MEMBER, (self.text(node),), Usage(self.key_kinds)))
        while name.parent and name.parent.type in (*self.paths, *self.name_wrappers) and name.end_byte >= span.end:
            if child(name.parent, "scope") == name or child(name.parent, "path") == name:
                break
            name = name.parent
        return self._of_chain(span, self.usage(node, name))

    def value_of(self, name: Span) -> Expression:
        """The value that a declared name is given, or that a function returns in its last statement."""
        node = self.uses.tree.node_at(name)
        if node is None:
            return ()
        return self.bound_value(node) or self.returned(node)

    def read(self, node: Node | None) -> Expression:
        return self.nested(self.expression, node)

    def nested(self, read: Callable[[Node], Expression], node: Node | None) -> Expression:
        """Every recursion passes through here, since code may nest without end and locals may run in circles."""
        if node is None or self._depth > _MAX_DEPTH:
            return ()
        self._depth += 1
        try:
            return read(node)
        finally:
            self._depth -= 1

    def expression(self, node: Node) -> Expression:
        """A language overrides this for what its tables cannot say."""
        node_type = node.type
        if node_type in self.members:
            operand, name = (child(node, field) for field in self.members[node_type])
            if name is None:
                return ()
            return self.member(self.read(operand), name, self.usage(name, node)) if operand else self._name(name)
        if node_type in self.calls:
            callee = self.read(child(node, self.calls[node_type]))
            return callee if callee and callee[-1].usage.arguments is not None else ()
        if node_type in self.typed:
            return self.of_type(child(node, self.typed[node_type]))
        if node_type in self.indexed:
            return then(self.read(child(node, self.indexed[node_type])), CONTENT)
        if node_type in self.transparent:
            return self.read(child(node, self.transparent[node_type]))
        if node_type in self.paths or node_type in self.name_wrappers:
            written = self.types.parser.whole(span_of(node))
            return self._path(written.name, self.usage(node, node)) if written and written.name else ()
        return self._name(node) if node.child_count == 0 else ()

    def literal_of_key(self, key: Node) -> Expression | None:
        """If a word is a key, as `x` is in `Point{x: 1}`, the value of the literal or pattern that it stands in."""
        return None

    def destructured(self, pattern: Node, part: Node) -> Expression | None:
        """The steps from the value of a pattern to that of one of its parts, if they are known."""
        return () if pattern.type in self.plain_patterns else None

    def returned(self, name: Node) -> Expression:
        """The value that the function declared at `name` returns in its last statement."""
        return self.last_returned(child(name.parent, "body") if name.parent else None)

    def last_returned(self, body: Node | None) -> Expression:
        last = child(body, LAST_CHILD) if body else None
        return self.read(child(last, LAST_CHILD)) if last and last.type == "return_statement" else ()

    def value_at(self, statement: Node) -> Expression | None:
        """The value that a statement binds to its pattern, or None if the node is no such statement."""
        if statement.type in self.loops:
            return then(self.read(child(statement, self.loops[statement.type])), CONTENT)
        if statement.type in self.assignments:
            return self.read(child(statement, self.assignments[statement.type]))
        return None

    def bound_of(self, parameter: str, place: Node) -> Expression:
        """The bound of a type parameter, where that is not written beside its name."""
        return ()

    def usage(self, name: Node, whole: Node) -> Usage:
        """How a name is used: as a callee, a type or a value. `whole` is the name with its operand or qualifier."""
        if arguments := self.argument_list(whole):
            listed = [node for node in arguments.named_children if not node.is_extra]
            kinds = ANY_KIND if self.fields_are_callable else ANY_KIND - {Kind.FIELD, Kind.NAMESPACE}
            return Usage(kinds, tuple(map(self.type_hint, listed)) if self.types.has_overloads else ())
        if self.marks_types and name.type == "type_identifier":
            return Usage(SCOPES)
        is_field = not self.fields_are_callable and whole.type in self.members
        return Usage(ANY_KIND - {Kind.METHOD}) if is_field else Usage()

    def argument_list(self, callee: Node) -> Node | None:
        call = callee.parent
        if call and call.type in self.transparent and child(call, "function") == callee:
            callee, call = call, call.parent
        is_callee = call and call.type in self.calls and child(call, self.calls[call.type]) == callee
        return child(call, "arguments") if call and is_callee else None

    def member(self, operand: Expression, name: Node, usage: Usage) -> Expression:
        word = re.split(r"[^\w$#]", self.text(name))[0]
        is_arrow = self.string.endswith("->", 0, name.start_byte)
        return self._member(operand, word, usage, is_arrow)

    def of_type(self, node: Node | None) -> Expression:
        return self.of_written(self.types.parser.whole(span_of(node)), span_of(node)) if node else ()

    def of_written(self, written: WrittenType | None, place: Span) -> Expression:
        """A value of a type that is written at `place`. A type parameter stands for its bound."""
        named = written
        while named and named.shape is TypeShape.POINTER:
            named = named.arguments[0]
        if named and named.name:
            if named.name[0] in self.types.self_types:
                return self._path(named.name, Usage())
            parameter = self.uses.local(named.name[0], place, self._surroundings)
            if parameter and parameter.is_type:
                return self._of_type_parameter(parameter, named.name[0]) if len(named.name) == 1 else ()
        return () if self.types.is_inferred(written) else (Step(Operation.TYPE, type=written),)

    def of_self(self) -> Expression:
        owner = self._surroundings.owner[-1:]
        return (Step(Operation.TYPE, type=WrittenType(TypeShape.NAMED, owner)),) if owner else ()

    def text(self, node: Node) -> str:
        return span_of(node).of(self.string)

    def _member(self, operand: Expression, name: str, usage: Usage, is_arrow: bool) -> Expression:
        if name.isdecimal():
            return then(operand, Step(Operation.ITEM, position=int(name[:3])))
        is_path = len(operand) == 1 and operand[0].operation is Operation.NAME and operand[0].usage.arguments is None
        if is_path and self.language.dot_follows_modules:
            return (Step(Operation.NAME, (*operand[0].name, name), usage),)
        return then(operand, Step(Operation.ARROW if is_arrow else Operation.MEMBER, (name,), usage))

    def _name(self, node: Node) -> Expression:
        parent = node.parent
        is_member = parent and parent.type in self.members and child(parent, self.members[parent.type][1]) == node
        return self._word(span_of(node), self.usage(node, parent if parent and is_member else node))

    def _word(self, span: Span, usage: Usage) -> Expression:
        word = span.of(self.string)
        if word in self.language.self_names:
            return self.of_self()
        if word == "super":
            return then(self.of_self(), Step(Operation.SUPER, usage=usage))
        if not word.replace("$", "_").isidentifier():
            return ()
        is_method = usage.arguments is not None and not self.language.calls_see_locals
        local = None if is_method else self.uses.local(word, span, self._surroundings)
        if local is None:
            return (Step(Operation.NAME, (word,), usage),)
        return self._of_local(local, Span(local.at, local.at + len(word))) if usage.arguments is None else ()

    def _path(self, parts: tuple[str, ...], usage: Usage) -> Expression:
        if parts[0] not in self.types.self_types:
            return (Step(Operation.NAME, parts, usage),)
        steps = [Step(Operation.MEMBER, (part,), Usage()) for part in parts[1:-1]]
        if len(parts) > 1:
            steps.append(Step(Operation.MEMBER, parts[-1:], usage))
        return then(self.of_self(), *steps)

    def _of_chain(self, span: Span, usage: Usage) -> Expression:
        """Read the chain before a word from the text. That also works in a macro's body, which has no tree."""
        accesses = self.uses.accesses(span)
        if not accesses:
            return self._word(span, usage)
        words = [access.operand.of(self.string) for access in accesses] + [span.of(self.string)]
        is_path = all(access.operator == "::" for access in accesses)
        if is_path and not (words[0] and self.uses.local(words[0], accesses[0].operand, self._surroundings)):
            return self._path(tuple(filter(None, words)), usage)
        expression = self._word(accesses[0].operand, Usage())
        for access, word in zip(accesses, words[1:], strict=True):
            is_last = access is accesses[-1]
            expression = self._member(expression, word, usage if is_last else Usage(), access.operator == "->")
        return expression

    def _of_local(self, local: Binding, name: Span) -> Expression:
        node = self.uses.tree.node_at(name)
        written = self.types.parser.whole(local.type) if local.type else None
        if local.is_type:
            return self._of_type_parameter(local, name.of(self.string))
        if node is None or written is None or self.types.is_inferred(written):
            return self.bound_value(node) if node else ()
        steps: Expression = ()
        while node.parent and node != local.pattern:
            inner = self.destructured(node.parent, node)
            if inner is None:
                return ()
            node, steps = node.parent, inner + steps
        if self.string.startswith("[", name.end) or self.string[node.start_byte] == "*":
            written = written.wrapped_in(TypeShape.POINTER)
        return then(self.of_written(written, local.type or name), *steps)

    def _of_type_parameter(self, parameter: Binding, name: str) -> Expression:
        if parameter.type:
            return (Step(Operation.TYPE, type=self.types.parser.whole(parameter.type)),)
        return self.bound_of(name, parameter.pattern) if parameter.pattern else ()

    def bound_value(self, name: Node) -> Expression:
        """Climb from a name through its pattern to the assignment or the loop that binds it."""
        node, steps = name, Expression()
        for _ in range(_MAX_PATTERN_DEPTH):
            parent = node.parent
            if parent is None:
                break
            if (value := self.value_at(parent)) is not None:
                return then(value, *steps)
            inner = self.destructured(parent, node)
            if inner is None:
                break
            node, steps = parent, inner + steps
        return ()

    def type_hint(self, argument: Node) -> str:
        """The name of an argument's type, where a literal or a local states it."""
        text = self.string[argument.start_byte : min(argument.end_byte, argument.start_byte + 20)]
        if literal := next((name for pattern, name in _LITERALS if pattern.match(text)), ""):
            return literal
        is_cheap = self._depth < 2 and (argument.child_count == 0 or argument.type in self.typed)
        value = self.read(argument) if is_cheap else ()
        written = value[0].type if len(value) == 1 else None
        return written.name[-1] if written and written.name else ""


def child(node: Node, field: str) -> Node | None:
    """The child in a field. `FIRST_CHILD` gives the first named child, and `LAST_CHILD` the last that is no comment."""
    if field == FIRST_CHILD:
        return node.named_child(0) if node.named_child_count else None
    if field:
        return node.child_by_field_name(field)
    return next((each for each in reversed(node.named_children) if not each.is_extra), None)


def item(pattern: Node, part: Node) -> Expression:
    """The step that takes the part of a tuple at the position of `part`."""
    parts = [node for node in pattern.children if node.is_named or node.type == "_"]
    return (Step(Operation.ITEM, position=parts.index(part)),)


def then(expression: Expression, *steps: Step) -> Expression:
    """Add steps to an expression. An unknown expression stays unknown."""
    return (*expression, *steps) if expression else ()
