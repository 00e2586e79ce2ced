"""Expressions in Rust."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import (
    ANY_KIND,
    CONTENT,
    SCOPES,
    Expression,
    ExpressionReader,
    Operation,
    Step,
    Usage,
    child,
    item,
)
from kwlsp.source.model import Kind
from kwlsp.source.syntax import span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_KEYED = {"field_initializer": "field", "field_pattern": "name"}


class RustExpressionReader(ExpressionReader):
    members: ClassVar = {"field_expression": ("value", "field")}
    calls: ClassVar = {"call_expression": "function"}
    typed: ClassVar = {"struct_expression": "name", "type_cast_expression": "type"}
    indexed: ClassVar = {"try_expression": ""}
    transparent: ClassVar = {
        "parenthesized_expression": "",
        "reference_expression": "value",
        "unary_expression": "",
        "await_expression": "",
        "generic_function": "function",
    }
    assignments: ClassVar = {"let_declaration": "value", "let_condition": "value"}
    loops: ClassVar = {"for_expression": "value"}
    plain_patterns = ("mut_pattern", "ref_pattern", "reference_pattern", "match_pattern", "field_pattern")
    paths = ("scoped_identifier", "scoped_type_identifier")
    fields_are_callable = False
    key_kinds = frozenset({Kind.FIELD})
    marks_types = True

    def expression(self, node: Node) -> Expression:
        if node.type == "index_expression":
            return (*operand, CONTENT) if (operand := self.read(node.named_children[0])) else ()
        function, arguments = child(node, "function"), child(node, "arguments")
        if function and arguments and self.text(function) in ("Box::new", "Rc::new", "Arc::new"):
            return self.read(child(arguments, ""))
        if function and function.type in self.paths and self.text(function).endswith("::default"):
            return self.of_type(child(function, "path"))  # It is mostly derived, and so declared nowhere.
        return super().expression(node)

    def usage(self, name: Node, whole: Node) -> Usage:
        if self.string.startswith("!", whole.end_byte) and not self.string.startswith("!=", whole.end_byte):
            return Usage(frozenset({Kind.MACRO}))
        if self.string.startswith("::", whole.end_byte) and not self.string.startswith("::<", whole.end_byte):
            return Usage(SCOPES)
        usage = super().usage(name, whole)
        # A struct literal or a pattern may name a variant where the grammar says type.
        kinds = usage.kinds | {Kind.ENUMERATOR}
        return usage._replace(kinds=kinds if kinds == ANY_KIND else kinds - {Kind.MACRO})

    def destructured(self, pattern: Node, part: Node) -> Expression | None:
        if pattern.type == "tuple_pattern":
            return item(pattern, part)
        variant = child(pattern, "type")
        if pattern.type == "tuple_struct_pattern" and variant and self.text(variant) in ("Some", "Ok"):
            return (CONTENT,)
        if pattern.type == "struct_pattern" and (field := child(part, "name")):
            return (Step(Operation.MEMBER, (self.text(field),), Usage(frozenset({Kind.FIELD}))),)
        return super().destructured(pattern, part)

    def value_at(self, statement: Node) -> Expression | None:
        match = statement.parent.parent if statement.type == "match_arm" and statement.parent else None
        return self.read(child(match, "value")) if match else super().value_at(statement)

    def literal_of_key(self, key: Node) -> Expression | None:
        field = key.parent
        if field is None or field.type not in _KEYED or child(field, _KEYED[field.type]) != key or not field.parent:
            return None
        if field.parent.type == "struct_pattern":
            return self.of_type(child(field.parent, "type"))
        return self.read(field.parent.parent)

    def bound_of(self, parameter: str, place: Node) -> Expression:
        """A type parameter's bound may stand in the `where` clause of an item around the place."""
        around: Node | None = place
        while around := around and around.parent:
            clause = (
                next((each for each in around.children if each.type == "where_clause"), None)
                if around.type.endswith("_item")
                else None
            )
            for predicate in clause.named_children if clause else ():
                left, bounds = child(predicate, "left"), child(predicate, "bounds")
                if left and bounds and self.text(left) == parameter:
                    written = self.types.parser.whole(span_of(bounds)._replace(start=bounds.start_byte + 1))
                    return (Step(Operation.TYPE, type=written),)
        return ()
