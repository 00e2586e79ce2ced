"""How a word stands in the code: its role, and what qualifies it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from kwlsp.base.text import Span, whole_words
from kwlsp.source import c_outline, c_text, syntax
from kwlsp.source.chains import Link, chain, type_names
from kwlsp.source.languages import Language
from kwlsp.source.model import Role
from kwlsp.source.syntax import Match, Tree, bound, span_of

_MARKED = {"comment": Role.COMMENT, "string": Role.STRING, "import": Role.IMPORT, "code": None}
_DIRECTIVE_TEXT = {"error": Role.STRING, "warning": Role.STRING, "pragma": Role.KEYWORD}
_MAX_BINDINGS = 2000  # occurrences of one name in one function that are looked at
_INFERRED = frozenset({"auto", "var", "decltype", "Any", "any", "object", "Union", "unknown"})
_HOLDER = re.compile(
    r"""[\s:&"']*+(?:const\s++)?[\w:.]*?(?:_ptr|Ptr|[oO]ptional|Box|Rc|Arc)\s*+[<\[](.*)[>\]]""", re.DOTALL
)
_C_KEYWORD = re.compile(
    r"auto|bool|break|case|char|class|const(?:expr|eval|init)?|continue|decltype|default|delete|do|double|else|enum"
    r"|explicit|extern|false|final|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|nullptr"
    r"|operator|override|private|protected|public|return|short|(?:un)?signed|sizeof|static(?:_assert)?|struct|switch"
    r"|template|this|throw|true|try|catch|type(?:def|name|id)|union|using|virtual|void|volatile|while|align(?:as|of)"
    r"|(?:static|dynamic|const|reinterpret)_cast|defined|thread_local|__VA_ARGS__"
)
# What a binding looks like where there is no syntax tree to ask, as in a macro's body.
_C_TYPE_BEFORE = re.compile(
    r"(?:\b(?!(?:return|else|case|new|delete|throw|goto|do|define|namespace|struct|class|operator|const)\b)\w++|[\w>:]>)"
    r"(?:[*&]*+[\s\\]++|\s++[*&]++|\.\.\.\s*+)$"
)
_C_AFTER_BINDING = re.compile(r"[\s\\]*+(?:[;,)\[{(>]|=(?!=)|:(?!:))")


class Binding(NamedTuple):
    region: Span  # where the name means this local
    at: int
    type: str  # as written, with a `*` for a pointer; empty if unknown


class _Interpretation(NamedTuple):
    role: Role
    qualifier: tuple[str, ...] = ()


class Context(NamedTuple):
    """What the declarations say about the place of a word."""

    owner: tuple[str, ...]  # the scope of the type around it
    declares: Callable[[Span], bool]  # whether that is a declaration's own name
    field_type: Callable[[str], str]  # the written type of a field or variable that is in reach


