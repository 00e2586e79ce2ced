"""The body of a macro call such as `TEST_F(Fixture, Name)` is a method of a class that derives from the fixture."""

import re

from kwlsp.base.text import Span
from kwlsp.source.lowering import ExpressionReader
from kwlsp.source.written_types import WrittenType, named

_MACRO_CALL = re.compile(r"\n[A-Z_]++\((\w++),[^()]*+\)\s*+\Z")


class CExpressionReader(ExpressionReader):
    def self_type(self, place: Span) -> WrittenType | None:
        body = self.uses.outermost_region(place, self.uses.matches(place))
        call = _MACRO_CALL.search(self.string, max(0, body.start - 200), body.start) if body else None
        return named(call[1]) if call else None
