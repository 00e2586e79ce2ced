"""Reads what a file declares and imports, from the captures of its language's `declarations.scm`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source import syntax
from kwlsp.source.chains import type_names
from kwlsp.source.imports import read_imports
from kwlsp.source.model import (
    CALLABLES,
    TYPES,
    VALUES,
    Declaration,
    Extension,
    Form,
    Import,
    Kind,
    Parts,
    Visibility,
    has_private_name,
)
from kwlsp.source.patterns import bound_names
from kwlsp.source.syntax import QueryMatch, Syntax, span_of

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_NESTING = 64

_MAX_PREFIX = 400  # characters
_PRIVATE = lazy_regex(r"(?:^|\s)(?:private|fileprivate|protected)\s")  # `private(set)` hides only the setter.
_KINDS = {kind.value: kind for kind in Kind}
_EXTENT_CAPTURES = {*_KINDS, "wrapper", "scope", "closure"}


class Enclosure(NamedTuple):
    """A namespace, type or function, as the declarations inside it see it."""

    end: int
    kind: Kind
    scope: tuple[str, ...]
    visibility: Visibility
    members_are_public: bool = False  # They need no modifier, as in an interface.
    start: int = 0


class CapturedName(NamedTuple):
    """A name that the query captured. It may become a declaration."""

    name: str
    span: Span
    extent: Span
    kind: Kind  # as captured
    wrapper: str  # the type of the node around the name, such as `function_declarator`
    prefix: str  # the code from the start of the declaration to its name: decorators, modifiers and type
    match: QueryMatch


class DeclarationReader:
    """Reads one file. A language with a grammar overrides the small methods, and one without overrides `read`."""

    aliases_have_members = True  # as in `type Point = {x: number}`
    methods_are_assignable = False  # If so, `this.f = this.f.bind(this)` declares no field.

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.string = syntax.string
        self.language = syntax.language
        self._extensions: list[Extension] = []

    def declarations(self) -> dict[Declaration, Parts]:
        return self._contents[0]

    def imports(self) -> list[Import]:
        return self._contents[1]

    def extensions(self) -> list[Extension]:
        self.declarations()  # They are found on the way.
        return self._extensions

    def opened_namespaces(self) -> list[tuple[str, ...]]:
        """The namespaces whose names the file may use without a qualifier."""
        return []

    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        """Find the declarations and the imports. The tree is not kept, as it is many times the size of the text."""
        code = self.syntax.for_declarations()
        matches = self.syntax.declaration_matches(code)
        declarations = dict(self._walk(matches, code))
        if self.language.has_extensions:
            scopes = _in_file_order([match for match in matches if "scope" in match.nodes])
            self._extensions = list(map(self._extension, scopes))
        if self.methods_are_assignable:
            declarations = _without_assigned_methods(declarations)
        return declarations, read_imports(matches, self.string, self.language.separator)

    def names(self, node: Node, code: str) -> Iterator[tuple[Span, str]]:
        """The names in a `@name` capture, each with the type of the node around it."""
        if pattern := self.language.name_pattern:
            return ((Span(*name.span()), "") for name in re.compile(pattern).finditer(code, *span_of(node)))
        return ((span_of(name), wrapper) for name, wrapper in bound_names(node))

    def spelling(self, written: str) -> str:
        """The name of a declaration that is not written as an identifier."""
        return " ".join(written.split())

    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        """The declaration that a candidate is, if it is one. `enclosures` has the innermost last."""
        if "owned" in candidate.match.settings:
            return self.owned_field(candidate, enclosures)
        if "global" in candidate.match.settings:
            enclosures = enclosures[:1]
        if candidate.kind in VALUES and not _declares_value(candidate, enclosures[-1]):
            return None
        enclosure = self.enclosure(candidate, enclosures)
        kind = self.kind(candidate, enclosure)
        form = self.form(candidate, kind)
        visibility = enclosure.visibility
        is_top_level = enclosures[-1].kind is Kind.NAMESPACE
        if is_top_level and self.language.has_global_names and _PRIVATE.search(candidate.prefix):
            visibility = Visibility.FILE
        return Declaration(candidate.name, kind, enclosure.scope, candidate.span, candidate.extent, form, visibility)

    def is_private(self, declaration: Declaration, prefix: str, enclosure: Enclosure) -> bool:
        """The one rule for what is not meant for other code. `prefix` is the declaration's code before its name."""
        if _PRIVATE.search(prefix):
            return True
        if self.language.exports_capitals:
            return not declaration.name[0].isupper()
        if modifier := self.language.public_modifier:
            is_implied = enclosure.members_are_public or declaration.kind in (Kind.ENUMERATOR, Kind.MACRO)
            return not is_implied and not re.search(rf"\b{modifier}\b", prefix)
        return has_private_name(declaration.name)

    def owned_field(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        """A field that is written in a method, and belongs to the type around that."""
        owner = next((enclosure for enclosure in reversed(enclosures) if enclosure.kind in TYPES), None)
        if owner is None:
            return None
        return Declaration(
            candidate.name, Kind.FIELD, owner.scope, candidate.span, candidate.extent, Form.BODY, owner.visibility
        )

    def enclosure(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Enclosure:
        """What a declaration belongs to, which is not always what it is written in."""
        if receiver := candidate.match.span("receiver"):
            return enclosures[-1]._replace(kind=Kind.STRUCT, scope=_type_scope(receiver.of(self.string)))
        if qualifier := candidate.match.span("qualifier"):
            return enclosures[-1]._replace(scope=enclosures[-1].scope + _path(qualifier.of(self.string)))
        return enclosures[-1]

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        """The captured kind, refined by where the declaration is and what it is called."""
        if enclosure.kind in TYPES:
            if candidate.kind is Kind.FUNCTION:
                return Kind.CONSTRUCTOR if candidate.name == self.language.constructor else Kind.METHOD
            if candidate.kind is Kind.VARIABLE:
                return Kind.FIELD
        if candidate.name.isupper() and candidate.kind is Kind.VARIABLE:
            return Kind.CONSTANT
        return candidate.kind

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        if "forward" in candidate.match.settings:
            return Form.FORWARD
        if kind in CALLABLES and "body" not in candidate.match.nodes:
            return Form.PROTOTYPE
        return Form.BODY

    @cached_property
    def _contents(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        return ({}, []) if len(self.string) > syntax.MAX_CHARACTERS else self.read()

    def _walk(self, matches: list[QueryMatch], code: str) -> Iterator[tuple[Declaration, Parts]]:
        """Go through the captures in file order, keeping track of what is around each."""
        enclosures = [Enclosure(len(code) + 1, Kind.NAMESPACE, (), Visibility.ANYWHERE)]
        seen_values = set()
        for extent, capture, match in _with_wrappers(_in_file_order(matches)):
            while enclosures[-1].end <= extent.start:
                enclosures.pop()
            if len(enclosures) > MAX_NESTING:
                continue
            if capture not in _KINDS or "name" not in match.nodes:
                enclosures.append(self._anonymous_enclosure(capture, extent, match, enclosures[-1]))
                continue
            reach = _to_next_of_its_type(match.nodes[capture], len(code)) if "unbraced" in match.settings else extent
            for candidate in self._candidates(_KINDS[capture], reach, match, code):
                declaration = self.declare(candidate, enclosures)
                if declaration is None:
                    continue
                if "public" not in match.settings and self.is_private(declaration, candidate.prefix, enclosures[-1]):
                    declaration = declaration._replace(is_private=True)
                if declaration.kind in VALUES:
                    key = declaration.scope, declaration.name, declaration.form
                    if key in seen_values:  # Only the first assignment declares a variable.
                        continue
                    seen_values.add(key)
                elif declaration.form is Form.BODY and (self.aliases_have_members or declaration.kind != Kind.ALIAS):
                    enclosures.append(_inside(declaration))
                yield declaration, self._parts(extent, match)

    def _candidates(self, kind: Kind, extent: Span, match: QueryMatch, code: str) -> Iterator[CapturedName]:
        for span, wrapper in self.names(match.nodes["name"], code):
            name = span.of(self.string)
            if not name.isidentifier():
                name = self.spelling(name)
            prefix = code[max(extent.start, span.start - _MAX_PREFIX) : span.start]
            yield CapturedName(name, span, extent, kind, wrapper, prefix, match)

    def _anonymous_enclosure(self, capture: str, extent: Span, match: QueryMatch, outer: Enclosure) -> Enclosure:
        """What a capture that declares nothing gives the declarations inside it."""
        if capture == "closure":
            return Enclosure(extent.end, Kind.FUNCTION, outer.scope, Visibility.FUNCTION)
        if capture == "scope":
            written = span_of(match.nodes["name"]).of(self.string)
            scope = outer.scope + (_path(written) if "qualifier" in match.nodes else _type_scope(written))
            return Enclosure(extent.end, Kind.STRUCT, scope, outer.visibility, "bases" in match.nodes)
        if capture == "namespace":
            return Enclosure(extent.end, Kind.NAMESPACE, outer.scope, max(outer.visibility, Visibility.FILE))
        return Enclosure(extent.end, _KINDS[capture], outer.scope, outer.visibility)

    def _extension(self, captured: _Capture) -> Extension:
        extent, _, match = captured
        head, _, bases = self._parts(extent, match)
        return Extension(extent, head, span_of(match.nodes["name"]), bases)

    def _parts(self, extent: Span, match: QueryMatch) -> Parts:
        body = match.nodes.get("body")
        head = Span(extent.start, body.start_byte) if body else extent
        bases, more_bases = match.span("bases"), match.span("more_bases")
        if bases and more_bases:
            bases = Span(bases.start, more_bases.end)
        return Parts(head, match.span("type"), bases or more_bases)


_Capture = tuple[Span, str, QueryMatch]  # the extent, the capture's name, and the match that it is from


def _in_file_order(matches: list[QueryMatch]) -> list[_Capture]:
    """Outer captures come first. Where several patterns capture one name, the one with the most captures counts."""
    best: dict[object, _Capture] = {}
    for match in sorted(matches, key=lambda match: len(match.nodes)):
        name = match.nodes.get("name")
        for capture, node in match.nodes.items():
            if capture in _EXTENT_CAPTURES and node.start_byte < node.end_byte:
                key = (capture == "scope", name.id) if name else (capture, node.id)
                best[key] = span_of(node), capture, match
    captures = [(extent, capture, match) for extent, capture, match in best.values() if "ignore" not in match.nodes]
    return sorted(captures, key=_outer_first)


def _outer_first(captured: _Capture) -> tuple[int, int, bool, bool]:
    extent, capture, _ = captured
    return extent.start, -extent.end, capture != "wrapper", capture == "closure"


def _with_wrappers(captures: list[_Capture]) -> Iterator[_Capture]:
    """The first capture inside a `@wrapper` starts where the wrapper does."""
    wrapper = None
    for extent, capture, match in captures:
        if wrapper and wrapper.end <= extent.start:
            wrapper = None
        if capture == "wrapper":
            wrapper = wrapper or extent
        elif wrapper:
            yield Span(wrapper.start, extent.end), capture, match
            wrapper = None
        else:
            yield extent, capture, match


def _inside(declaration: Declaration) -> Enclosure:
    has_locals = declaration.kind in CALLABLES or declaration.kind is Kind.MACRO
    visibility = Visibility.FUNCTION if has_locals else declaration.visibility
    scope, is_open = (*declaration.scope, declaration.name), declaration.kind is Kind.INTERFACE
    return Enclosure(declaration.extent.end, declaration.kind, scope, visibility, is_open, declaration.extent.start)


def _declares_value(value: CapturedName, enclosure: Enclosure) -> bool:
    """Locals are not declarations, nor are the fields of a type that has no name."""
    if value.kind is Kind.FIELD:
        return enclosure.kind in TYPES
    return value.name != "_" and enclosure.kind not in CALLABLES


def _type_scope(written: str) -> tuple[str, ...]:
    """The scope of the members of a written type: `("B",)` for `&a::B<T>`."""
    names = type_names(written)
    return names[0][-1:] if names else ()


def _path(written: str) -> tuple[str, ...]:
    """The parts of a qualified name: `("a", "B")` for `a::B<T>`."""
    return next(iter(type_names(written)), ())


def _to_next_of_its_type(node: Node, end: int) -> Span:
    """How far `namespace a;` reaches: to the next such statement, else to `end`."""
    following = node.next_named_sibling
    while following and following.type != node.type:
        following = following.next_named_sibling
    return Span(node.start_byte, following.start_byte if following else end)


def _without_assigned_methods(declarations: dict[Declaration, Parts]) -> dict[Declaration, Parts]:
    methods = {(method.scope, method.name) for method in declarations if method.kind in CALLABLES}
    return {
        declaration: parts
        for declaration, parts in declarations.items()
        if (declaration.scope, declaration.name) not in methods or declaration.kind is not Kind.FIELD
    }
