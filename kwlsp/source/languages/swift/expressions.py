"""Expressions in Swift."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.base.text import Span
from kwlsp.source.expressions import FIRST_CHILD, Expression, ExpressionReader, Usage, child

if TYPE_CHECKING:
    from tree_sitter import Node


class SwiftExpressionReader(ExpressionReader):
    members: ClassVar = {"navigation_expression": ("target", "suffix")}
    calls: ClassVar = {"call_expression": FIRST_CHILD}
    transparent: ClassVar = {"try_expression": "expr", "await_expression": "expr"}
    assignments: ClassVar = {"property_declaration": "value"}
    plain_patterns = ("pattern",)
    name_wrappers = ("navigation_suffix",)

    def of_word(self, span: Span) -> Expression:
        """The text also gives the chains that start with `self`, or that the grammar groups with an operator."""
        return super().of_word(span) or self._of_chain(span, Usage())

    def member(self, operand: Expression, name: Node, usage: Usage) -> Expression:
        return super().member(operand, child(name, "suffix") or name, usage)

    def argument_list(self, callee: Node) -> Node | None:
        """The grammar takes a subscript for a call too."""
        suffix = callee.next_named_sibling
        return suffix if suffix and suffix.type == "call_suffix" and self.string[suffix.start_byte] != "[" else None

    def value_at(self, statement: Node) -> Expression | None:
        """One statement may bind several names, each to its own value."""
        return () if len(statement.children_by_field_name("name")) > 1 else super().value_at(statement)
