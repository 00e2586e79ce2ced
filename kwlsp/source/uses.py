"""Reads how a word is used: its role, and what qualifies it. The captures come from the language's `uses.scm`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Protocol

from kwlsp.base.text import Span, whole_words
from kwlsp.source import syntax
from kwlsp.source.chains import Access, chain_before
from kwlsp.source.model import Role
from kwlsp.source.patterns import bound_names
from kwlsp.source.syntax import QueryMatch, Syntax, SyntaxTree, span_of
from kwlsp.source.types import TypeReader

_TEXT_ROLES = {"comment": Role.COMMENT, "string": Role.STRING, "import": Role.IMPORT, "code": None}  # by capture
_GENERICS = ("type_parameters", "type_parameter", "type_parameter_list", "template_parameter_list")
_WHERE_CLAUSES = ("where_clause", "type_parameter_constraints_clause", "type_constraints")
_MAX_HEAD_NODES = 20  # A node with more children is a block or a list, and has no type parameters.
_MAX_OCCURRENCES = 2000  # A local's binding is looked for among this many occurrences of its name.


class Binding(NamedTuple):
    """The place where a local gets its name."""

    region: Span  # where the name means this local
    at: int
    type: Span | None = None
    value: Span | None = None  # This is the assigned value, inside which the name is not yet bound.
    is_global: bool = False  # The statement says that the name is not local here.


class Classification(NamedTuple):
    role: Role
    qualifier: tuple[str, ...] = ()


class DeclarationLookup(Protocol):
    """What a file's declarations say about a place. Asking costs a parse, which a word in a comment is spared."""

    def is_declaration(self, name: Span) -> bool: ...

    def owner_at(self, offset: int) -> tuple[str, ...]: ...


