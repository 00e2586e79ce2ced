"""Expressions in PHP."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.base.text import Span
from kwlsp.source.expressions import ANY_KIND, Expression, ExpressionReader, Usage, child
from kwlsp.source.model import Kind
from kwlsp.source.syntax import span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression")
_CALLS = (*_METHOD_CALLS, "scoped_call_expression", "function_call_expression")
_PROPERTY_ACCESSES = ("member_access_expression", "nullsafe_member_access_expression")


class PhpExpressionReader(ExpressionReader):
    transparent: ClassVar = {"parenthesized_expression": ""}
    assignments: ClassVar = {"assignment_expression": "right"}
    plain_patterns = ("variable_name",)

    def of_word(self, span: Span) -> Expression:
        """A chain of plain names is read from the text, and one with a call in it from the tree."""
        if plain := super().of_word(span):
            return plain
        name = self.uses.tree.node_at(span)
        if name is None or name.parent is None or child(name.parent, "name") != name:
            return ()
        return self.member(self.read(child(name.parent, "object")), name, self.usage(name, name))

    def expression(self, node: Node) -> Expression:
        if node.type not in (*_CALLS, *_PROPERTY_ACCESSES):
            return super().expression(node)
        name = child(node, "name") or child(node, "function")
        return self.of_word(span_of(name)) if name and name.type == "name" else ()

    def usage(self, name: Node, whole: Node) -> Usage:
        """A property and a method may share a name."""
        parent = whole.parent
        if parent is None or child(parent, "scope") == whole:
            return Usage()
        if parent.type in _CALLS:
            return Usage(ANY_KIND - {Kind.FIELD}, arguments=())
        return Usage(ANY_KIND - {Kind.METHOD}) if parent.type in _PROPERTY_ACCESSES else Usage()
