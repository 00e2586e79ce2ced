"""Expressions in Java."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.base.text import Span
from kwlsp.source.expressions import Expression, ExpressionReader, Operation, Step, Usage, child
from kwlsp.source.model import Kind

if TYPE_CHECKING:
    from tree_sitter import Node


class JavaExpressionReader(ExpressionReader):
    members: ClassVar = {"field_access": ("object", "field"), "method_invocation": ("object", "name")}
    typed: ClassVar = {"object_creation_expression": "type", "cast_expression": "type"}
    indexed: ClassVar = {"array_access": "array"}
    transparent: ClassVar = {"parenthesized_expression": "", "ternary_expression": "consequence"}
    assignments: ClassVar = {"variable_declarator": "value", "resource": "value"}
    loops: ClassVar = {"enhanced_for_statement": "value"}
    plain_patterns = ("variable_declarator",)
    fields_are_callable = False
    marks_types = True

    def of_word(self, span: Span) -> Expression:
        """A `case` label names an enum's constant without its type, which is that of the value in the `switch`."""
        node = self.uses.tree.node_at(span)
        if node is None or node.type != "identifier" or node.parent is None or node.parent.type != "switch_label":
            return super().of_word(span)
        switch = node
        while switch.parent and switch.type != "switch_expression":
            switch = switch.parent
        return (*self.read(child(switch, "condition")), Step(Operation.CASE, (self.text(node),)))

    def argument_list(self, callee: Node) -> Node | None:
        """In this grammar a single node holds both the method's name and its arguments."""
        return child(callee, "arguments") if callee.type == "method_invocation" else None

    def usage(self, name: Node, whole: Node) -> Usage:
        usage = super().usage(name, whole)
        if self.string.endswith("::", 0, name.start_byte):
            return Usage(frozenset({Kind.METHOD}))
        return usage._replace(kinds=usage.kinds - {Kind.METHOD}) if usage.arguments is None else usage

    def type_hint(self, argument: Node) -> str:
        return "Class" if argument.type == "class_literal" else super().type_hint(argument)

    def literal_of_key(self, key: Node) -> Expression | None:
        """The key of an annotation is one of its methods."""
        parent = key.parent
        if parent and parent.type == "element_value_pair" and child(parent, "key") == key:
            annotation = parent.parent.parent if parent.parent else None
            return self.of_type(child(annotation, "name")) if annotation else ()
        return None
