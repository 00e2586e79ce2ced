"""Expressions in C#."""

from typing import ClassVar

from kwlsp.source.expressions import ExpressionReader


class CSharpExpressionReader(ExpressionReader):
    members: ClassVar = {"member_access_expression": ("expression", "name")}
    calls: ClassVar = {"invocation_expression": "function"}
    typed: ClassVar = {"object_creation_expression": "type", "cast_expression": "type"}
    indexed: ClassVar = {"element_access_expression": "expression"}
    transparent: ClassVar = {"parenthesized_expression": "", "argument": "", "conditional_expression": "consequence"}
    assignments: ClassVar = {"variable_declarator": ""}
    loops: ClassVar = {"foreach_statement": "right"}
    name_wrappers = ("generic_name",)
