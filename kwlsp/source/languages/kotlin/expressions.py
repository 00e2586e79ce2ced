"""Expressions in Kotlin."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.base.text import Span
from kwlsp.source.expressions import FIRST_CHILD, Expression, ExpressionReader, Usage, child

if TYPE_CHECKING:
    from tree_sitter import Node


class KotlinExpressionReader(ExpressionReader):
    members: ClassVar = {"navigation_expression": (FIRST_CHILD, "")}
    calls: ClassVar = {"call_expression": FIRST_CHILD}
    typed: ClassVar = {"as_expression": ""}
    transparent: ClassVar = {"parenthesized_expression": ""}
    assignments: ClassVar = {"property_declaration": ""}
    plain_patterns = ("variable_declaration",)

    def of_word(self, span: Span) -> Expression:
        """The text also gives the chains that start with `this`, or that the grammar groups with an operator."""
        return super().of_word(span) or self._of_chain(span, Usage())

    def argument_list(self, callee: Node) -> Node | None:
        call = callee.parent
        return child(call, "") if call and call.type in self.calls and child(call, FIRST_CHILD) == callee else None
