"""Finds the names in a declarator, a pattern or a parameter list, by how tree-sitter grammars name their nodes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal

from kwlsp.base.regexes import lazy_regex

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = lazy_regex(
    r"(?<!scoped_)identifier(_pattern)?$|^(destructor|operator|variable)_name$|^word$|^implicit_parameter$|^primitive_type"
)
_HOLDS_NAMES = lazy_regex(
    r"pattern|declarator|parameter|_list$|^(tuple|list|attribute|qualified_identifier)$|^template_"
)
_TRANSPARENT = ("qualified_", "template_", "parenthesized_", "attributed_")
_FIELDS_WITH_NAMES = ("declarator", "name", "pattern", "left", "attribute", "property")
_FIELDS_WITHOUT_NAMES = ("type", "condition", "key", "default_type", "parameters")


def bound_names(pattern: Node) -> Iterator[tuple[Node, str]]:
    """Each name that `pattern` binds, with the type of the node that wraps it, such as `function_declarator`."""
    stack = [(pattern, "")]
    while stack:
        node, wrapper = stack.pop()
        node_type = node.type
        shape = _shape(node_type)
        if shape == "name":
            if node.start_byte < node.end_byte:  # The parser makes up empty nodes to recover from an error.
                yield node, wrapper
        elif shape == "conversion":
            yield node, "function_declarator"
        elif shape:
            if shape == "wrapper":
                wrapper = node_type
            stack += [(child, wrapper) for child in reversed(_children_with_names(node, node_type))]


def _children_with_names(node: Node, node_type: str) -> list[Node]:
    fields = ("value",) if node_type == "pair_pattern" else _FIELDS_WITH_NAMES
    for field in fields:
        if children := node.children_by_field_name(field):
            return children
    skipped = {child.id for field in _FIELDS_WITHOUT_NAMES for child in node.children_by_field_name(field)}
    return [child for child in node.named_children if child.id not in skipped]


@cache
def _shape(node_type: str) -> Literal["name", "conversion", "wrapper", "transparent"] | None:
    if node_type == "operator_cast":
        return "conversion"
    if node_type != "qualified_identifier" and _NAME.search(node_type):
        return "name"
    if not _HOLDS_NAMES.search(node_type):
        return None
    return "transparent" if node_type.startswith(_TRANSPARENT) else "wrapper"
