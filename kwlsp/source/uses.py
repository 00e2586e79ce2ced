"""Reads how a word is used: its role, and what qualifies it. The captures come from the language's `uses.scm`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base.text import Span, whole_words
from kwlsp.source import syntax
from kwlsp.source.chains import Access, chain_before
from kwlsp.source.model import Role
from kwlsp.source.patterns import bound_names
from kwlsp.source.syntax import QueryMatch, Syntax, SyntaxTree, span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TEXT_ROLES = {"comment": Role.COMMENT, "string": Role.STRING, "import": Role.IMPORT, "code": None}  # by capture
_MAX_OCCURRENCES = 2000  # A local's binding is looked for among this many occurrences of its name.


class Binding(NamedTuple):
    """The place where a local gets its name."""

    region: Span  # where the name means this local
    at: int
    pattern: Node | None = None  # It holds the name, and maybe others.
    type: Span | None = None  # of the whole pattern; for a type parameter, its bound
    value: Span | None = None  # This is the assigned value, inside which the name is not yet bound.
    is_type: bool = False
    is_global: bool = False  # The statement says that the name is not local here.


class Classification(NamedTuple):
    role: Role
    qualifier: tuple[str, ...] = ()


class Surroundings(NamedTuple):
    """What the file's declarations say about the place of a word."""

    owner: tuple[str, ...]  # the scope of the type that the word is in
    is_declaration: Callable[[Span], bool]  # whether a span is the name of a declaration


