"""Expressions in Ruby."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar

from kwlsp.source.expressions import ANY_KIND, Expression, ExpressionReader, Usage, child
from kwlsp.source.model import Kind
from kwlsp.source.syntax import span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")  # A constant in capitals may well hold an instance.


class RubyExpressionReader(ExpressionReader):
    assignments: ClassVar = {"assignment": "right"}

    def expression(self, node: Node) -> Expression:
        """Only `new` states the type of a value."""
        if node.type != "call":
            return super().expression(node)
        method = child(node, "method")
        return self.of_type(child(node, "receiver")) if method and self.text(method) == "new" else ()

    def usage(self, name: Node, whole: Node) -> Usage:
        accesses = self.uses.accesses(span_of(name))
        if not accesses:
            return Usage()
        if not accesses[0].operand.of(self.string):
            return Usage(is_absolute=True)
        receiver = accesses[-1].operand.of(self.string)
        if _CLASS_NAME.fullmatch(receiver):
            return Usage(ANY_KIND - {Kind.METHOD})
        return Usage(ANY_KIND - {Kind.FUNCTION}) if receiver.islower() and receiver != "self" else Usage()
