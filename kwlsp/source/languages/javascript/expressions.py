"""Expressions in JavaScript and TypeScript."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import CONTENT, Expression, ExpressionReader, Operation, Step, child, then

if TYPE_CHECKING:
    from tree_sitter import Node

_ELEMENT_CALLBACKS = frozenset({"map", "forEach", "filter", "find", "findIndex", "some", "every", "flatMap"})


class JavaScriptExpressionReader(ExpressionReader):
    members: ClassVar = {"member_expression": ("object", "property"), "nested_type_identifier": ("module", "name")}
    calls: ClassVar = {"call_expression": "function", "new_expression": "constructor"}
    indexed: ClassVar = {"subscript_expression": "object"}
    transparent: ClassVar = {"parenthesized_expression": "", "await_expression": "", "non_null_expression": ""}
    assignments: ClassVar = {
        "variable_declarator": "value",
        "public_field_definition": "value",
        "assignment_expression": "right",
        "pair": "value",
        "export_statement": "value",
    }
    loops: ClassVar = {"for_in_statement": "right"}
    plain_patterns = ("member_expression", "object_assignment_pattern", "assignment_pattern", "pair_pattern")

    def expression(self, node: Node) -> Expression:
        if node.type == "object":  # Its keys are read like the members of a type.
            return self.of_type(node)
        if node.type in ("as_expression", "satisfies_expression"):
            is_stated = node.type == "as_expression" and node.named_child_count > 1
            return self.of_type(child(node, "")) if is_stated else self.read(node.named_children[0])
        if node.type == "binary_expression" and (operator := child(node, "operator")):
            return self.read(child(node, "left")) if operator.type in ("||", "??") else ()
        return super().expression(node)

    def destructured(self, pattern: Node, part: Node) -> Expression | None:
        if pattern.type == "object_pattern" and part.type != "rest_pattern":
            return (Step(Operation.MEMBER, (self.text(child(part, "key") or child(part, "left") or part),)),)
        return super().destructured(pattern, part)

    def bound_value(self, name: Node) -> Expression:
        """The first parameter of a callback such as that of `map` is an element of the receiver."""
        function = name.parent
        if function and function.type == "required_parameter" and function.parent and not function.prev_named_sibling:
            function = function.parent.parent
        call = function.parent.parent if function and function.type == "arrow_function" and function.parent else None
        callee = child(call, "function") if call else None
        method = child(callee, "property") if callee else None
        if callee and method and self.text(method) in _ELEMENT_CALLBACKS:
            return then(self.read(child(callee, "object")), CONTENT)
        return super().bound_value(name)

    def returned(self, name: Node) -> Expression:
        function = child(name.parent, "value") if name.parent else None
        body = child(function, "body") if function else None
        if body is None:
            return super().returned(name)
        return self.last_returned(body) if body.type == "statement_block" else self.read(body)

    def literal_of_key(self, key: Node) -> Expression | None:
        pair = key.parent
        if pair is None or pair.type not in ("pair", "pair_pattern") or child(pair, "key") != key or not pair.parent:
            return None
        return self.bound_value(pair.parent) if pair.type == "pair_pattern" else self._expected(pair.parent)

    def _expected(self, literal: Node) -> Expression:
        """The type that is written for the place of a literal."""
        parent = literal.parent
        if parent is None:
            return ()
        if parent.type == "array":
            return then(self.nested(self._expected, parent), CONTENT)
        if parent.type == "pair" and parent.parent and (key := child(parent, "key")):
            return then(self.nested(self._expected, parent.parent), Step(Operation.MEMBER, (self.text(key),)))
        if parent.type in ("as_expression", "satisfies_expression"):
            return self.of_type(child(parent, "")) if parent.named_child_count > 1 else ()
        annotation = child(parent, "type") if parent.type in self.assignments else None
        return self.of_type(child(annotation, "")) if annotation else ()
