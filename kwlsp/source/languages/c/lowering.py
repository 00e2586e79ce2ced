"""The body of a macro call such as `TEST_F(Fixture, Name)` is a method of a class that derives from the fixture."""

import re

from kwlsp.base.text import Span
from kwlsp.source.lowering import ExpressionReader
from kwlsp.source.written_types import WrittenType, named

# Boost.Test names the fixture second, and the other frameworks first.
_MACRO_CALL = re.compile(
    r"\n[ \t]*+(?P<macro>BOOST_FIXTURE\w++\(\s*+\w++,|[A-Z_]++\()\s*+(?P<type>\w++)[^()]*+\)\s*+\Z"
)
_FIXTURE_MACRO = re.compile(r"_[FP]\(|TYPED_TEST|FIXTURE|_METHOD\(")


class CExpressionReader(ExpressionReader):
    def self_type(self, place: Span) -> WrittenType | None:
        call = self._macro_call(place)
        return named(call["type"]) if call else None

    def implicit_scope(self, place: Span) -> tuple[str, ...]:
        """Only a known fixture's members hide other names. `TEST(Arena, Grows)` may just be named after a class."""
        call = self._macro_call(place)
        return (call["type"],) if call and _FIXTURE_MACRO.search(call["macro"]) else ()

    def _macro_call(self, place: Span) -> re.Match[str] | None:
        """The call whose body a place is in, unless it is also in a class that the body declares."""
        body = self.uses.outermost_region(place, self.uses.matches(place))
        call = _MACRO_CALL.search(self.string, max(0, body.start - 200), body.start) if body else None
        return call if call and not self.uses.outline.owner_at(place.start) else None
