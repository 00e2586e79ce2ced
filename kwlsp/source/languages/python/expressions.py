"""Expressions in Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import Expression, ExpressionReader, Operation, Step, Usage, child, then

if TYPE_CHECKING:
    from tree_sitter import Node

_ENTER = Step(Operation.MEMBER, ("__enter__",), Usage(arguments=()))


class PythonExpressionReader(ExpressionReader):
    members: ClassVar = {"attribute": ("object", "attribute")}
    calls: ClassVar = {"call": "function"}
    indexed: ClassVar = {"subscript": "value"}
    transparent: ClassVar = {
        "parenthesized_expression": "",
        "await": "",
        "boolean_operator": "left",
        "assignment": "right",
    }
    assignments: ClassVar = {"assignment": "right", "named_expression": "value"}
    loops: ClassVar = {"for_statement": "right", "for_in_clause": "right"}
    plain_patterns = ("attribute",)

    def expression(self, node: Node) -> Expression:
        function, arguments = child(node, "function"), child(node, "arguments")
        if function and arguments and arguments.named_children and self.text(function) in ("cast", "typing.cast"):
            return self.of_type(arguments.named_children[0])
        if function and self.text(function) == "cls":
            return self.of_self()
        return super().expression(node)

    def bound_value(self, name: Node) -> Expression:
        target = name.parent
        clause = target.parent if target and target.type == "as_pattern_target" else None
        if clause is None or clause.parent is None:
            return super().bound_value(name)
        value = self.read(clause.named_children[0])
        return then(value, _ENTER) if clause.parent.type == "with_item" else value
