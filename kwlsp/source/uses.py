"""Reads how a word is used: its role, and what qualifies it. The captures come from the language's `uses.scm`."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from kwlsp.base.text import Span, whole_words
from kwlsp.source import syntax
from kwlsp.source.chains import Access, chain_before, type_names
from kwlsp.source.model import Role
from kwlsp.source.patterns import bound_names
from kwlsp.source.syntax import Match, Syntax, SyntaxTree, span_of

_TEXT_ROLES = {"comment": Role.COMMENT, "string": Role.STRING, "import": Role.IMPORT, "code": None}  # by capture
_MAX_OCCURRENCES = 2000  # of one name in one function, that are checked for being its binding
_MAX_TYPE = 500  # characters
_UNKNOWN_TYPES = frozenset({"auto", "var", "decltype", "Any", "any", "object", "Union", "unknown"})
_WRAPPER_TYPE = re.compile(
    r"""[\s:&"']*+(?:const\s++)?[\w:.]*?(?:_ptr|Ptr|[oO]ptional|Box|Rc|Arc)\s*+[<\[](?P<inner>.*)[>\]]""", re.DOTALL
)


class Binding(NamedTuple):
    """The place where a local gets its name."""

    region: Span  # where the name means this local
    at: int
    type: str = ""  # as written, with a `*` for a pointer
    is_global: bool = False  # The statement says that the name is not local here.


class Classification(NamedTuple):
    role: Role
    qualifier: tuple[str, ...] = ()


class Surroundings(NamedTuple):
    """What the file's declarations say about the place of a word."""

    owner: tuple[str, ...]  # the scope of the type that the word is in
    is_declaration: Callable[[Span], bool]  # whether a span is the name of a declaration
    declared_type: Callable[[str], str]  # the written type of a field of the owner, or of a global variable


