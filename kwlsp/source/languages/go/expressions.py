"""Expressions in Go."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import CONTENT, Expression, ExpressionReader, child, item, then

if TYPE_CHECKING:
    from tree_sitter import Node


class GoExpressionReader(ExpressionReader):
    members: ClassVar = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    calls: ClassVar = {"call_expression": "function"}
    typed: ClassVar = {
        "composite_literal": "type",
        "type_assertion_expression": "type",
        "type_conversion_expression": "type",
    }
    indexed: ClassVar = {"index_expression": "operand"}
    transparent: ClassVar = {
        "parenthesized_expression": "",
        "unary_expression": "operand",
        "slice_expression": "operand",
    }
    assignments: ClassVar = {"short_var_declaration": "right", "var_spec": "value", "const_spec": "value"}
    loops: ClassVar = {"range_clause": "right"}
    marks_types = True

    def expression(self, node: Node) -> Expression:
        if node.type == "expression_list":
            return self.read(child(node, "")) if node.named_child_count == 1 else ()
        function, arguments = child(node, "function"), child(node, "arguments")
        if function and arguments and arguments.named_children and self.text(function) in ("new", "make"):
            return self.of_type(arguments.named_children[0])
        return super().expression(node)

    def destructured(self, pattern: Node, part: Node) -> Expression | None:
        if pattern.type != "expression_list":
            return None
        if pattern.parent and pattern.parent.type in self.loops:  # The first name is an index or a key.
            return () if part.prev_named_sibling else None
        return item(pattern, part) if pattern.named_child_count > 1 else ()

    def literal_of_key(self, key: Node) -> Expression | None:
        element = key.parent.parent if key.parent else None
        if element is None or element.type != "keyed_element" or child(element, "key") != key.parent:
            return None
        return self._of_literal(element.parent)

    def _of_literal(self, body: Node | None) -> Expression:
        """A literal inside that of a slice or a map may leave its type out."""
        parent = body.parent if body else None
        if parent is None or parent.type == "composite_literal":
            return self.read(parent)
        outer = parent.parent
        if outer and outer.type == "keyed_element":
            outer = outer.parent
        return then(self.nested(self._of_literal, outer), CONTENT)