class UseReader:
    """Reads one file, and answers for one word at a time. Without a syntax tree, no word is looked up elsewhere."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.string = syntax.string
        self.language = syntax.language
        self._bindings: dict[tuple[str, Span], list[Binding]] = {}

    @cached_property
    def tree(self) -> SyntaxTree:
        return self.syntax.parse(self.syntax.for_uses())

    def classify(self, span: Span, surroundings: Surroundings) -> Classification:
        if len(self.string) > syntax.MAX_CHARACTERS:
            return Classification(Role.MEMBER)
        matches = self.matches(span)
        if role := self.text_role(span, matches):
            return Classification(role)
        if surroundings.is_declaration(span):
            return Classification(Role.NAME)
        if self.tree.root is None:
            return Classification(Role.MEMBER)
        if accesses := self.accesses(span):
            return self._classify_qualified(accesses, surroundings)
        if self.is_keyword(span):
            return Classification(Role.KEYWORD)
        if any(match.span("label") == span for match in matches):
            return Classification(Role.MEMBER)
        if not self.language.calls_see_locals and self.string.startswith("(", span.end):
            return Classification(Role.NAME)
        is_local = self._local(span.of(self.string), span, matches, surroundings)
        return Classification(Role.LOCAL if is_local else Role.NAME)

    def matches(self, span: Span) -> list[QueryMatch]:
        return self.tree.matches("uses.scm", span) if span.start < span.end else []

    def text_role(self, span: Span, matches: list[QueryMatch]) -> Role | None:
        """The role of the comment, string or import around `span`. The innermost counts, as strings may hold code."""
        around = [
            (node.end_byte - node.start_byte, capture)
            for match in matches
            for capture, node in match.nodes.items()
            if capture in _TEXT_ROLES and node.start_byte <= span.start < node.end_byte
        ]
        if not around:
            return None
        _, innermost = min(around)
        return _TEXT_ROLES[innermost]

    def chain(self, span: Span) -> list[Access]:
        """What looks like the accesses that lead to a word."""
        return chain_before(self.syntax.code, span.start)

    def is_access(self, access: Access) -> bool:
        """Whether an operator takes a member. It may be a comment's full stop, or the arrow before a return type."""
        operator = Span(access.at, access.at + 1)
        return access.operator != "->" and not self.text_role(operator, self.matches(operator))

    def is_keyword(self, span: Span) -> bool:
        word = span.of(self.syntax.code)
        node = self.tree.node_at(span)
        if word in self.language.self_names or node is None:
            return True
        return span_of(node) == span and (not node.is_named or node.type in (word.lower(), "primitive_type"))

    def outermost_region(self, place: Span, matches: list[QueryMatch]) -> Span | None:
        """The region in which any local that is visible at `place` must be bound."""
        regions = regions_around(place, matches, "block") + regions_around(place, matches, "statement")
        return min(regions, key=lambda region: (region.start, -region.end), default=None)

    def binding_at(self, span: Span, matches: list[QueryMatch], outermost: Span) -> Binding | None:
        """The binding that the word at `span` makes, if it makes one."""
        bindings = []
        for match in matches:
            if not self._binds(match, span):
                continue
            region = max(regions_around(span, matches, "block"), default=match.span("statement"))
            if region:
                bindings.append(_binding(match, region, span.start))
        return max(bindings, key=lambda binding: bool(binding.type), default=None)

    def local(self, name: str, place: Span, surroundings: Surroundings) -> Binding | None:
        """The local that `name` would mean at `place`."""
        return self._local(name, place, self.matches(place), surroundings)

    def _binds(self, match: QueryMatch, span: Span) -> bool:
        pattern = match.nodes.get("local")
        if pattern is None or not pattern.start_byte <= span.start < pattern.end_byte:
            return False
        if "lowercase" in match.settings and self.string[span.start].isupper():
            return False
        return any(span_of(node) == span and wrapper != "attribute" for node, wrapper in bound_names(pattern))

    def accesses(self, span: Span) -> list[Access]:
        """The accesses that lead to a word."""
        accesses = self.chain(span)
        for index in reversed(range(len(accesses))):
            if not self.is_access(accesses[index]):
                return accesses[index + 1 :]
        return accesses

    def _classify_qualified(self, accesses: list[Access], surroundings: Surroundings) -> Classification:
        words = tuple(access.operand.of(self.string) for access in accesses)
        first = accesses[0]
        if words[0] in self.language.self_names and surroundings.owner:
            return Classification(Role.NAME, surroundings.owner) if len(accesses) == 1 else Classification(Role.MEMBER)

        local = self.local(words[0], first.operand, surroundings) if words[0] else None
        is_scope_path = all(access.operator == "::" for access in accesses)
        if is_scope_path and not local:
            follows_expression = not words[0] and self.syntax.code.endswith((")", ">"), 0, first.at - 1)
            if follows_expression:  # as in `decltype(x)::type`
                return Classification(Role.MEMBER)
            return Classification(Role.NAME, tuple(filter(None, words)))

        may_be_module = self.language.dot_follows_modules and words[0].isidentifier() and not local
        if may_be_module and not self.is_keyword(first.operand):
            return Classification(Role.NAME, words)
        return Classification(Role.MEMBER)

    def _local(self, name: str, place: Span, matches: list[QueryMatch], surroundings: Surroundings) -> Binding | None:
        outermost = self.outermost_region(place, matches)
        if outermost is None:
            return None
        bindings = self._bindings_in(outermost, name, surroundings)
        visible = [binding for binding in bindings if binding.region.holds(place.start)]
        earlier = [binding for binding in visible if _is_in_force(binding, place)]
        if self.language.hoists_locals:
            # Of several assignments to one name, the last before the use counts, unless another states the type.
            nearest = max([*reversed(earlier), *visible], key=_innermost_then_most_explicit, default=None)
        else:
            nearest = max(earlier, key=lambda binding: (binding.region.start, binding.at), default=None)
        return None if nearest is None or nearest.is_global else nearest

    def _bindings_in(self, region: Span, name: str, surroundings: Surroundings) -> list[Binding]:
        if (name, region) not in self._bindings:
            occurrences = islice(whole_words(self.string, name, *region), _MAX_OCCURRENCES)
            spans = (span for span in occurrences if not surroundings.is_declaration(span))
            bindings = (self.binding_at(span, self.matches(span), region) for span in spans)
            self._bindings[name, region] = [binding for binding in bindings if binding]
        return self._bindings[name, region]


def regions_around(place: Span, matches: list[QueryMatch], capture: str) -> list[Span]:
    spans = (match.span(capture) for match in matches)
    return [span for span in spans if span and span.start <= place.start < span.end]


def _binding(match: QueryMatch, region: Span, at: int) -> Binding:
    pattern = match.nodes["local"]
    statement = pattern.parent if "arm" not in match.settings else None
    value = statement and (statement.child_by_field_name("value") or statement.child_by_field_name("right"))
    is_type = pattern.type == "type_identifier" or "type" in match.settings
    return Binding(
        region, at, pattern, match.span("type"), span_of(value) if value else None, is_type, "global" in match.settings
    )


def _is_in_force(binding: Binding, place: Span) -> bool:
    """In `x := x.next`, the second `x` is still the earlier one."""
    return binding.at <= place.start and not (binding.value and binding.value.holds(place.start))


def _innermost_then_most_explicit(binding: Binding) -> tuple[int, bool]:
    return binding.region.start, binding.is_global or bool(binding.type)
