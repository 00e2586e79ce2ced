"""Uses in C#."""

from kwlsp.base.text import Span
from kwlsp.source.uses import UseReader

_KEYWORD_NODES = ("predefined_type", "null_literal", "modifier")


class CSharpUseReader(UseReader):
    def is_keyword(self, span: Span) -> bool:
        node = self.tree.node_at(span)
        return super().is_keyword(span) or (node is not None and node.type in _KEYWORD_NODES)