class Reading:
    """A whole file's syntax, asked about one place at a time."""

    def __init__(self, string: str, code: str, language: Language) -> None:
        self._string = string
        self._code = code
        self._language = language
        self._bindings: dict[tuple[str, Span], list[Binding]] = {}

    def meaning(self, span: Span, context: Context) -> _Interpretation:
        if len(self._code) > syntax.MAX_CHARACTERS:
            return _Interpretation(Role.MEMBER)  # nothing is known, so nothing is looked up
        matches = self._matches(span)
        if role := self._marked(span, matches):
            return _Interpretation(role)
        if self._tree.root is None:
            return _Interpretation(Role.MEMBER)
        if context.declares(span):
            return _Interpretation(Role.NAME)
        if links := self._chain(span):
            return self._qualified(links, context)
        if self._is_keyword(span):
            return _Interpretation(Role.KEYWORD)
        if any(match.span("label") == span for match in matches):
            return _Interpretation(Role.MEMBER)
        return _Interpretation(Role.LOCAL if self._binding(span, matches, context) else Role.NAME)

    def _matches(self, span: Span) -> list[Match]:
        return self._tree.matches("uses", span) if span.start < span.end else []

    def _marked(self, span: Span, matches: list[Match]) -> Role | None:
        """The role of a comment, string or import around `span`. The innermost counts: strings may hold code."""
        if self._language.family == "c":
            at = bisect_right(self._c_prose, span.start, key=lambda row: row[0].start) - 1
            return self._c_prose[at][1] if at >= 0 and span.start < self._c_prose[at][0].end else None
        around = [
            (node.end_byte - node.start_byte, capture)
            for match in matches
            for capture, node in match.nodes.items()
            if capture in _MARKED and node.start_byte <= span.start < node.end_byte
        ]
        return _MARKED[min(around)[1]] if around else None

    def _chain(self, span: Span) -> list[Link]:
        if self._language.family == "shell":
            return []
        links = chain(self._bare, span.start)
        for index in reversed(range(len(links))):
            if not self._joins(links[index]):
                return links[index + 1 :]
        return links

    def _joins(self, link: Link) -> bool:
        """Whether the operator is one of access: not a comment's full stop, nor the arrow before a return type."""
        if self._language.family != "c":
            place = Span(link.at, link.at + 1)
            is_slice = link.operator == "::" and self._language.family == "python"
            return link.operator != "->" and not is_slice and not self._marked(place, self._matches(place))
        if link.operator != "->" or link.operand.of(self._bare) not in ("", "const", "noexcept", "mutable"):
            return True
        return not (self._bare[link.at - 2].isspace() and self._bare[link.at + 1 : link.at + 2].isspace())

    def _qualified(self, links: list[Link], context: Context) -> _Interpretation:
        words = tuple(link.operand.of(self._string) for link in links)
        operators = {link.operator for link in links}
        first = links[0].operand
        if words[0] in self._language.selves and context.owner:
            if len(links) == 1:
                return _Interpretation(Role.NAME, context.owner)
            return self._member_of(context.field_type(words[1]) if len(links) == 2 else "", links[-1], context)
        binding = self._binding(first, self._matches(first), context) if words[0] else None
        if operators == {"::"} and not binding:
            is_global = words[0] or not self._bare.endswith((")", ">"), 0, links[0].at - 1)
            return _Interpretation(Role.NAME, tuple(filter(None, words))) if is_global else _Interpretation(Role.MEMBER)
        if len(links) == 1 and words[0] and operators != {"::"}:
            written = binding.type if binding else context.field_type(words[0])
            if written or binding:
                return self._member_of(written, links[0], context)
        is_path = self._language.separator == "." and words[0].isidentifier() and not binding
        return (
            _Interpretation(Role.NAME, words)
            if is_path and not self._is_keyword(first)
            else _Interpretation(Role.MEMBER)
        )

    def _member_of(self, written: str, link: Link, context: Context) -> _Interpretation:
        held = _HOLDER.match(written[:500])
        if held and (link.operator == "->" or self._language.family != "c"):
            written = held[1]
        elif link.operator == "->" and "*" not in written:
            return _Interpretation(Role.MEMBER)
        names = type_names(written.replace('"', "").replace("'", " "))
        if len(names) != 1 or names[0][-1] in _INFERRED or written.rstrip().endswith("[]"):
            return _Interpretation(Role.MEMBER)
        if self._local(names[0][0], link.operand, self._matches(link.operand), context):  # a template parameter
            return _Interpretation(Role.MEMBER)
        return _Interpretation(Role.NAME, names[0])

    def _is_keyword(self, span: Span) -> bool:
        word = span.of(self._code)
        if self._language.family == "c":
            return (
                bool(_C_KEYWORD.fullmatch(word))
                or self._bare[max(0, span.start - 9) : span.start].strip(" ")[-2:] == "\n#"
            )
        node = self._tree.root.descendant_for_byte_range(*span) if self._tree.root else None
        if word in self._language.selves or node is None:
            return True
        return span_of(node) == span and (not node.is_named or node.type in (word.lower(), "primitive_type"))

    def _binding(self, span: Span, matches: list[Match], context: Context) -> Binding | None:
        return self._local(span.of(self._string), span, matches, context)

    def _local(self, name: str, place: Span, matches: list[Match], context: Context) -> Binding | None:
        """The local that `name` would mean at `place`."""
        regions = _regions(place, matches, "block") + _regions(place, matches, "statement")
        macro = self._macro_at(place.start)
        outermost = macro or min(regions, key=lambda region: (region.start, -region.end), default=None)
        if outermost is None:
            return None
        if (name, outermost) not in self._bindings:
            occurrences = zip(whole_words(self._string, name, *outermost), range(_MAX_BINDINGS), strict=False)
            found = (self._bound_at(span, outermost, context) for span, _ in occurrences)
            self._bindings[name, outermost] = [binding for binding in found if binding]
        hoisted = self._language.family in ("python", "javascript")
        visible = [
            binding
            for binding in self._bindings[name, outermost]
            if binding.region.holds(place.start) and (hoisted or binding.at <= place.start)
        ]
        nearest = max(visible, key=lambda one: (one.region.start, bool(one.type) if hoisted else one.at), default=None)
        return None if nearest is None or nearest.type == "global" else nearest

    def _bound_at(self, span: Span, outermost: Span, context: Context) -> Binding | None:
        if context.declares(span):
            return None
        matches = self._matches(span)
        blocks = _regions(span, matches, "block")
        found = []
        for match in matches:
            pattern = match.nodes.get("local")
            if pattern is None or not pattern.start_byte <= span.start < pattern.end_byte:
                continue
            if "lowercase" in match.settings and self._string[span.start].isupper():
                continue
            if any(span_of(node) == span and wrapper != "attribute" for node, wrapper in bound(pattern)):
                written = match.span("type")
                star = "*" * ("*" in self._code[pattern.start_byte : span.start])
                kind = "global" if "global" in match.settings else written.of(self._string) + star if written else ""
                if region := max(blocks, default=match.span("statement")):
                    found.append(Binding(region, span.start, kind))
        if found or self._language.family != "c":
            return max(found, key=lambda binding: binding.type, default=None)
        return Binding(max(blocks, default=outermost), span.start, "") if self._looks_bound(span) else None

    def _looks_bound(self, span: Span) -> bool:
        if any(parameters.holds(span.start) for parameters in self._macro_parameters(span.start)):
            return True
        node = self._tree.root.descendant_for_byte_range(*span) if self._tree.root else None
        if node and span_of(node) == span and node.parent and not (node.parent.parent or node.parent).has_error:
            return False  # the tree has understood it
        before = self._bare[max(0, span.start - 100) : span.start]
        return bool(_C_AFTER_BINDING.match(self._bare, span.end) and _C_TYPE_BEFORE.search(before))

    def _macro_at(self, offset: int) -> Span | None:
        at = bisect_right(self._macros, offset, key=lambda row: row[0].start) - 1
        return self._macros[at][0] if at >= 0 and offset < self._macros[at][0].end else None

    def _macro_parameters(self, offset: int) -> list[Span]:
        at = bisect_right(self._macros, offset, key=lambda row: row[0].start)
        return [parameters for _, parameters in self._macros[max(0, at - 1) : at]]

    @cached_property
    def _macros(self) -> list[tuple[Span, Span]]:
        if self._language.family != "c":
            return []
        return [(macro.extent, parameters) for macro, parameters in c_text.macros(self._bare, self._string)]

    @cached_property
    def _c_prose(self) -> list[tuple[Span, Role]]:
        includes = [(one.span, Role.IMPORT) for one in c_text.includes(self._code)]
        quoted = {span.start - 1 for span, _ in includes}
        remarks = [
            (Span(span.end - len(rest), span.end), _DIRECTIVE_TEXT[keyword])
            for span, keyword, rest in c_text.directives(self._bare)
            if keyword in _DIRECTIVE_TEXT
        ]
        return sorted(includes + remarks + [row for row in c_text.prose(self._code) if row[0].start not in quoted])

    @cached_property
    def _bare(self) -> str:
        return c_text.without_prose(self._code) if self._language.family == "c" else self._code

    @cached_property
    def _tree(self) -> Tree:
        return Tree(
            c_outline.without_macros(self._code) if self._language.family == "c" else self._code, self._language
        )


def _regions(place: Span, matches: list[Match], capture: str) -> list[Span]:
    return [span for match in matches if (span := match.span(capture)) and span.start <= place.start < span.end]
