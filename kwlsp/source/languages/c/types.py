"""Written types in C and C++."""

import re
from typing import ClassVar

from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import Token, WrittenType


class CTypeReader(TypeReader):
    value_marks = self_types = ()
    result_marks = ("->",)
    type_comes_first = True
    has_overloads = True
    ignored = r"\\\n|\[\[[^\[\]]*+\]\]|\#(?:[^\n\\]|\\\n?)*+|__attribute__\s*\(\((?:[^()]|\([^()]*\))*+\)\)"
    wrappers = re.compile(r"\w*(?:_ptr|Ptr|[oO]ptional)|scoped_refptr")
    containers = re.compile(r"\w*(?:_ptr|Ptr|[oO]ptional|[vV]ector)|deque|list|(?:unordered_)?set|array|span|ArrayRef")
    mappings = re.compile(r"\w*map")
    accessors: ClassVar = dict.fromkeys(("get", "value", "at", "front", "back"), True)

    def field_name(self, statement: list[Token], name: str) -> Token | None:
        """The name of a pointer to a function stands in parentheses."""
        pointers = (
            token for token in statement if token.text == "(" and self.string.startswith("*", token.inside.start)
        )
        inner = [word for pointer in pointers for word in self.parser.tokens(pointer.inside)]
        return super().field_name(statement + inner, name)

    @classmethod
    def wrapped(cls, written: WrittenType, through_arrow: bool) -> WrittenType | None:
        return super().wrapped(written, through_arrow) if through_arrow else None