class UseReader:
    """Reads one file, and answers for one word at a time. Without a syntax tree, no word is looked up elsewhere."""

    def __init__(self, syntax: Syntax, outline: DeclarationLookup) -> None:
        self.outline = outline
        self.syntax = syntax
        self.string = syntax.string
        self.language = syntax.language
        self._bindings: dict[tuple[str, Span], list[Binding]] = {}

    @cached_property
    def tree(self) -> SyntaxTree:
        return self.syntax.parse(self.syntax.for_uses())

    def classify(self, span: Span) -> Classification:
        if len(self.string) > syntax.MAX_CHARACTERS:
            return Classification(Role.MEMBER)
        if role := self.text_role(span):
            return Classification(role)
        if self.outline.is_declaration(span):
            return Classification(Role.NAME)
        if self.tree.root is None:
            return Classification(Role.MEMBER)
        if accesses := self.accesses(span):
            return self._classify_qualified(accesses)
        if self.is_keyword(span):
            return Classification(Role.KEYWORD)
        if any(match.span("label") == span for match in self.matches(span)):
            return Classification(Role.MEMBER)
        if not self.language.calls_see_locals and self.string.startswith("(", span.end):
            return Classification(Role.NAME)
        return Classification(Role.LOCAL if self._is_local(span) else Role.NAME)

    def matches(self, span: Span) -> list[QueryMatch]:
        """The matches of the nodes around a span, innermost first."""
        node = self.tree.node_at(span) if span.start < span.end else None
        return [match for each in self.tree.ancestors(node) for match in self.tree.rooted(each)]

    def whole_word(self, span: Span) -> Span:
        """A word with the sigil that the grammar takes as part of it."""
        return span

    def text_role(self, span: Span) -> Role | None:
        """The role of the comment, string or import around `span`. The innermost counts, as strings may hold code."""
        around = [
            (node.end_byte - node.start_byte, capture)
            for match in self.matches(span)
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
        return access.operator != "->" and not self.text_role(operator)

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
        match = max(
            (each for each in matches if self._binds(each, span)), key=lambda each: len(each.nodes), default=None
        )
        blocks = regions_around(span, matches, "block") if match else []
        region = max(blocks, key=lambda block: (block.start, -block.end), default=match and match.span("statement"))
        if not match or not region:
            return None
        value = match.span("value") or match.span("iterable")
        return Binding(region, span.start, match.span("type"), value, "global" in match.settings)

    def bindings(self, name: str, place: Span) -> list[Binding]:
        """The bindings that may have given a local its value at `place`, last first. There are none for other names."""
        outermost = self.outermost_region(place, self.matches(place))
        everywhere = self._bindings_in(outermost, name) if outermost else []
        visible = [each for each in everywhere if each.region.holds(place.start) and not _holds(each.type, place)]
        earlier = [each for each in reversed(visible) if each.at <= place.start and not _holds(each.value, place)]
        if not self.language.hoists_locals:
            found = sorted(earlier, key=lambda each: -each.region.start)[:1]
        else:
            found = self._reaching(earlier, visible, place)
        return [] if found and found[0].is_global else found

    def generics_around(self, place: Span) -> Iterator[tuple[Span, Span]]:
        """The inside of each list of type parameters that is in scope at a place, with its `where` clause."""
        for node in self.tree.ancestors(self.tree.node_at(place)):
            children = node.named_children if node.child_count < _MAX_HEAD_NODES and node.type != "generic_type" else []
            if listed := next(
                (
                    each
                    for each in children
                    if each.type in _GENERICS and self.string.startswith(("<", "["), each.start_byte)
                ),
                None,
            ):
                clauses = [span_of(each) for each in children if each.type in _WHERE_CLAUSES] or [Span(0, 0)]
                yield Span(listed.start_byte + 1, listed.end_byte - 1), Span(clauses[0].start, clauses[-1].end)

    def _is_local(self, span: Span) -> bool:
        word, node = span.of(self.string), self.tree.node_at(span)
        if node and self.string.startswith("@", node.start_byte):
            return False
        is_type = node is not None and "word" in self.tree.captured(node)
        if not is_type and self.bindings(word, span):
            return True
        lists = (listed for listed, _ in self.generics_around(span) if word in listed.of(self.string))
        parameters = (self._types.type_parameters(listed, []) for listed in lists)
        return any(each.name == word for listed in parameters for each in listed)

    def _reaching(self, earlier: list[Binding], visible: list[Binding], place: Span) -> list[Binding]:
        """A stated type counts. Otherwise the assignments do, back to the last one that every path to `place` has."""
        innermost = max((each.region.start for each in visible), default=0)
        own = [each for each in visible if each.region.start == innermost]
        reaching = []
        for binding in earlier:
            if binding.region.start == innermost:
                reaching.append(binding)
                nodes = self.tree.ancestors(self.tree.node_at(Span(binding.at, binding.at + 1)))
                suite = next((node for node in nodes if node.type.endswith("block")), None)
                if suite is None or place.start < suite.end_byte:
                    break
        stated = [each for each in own if each.is_global or each.type]
        return stated[:1] or reaching or earlier[:1] or own[:1]

    @cached_property
    def _types(self) -> TypeReader:
        return TypeReader(self.string, self.language)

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

    def _classify_qualified(self, accesses: list[Access]) -> Classification:
        words = tuple(access.operand.of(self.string) for access in accesses)
        first = accesses[0]
        if words[0] in self.language.self_names and (owner := self.outline.owner_at(first.at)):
            return Classification(Role.NAME, owner) if len(accesses) == 1 else Classification(Role.MEMBER)

        local = bool(words[0]) and self._is_local(first.operand)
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

    def _bindings_in(self, region: Span, name: str) -> list[Binding]:
        if (name, region) not in self._bindings:
            occurrences = islice(whole_words(self.string, name, *region), _MAX_OCCURRENCES)
            spans = (
                span for span in occurrences if not self.outline.is_declaration(span) and not self._is_operand(span)
            )
            bindings = (self.binding_at(span, self.matches(span), region) for span in spans)
            self._bindings[name, region] = [binding for binding in bindings if binding]
        return self._bindings[name, region]

    def _is_operand(self, span: Span) -> bool:
        """A word beside a dot binds nothing, and most occurrences of a local are such."""
        before, after = self.string[max(0, span.start - 2) : span.start], self.string[span.end : span.end + 2]
        return (before.endswith(".") and before != "..") or (after.startswith(".") and after != "..")


def regions_around(place: Span, matches: list[QueryMatch], capture: str) -> list[Span]:
    spans = (match.span(capture) for match in matches)
    return [span for span in spans if span and span.start <= place.start < span.end]


def _holds(part: Span | None, place: Span) -> bool:
    """In `x := x.next`, the second `x` is still the earlier one. So is the type in `url url.URL`."""
    return part is not None and part.start <= place.start < part.end
