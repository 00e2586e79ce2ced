"""Expressions in C and C++."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import CONTENT, SCOPES, Expression, ExpressionReader, Operation, Step, Usage, child, then
from kwlsp.source.model import Kind
from kwlsp.source.syntax import span_of
from kwlsp.source.written_types import TypeShape

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES_ITS_RESULT = re.compile(r"\w+_cast|make_(?:unique|shared|intrusive)")
_TAGS = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")


class CExpressionReader(ExpressionReader):
    members: ClassVar = {"field_expression": ("argument", "field")}
    calls: ClassVar = {"call_expression": "function"}
    typed: ClassVar = {"cast_expression": "type", "new_expression": "type", "compound_literal_expression": "type"}
    indexed: ClassVar = {"subscript_expression": "argument"}
    transparent: ClassVar = {"parenthesized_expression": "", "conditional_expression": "consequence"}
    assignments: ClassVar = {"init_declarator": "value", "field_declaration": "default_value"}
    loops: ClassVar = {"for_range_loop": "right"}
    plain_patterns = (
        "init_declarator",
        "pointer_declarator",
        "reference_declarator",
        "array_declarator",
        "function_declarator",
    )
    paths = ("qualified_identifier",)
    name_wrappers = ("template_function", "template_method", "template_type", "dependent_name")

    def expression(self, node: Node) -> Expression:
        if node.type == "pointer_expression":
            operand = self.read(child(node, "argument"))
            return then(operand, CONTENT) if self.string[node.start_byte] == "*" else operand
        function = child(node, "function")
        called = self.types.parser.whole(span_of(function)) if function and function.type not in self.members else None
        if called and called.name and _NAMES_ITS_RESULT.fullmatch(called.name[-1]):
            result = next(iter(called.arguments), None)
            is_made = result and called.name[-1].startswith("make")
            return self.of_written(
                result.wrapped_in(TypeShape.POINTER) if result and is_made else result, span_of(node)
            )
        return super().expression(node)

    def usage(self, name: Node, whole: Node) -> Usage:
        """The parser mistakes many values for types, so a name counts as a type only by a keyword or a `::`."""
        is_type = (whole.parent and whole.parent.type in _TAGS) or self.string.startswith("::", name.end_byte)
        return Usage(SCOPES | {Kind.MACRO}) if is_type and name == whole else super().usage(name, whole)

    def literal_of_key(self, key: Node) -> Expression | None:
        designator = key.parent
        pair = designator.parent if designator and designator.type == "field_designator" else None
        return self._designated(designator) if designator and pair else None

    def _designated(self, part: Node) -> Expression:
        """The value of a pair's list, followed by the designators before one part of the pair."""
        pair = part.parent
        value = self.nested(self._initialized, pair.parent if pair else None)
        for designator in pair.children_by_field_name("designator") if pair else ():
            if designator == part:
                break
            is_field = designator.type == "field_designator"
            value = then(value, Step(Operation.MEMBER, (self.text(designator)[1:],)) if is_field else CONTENT)
        return value

    def _initialized(self, braces: Node) -> Expression:
        """The value that a list in braces initializes."""
        owner = braces.parent
        if owner is None or owner.type in self.typed:
            return self.read(owner)
        if owner.type == "initializer_pair":
            return self._designated(braces)
        if owner.type == "initializer_list":
            return then(self.nested(self._initialized, owner), CONTENT)
        value = self.of_type(child(owner.parent, "type")) if owner.type == "init_declarator" and owner.parent else ()
        declarator = child(owner, "declarator")
        if value and value[0].type and declarator and declarator.type == "array_declarator":
            return (value[0]._replace(type=value[0].type.wrapped_in(TypeShape.ARRAY)),)
        return value
