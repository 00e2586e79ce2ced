"""Uses in C, C++ and CUDA. The tree has no comments, strings or preprocessor lines, so those are read from the text."""

import re
from bisect import bisect_right
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.chains import Access, chain_before
from kwlsp.source.languages.c import text
from kwlsp.source.model import Role
from kwlsp.source.syntax import QueryMatch, span_of
from kwlsp.source.uses import Binding, UseReader, regions_around

_DIRECTIVE_ROLES = {"error": Role.STRING, "warning": Role.STRING, "pragma": Role.KEYWORD}
_KEYWORD = re.compile(
    r"auto|bool|break|case|char|class|const(?:expr|eval|init)?|continue|decltype|default|delete|do|double|else|enum"
    r"|explicit|extern|false|final|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|nullptr"
    r"|operator|override|private|protected|public|return|short|(?:un)?signed|sizeof|static(?:_assert)?|struct|switch"
    r"|template|this|throw|true|try|catch|type(?:def|name|id)|union|using|virtual|void|volatile|while|align(?:as|of)"
    r"|(?:static|dynamic|const|reinterpret)_cast|defined|thread_local|__VA_ARGS__"
)
# These two recognise a binding where there is no syntax tree to ask, as in the body of a macro.
_TYPE_BEFORE_BINDING = re.compile(
    r"(?:\b(?!(?:return|else|case|new|delete|throw|goto|do|define|namespace|struct|class|operator|const)\b)\w++|[\w>:]>)"
    r"(?:[*&]*+[\s\\]++|\s++[*&]++|\.\.\.\s*+)$"
)
_AFTER_BINDING = re.compile(r"[\s\\]*+(?:[;,)\[{(>]|=(?!=)|:(?!:))")


class CUseReader(UseReader):
    def text_role(self, span: Span) -> Role | None:
        index = bisect_right(self._text_regions, span.start, key=lambda region: region[0].start) - 1
        if index < 0:
            return None
        region, role = self._text_regions[index]
        return role if span.start < region.end else None

    def chain(self, span: Span) -> list[Access]:
        return chain_before(self._bare, span.start)

    def is_access(self, access: Access) -> bool:
        """An arrow between spaces, after a parameter list or its qualifiers, introduces a return type."""
        if access.operator != "->" or access.operand.of(self._bare) not in ("", "const", "noexcept", "mutable"):
            return True
        return not (self._bare[access.at - 2].isspace() and self._bare[access.at + 1 : access.at + 2].isspace())

    def is_keyword(self, span: Span) -> bool:
        is_directive = self._bare[max(0, span.start - 9) : span.start].strip(" ").endswith("\n#")
        return is_directive or bool(_KEYWORD.fullmatch(span.of(self.string)))

    def outermost_region(self, place: Span, matches: list[QueryMatch]) -> Span | None:
        macro = self._macro_at(place.start)
        return macro.extent if macro else super().outermost_region(place, matches)

    def binding_at(self, span: Span, matches: list[QueryMatch], outermost: Span) -> Binding | None:
        binding = super().binding_at(span, matches, outermost)
        if binding is None and self._looks_bound(span):
            return Binding(max(regions_around(span, matches, "block"), default=outermost), span.start)
        return binding

    def _looks_bound(self, span: Span) -> bool:
        macro = self._macro_at(span.start)
        if macro and macro.parameters.holds(span.start):
            return True
        if span.of(self.string).isupper() and self._bare.startswith("(", span.end):
            return False  # It is an annotation, as in `int count GUARDED_BY(lock)`.
        node = self.tree.node_at(span)
        if node and span_of(node) == span and node.parent and not (node.parent.parent or node.parent).has_error:
            return False  # The parser understood this code, and found no binding in it.
        before = self._bare[max(0, span.start - 100) : span.start]
        return bool(_AFTER_BINDING.match(self._bare, span.end) and _TYPE_BEFORE_BINDING.search(before))

    def _macro_at(self, offset: int) -> text.Macro | None:
        index = bisect_right(self._macros, offset, key=lambda macro: macro.extent.start) - 1
        return self._macros[index] if index >= 0 and offset < self._macros[index].extent.end else None

    @cached_property
    def _macros(self) -> list[text.Macro]:
        return list(text.macros(self._bare))

    @cached_property
    def _text_regions(self) -> list[tuple[Span, Role]]:
        """The parts of the file that are not code, in file order."""
        code = self.syntax.code
        regions = [(include.span, Role.IMPORT) for include in text.includes(code)]
        include_quotes = {span.start - 1 for span, _ in regions}
        regions += ((span, role) for span, role in text.comments_and_strings(code) if span.start not in include_quotes)
        for line, keyword, rest in text.directives(self._bare):
            if keyword in _DIRECTIVE_ROLES:
                regions.append((Span(line.end - len(rest), line.end), _DIRECTIVE_ROLES[keyword]))
        return sorted(regions)

    @cached_property
    def _bare(self) -> str:
        return text.without_comments_and_strings(self.syntax.code)