class UseReader:
    """Reads one file, and answers for one word at a time. Without a syntax tree, no word is looked up elsewhere."""

    hoists_locals = False  # A local is visible in all of its block, and not only after its binding.
    dot_follows_modules = True  # In `a.b`, `a` may be a module or a type, and not only a value.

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
        if accesses := self._accesses(span):
            return self._classify_qualified(accesses, surroundings)
        if self.is_keyword(span):
            return Classification(Role.KEYWORD)
        if any(match.span("label") == span for match in matches):
            return Classification(Role.MEMBER)
        is_local = self._local(span.of(self.string), span, matches, surroundings)
        return Classification(Role.LOCAL if is_local else Role.NAME)

    def matches(self, span: Span) -> list[Match]:
        return self.tree.matches("uses.scm", span) if span.start < span.end else []

    def text_role(self, span: Span, matches: list[Match]) -> Role | None:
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

    def receiver_type(self, written: str, access: Access) -> str:
        """The type whose member `access` takes, where its operand has the type `written`. It is empty if unknown."""
        return wrapped_type(written) or written

    def is_keyword(self, span: Span) -> bool:
        word = span.of(self.syntax.code)
        node = self.tree.node_at(span)
        if word in self.language.self_names or node is None:
            return True
        return span_of(node) == span and (not node.is_named or node.type in (word.lower(), "primitive_type"))

    def outermost_region(self, place: Span, matches: list[Match]) -> Span | None:
        """The region in which any local that is visible at `place` must be bound."""
        regions = regions_around(place, matches, "block") + regions_around(place, matches, "statement")
        return min(regions, key=lambda region: (region.start, -region.end), default=None)

    def binding_at(self, span: Span, matches: list[Match], outermost: Span) -> Binding | None:
        """The binding that the word at `span` makes, if it makes one."""
        bindings = []
        for match in matches:
            if not self._binds(match, span):
                continue
            region = max(regions_around(span, matches, "block"), default=match.span("statement"))
            if region:
                bindings.append(Binding(region, span.start, self._bound_type(match, span), "global" in match.settings))
        return max(bindings, key=lambda binding: binding.type, default=None)

    def _binds(self, match: Match, span: Span) -> bool:
        pattern = match.nodes.get("local")
        if pattern is None or not pattern.start_byte <= span.start < pattern.end_byte:
            return False
        if "lowercase" in match.settings and self.string[span.start].isupper():
            return False
        return any(span_of(node) == span and wrapper != "attribute" for node, wrapper in bound_names(pattern))

    def _bound_type(self, match: Match, span: Span) -> str:
        written = match.span("type")
        if not written:
            return ""
        is_pointer = "*" in self.syntax.code[match.nodes["local"].start_byte : span.start]
        return written.of(self.string) + ("*" if is_pointer else "")

    def _accesses(self, span: Span) -> list[Access]:
        accesses = self.chain(span)
        for index in reversed(range(len(accesses))):
            if not self.is_access(accesses[index]):
                return accesses[index + 1 :]
        return accesses

    def _classify_qualified(self, accesses: list[Access], surroundings: Surroundings) -> Classification:
        words = tuple(access.operand.of(self.string) for access in accesses)
        first = accesses[0]
        if words[0] in self.language.self_names and surroundings.owner:
            if len(accesses) == 1:
                return Classification(Role.NAME, surroundings.owner)
            written = surroundings.declared_type(words[1]) if len(accesses) == 2 else ""
            return self._classify_member(written, accesses[-1], surroundings)

        local = self._local(words[0], first.operand, self.matches(first.operand), surroundings) if words[0] else None
        is_scope_path = all(access.operator == "::" for access in accesses)
        if is_scope_path and not local:
            follows_expression = not words[0] and self.syntax.code.endswith((")", ">"), 0, first.at - 1)
            if follows_expression:  # as in `decltype(x)::type`
                return Classification(Role.MEMBER)
            return Classification(Role.NAME, tuple(filter(None, words)))
        if len(accesses) == 1 and words[0] and not is_scope_path:
            written = local.type if local else surroundings.declared_type(words[0])
            if written or local:
                return self._classify_member(written, first, surroundings)

        may_be_module = self.dot_follows_modules and words[0].isidentifier() and not local
        if may_be_module and not self.is_keyword(first.operand):
            return Classification(Role.NAME, words)
        return Classification(Role.MEMBER)

    def _classify_member(self, operand_type: str, access: Access, surroundings: Surroundings) -> Classification:
        """A member is a name that can be looked up only if its operand has exactly one written type."""
        written = self.receiver_type(operand_type, access)
        names = type_names(written.replace('"', "").replace("'", " "))
        if len(names) != 1 or names[0][-1] in _UNKNOWN_TYPES or written.rstrip().endswith("[]"):
            return Classification(Role.MEMBER)
        is_type_parameter = self._local(names[0][0], access.operand, self.matches(access.operand), surroundings)
        return Classification(Role.MEMBER) if is_type_parameter else Classification(Role.NAME, names[0])

    def _local(self, name: str, place: Span, matches: list[Match], surroundings: Surroundings) -> Binding | None:
        """The local that `name` would mean at `place`."""
        outermost = self.outermost_region(place, matches)
        if outermost is None:
            return None
        bindings = self._bindings_in(outermost, name, surroundings)
        visible = [binding for binding in bindings if binding.region.holds(place.start)]
        if self.hoists_locals:
            nearest = max(visible, key=_innermost_then_most_explicit, default=None)
        else:
            earlier = [binding for binding in visible if binding.at <= place.start]
            nearest = max(earlier, key=lambda binding: (binding.region.start, binding.at), default=None)
        return None if nearest is None or nearest.is_global else nearest

    def _bindings_in(self, region: Span, name: str, surroundings: Surroundings) -> list[Binding]:
        if (name, region) not in self._bindings:
            occurrences = islice(whole_words(self.string, name, *region), _MAX_OCCURRENCES)
            spans = (span for span in occurrences if not surroundings.is_declaration(span))
            bindings = (self.binding_at(span, self.matches(span), region) for span in spans)
            self._bindings[name, region] = [binding for binding in bindings if binding]
        return self._bindings[name, region]


def wrapped_type(written: str) -> str | None:
    """The `T` of `shared_ptr<T>`, `Optional[T]` or `Box<T>`."""
    wrapper = _WRAPPER_TYPE.match(written[:_MAX_TYPE])
    return wrapper["inner"] if wrapper else None


def regions_around(place: Span, matches: list[Match], capture: str) -> list[Span]:
    spans = (match.span(capture) for match in matches)
    return [span for span in spans if span and span.start <= place.start < span.end]


def _innermost_then_most_explicit(binding: Binding) -> tuple[int, bool]:
    return binding.region.start, binding.is_global or bool(binding.type)
