"""Written types in PHP."""

from kwlsp.base.text import Span
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import WrittenType


class PhpTypeReader(TypeReader):
    value_marks = ()
    result_marks = (":",)
    type_comes_first = True
    self_types = ("self", "static")

    def type_before(self, name: Span, head: Span) -> WrittenType | None:
        """The `$` is no part of a name, nor of its type."""
        return super().type_before(Span(name.start - 1, name.end), head)
