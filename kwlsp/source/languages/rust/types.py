"""What the head of an `impl` block says about the items in it, and about its type."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.model import Kind
from kwlsp.source.types import Signature, TypeParameter, TypeReader
from kwlsp.source.written_types import WrittenType, partition

_BLOCK = re.compile(r"(?:^|[;}])[ \t]*+(?:(?:pub(?:\(\w++\))?|unsafe) )*+(impl|trait)\b([^{;]{0,2000}+)", re.MULTILINE)


class _Impl(NamedTuple):
    trait: WrittenType | None
    type: WrittenType | None
    type_parameters: tuple[TypeParameter, ...]


class RustTypeReader(TypeReader):
    def read_signature(self, kind: Kind, name: Span, head: Span) -> Signature:
        signature = super().read_signature(kind, name, head)
        index = bisect_left(self._blocks, head.start, key=re.Match.end) - 1
        if kind not in (Kind.METHOD, Kind.ALIAS) or index < 0 or self._blocks[index][1] != "impl":
            return signature
        if "\n}" in self.string[self._blocks[index].end() : head.start]:  # The block has ended.
            return signature
        impl = self._impl(self._blocks[index])
        return signature._replace(receiver=impl.type, type_parameters=signature.type_parameters + impl.type_parameters)

    def bases(self, name: Span, head: Span, written: str) -> list[WrittenType]:
        """A type has the provided methods of the traits that its file implements for it."""
        own = name.of(self.string)
        impls = (self._impl(block) for block in self._blocks if block[1] == "impl" and own in block[2])
        traits = [impl.trait for impl in impls if impl.trait and impl.type and impl.type.name == (own,)]
        return super().bases(name, head, written) + traits

    def _impl(self, block: re.Match[str]) -> _Impl:
        tokens, where = partition(list(self.parser.tokens(Span(*block.span(2)))), "where")
        generics = tokens.pop(0).inside if tokens and tokens[0].text == "<" else None
        first, second = map(self.parser.parse, partition(tokens, "for"))
        parameters = self.type_parameters(generics, where) if generics else ()
        return _Impl(first, second, parameters) if second else _Impl(None, first, parameters)

    @cached_property
    def _blocks(self) -> list[re.Match[str]]:
        return list(_BLOCK.finditer(self.string))
