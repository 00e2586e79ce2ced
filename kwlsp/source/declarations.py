"""From what a language's query captures to declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.chains import chain, type_names
from kwlsp.source.languages import Language
from kwlsp.source.model import TYPES, Declaration, Form, Kind, Visibility
from kwlsp.source.syntax import Match, bound, span_of

if TYPE_CHECKING:
    from tree_sitter import Node

CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY})

_VALUES = frozenset({Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD, Kind.ENUMERATOR})
_CAPTURES: dict[str, Kind | None] = {kind.value: kind for kind in Kind} | dict.fromkeys(("wrapper", "scope", "closure"))
# Looking up an enum's member is slow, and these are needed for each declaration.
_FUNCTION, _VARIABLE, _CLASS, _BODY, _PROTOTYPE = Kind.FUNCTION, Kind.VARIABLE, Kind.CLASS, Form.BODY, Form.PROTOTYPE
_MAX_NESTING = 64
_ENUM_BASE = re.compile(r"(?:Enum|Flag)$")
_PROPERTY = re.compile(r"@[\w.]*(?:property|\.setter|\.deleter)\b|\b[gs]et\s+$")
_OVERLOAD = re.compile(r"@[\w.]*overload\b")
_CONSTANT = re.compile(r"\b(?:constexpr|const)\b[^*]*$")


class Parts(NamedTuple):
    """Where the rest of a declaration is written."""

    head: Span  # up to the body
    type: Span | None = None
    bases: Span | None = None


class _Frame(NamedTuple):
    """What is around a declaration."""

    end: int
    kind: Kind
    scope: tuple[str, ...]
    visibility: Visibility


def declared(matches: list[Match], string: str, code: str, language: Language) -> list[tuple[Declaration, Parts]]:
    """The declarations among `matches`. `code` is the form of `string` that was parsed."""
    frames = [_Frame(len(code) + 1, Kind.NAMESPACE, (), Visibility.ANYWHERE)]
    found: list[tuple[Declaration, Parts]] = []
    assigned = set()
    wrapper = Span(0, 0)
    for extent, capture, match in _in_order(matches):
        while frames[-1].end <= extent.start:
            frames.pop()
        if capture == "wrapper":
            wrapper = wrapper if extent.start < wrapper.end else extent
            continue
        if extent.start < wrapper.end:
            extent, wrapper = Span(wrapper.start, extent.end), Span(0, 0)
        if len(frames) > _MAX_NESTING:
            continue
        if not (captured := _CAPTURES[capture]) or "name" not in match.nodes:
            frames.append(_nameless(capture, extent, match, frames[-1], string))
            continue
        for declaration in _declarations(captured, extent, match, frames, string, code, language):
            name, kind, scope, _, _, form, visibility = declaration
            if kind in _VALUES:
                if (scope, name, form) in assigned:
                    continue
                assigned.add((scope, name, form))
            elif form is _BODY and not (kind is Kind.ALIAS and language.family == "c"):
                inner = Visibility.FUNCTION if kind in CALLABLES or kind is Kind.MACRO else visibility
                frames.append(_Frame(extent.end, kind, (*scope, name), inner))
            found.append((declaration, _parts(extent, match)))
    return _without_rebound_methods(found) if language.family in ("python", "javascript") else found


def _without_rebound_methods(found: list[tuple[Declaration, Parts]]) -> list[tuple[Declaration, Parts]]:
    """`this.f = this.f.bind(this)`, or an assignment to a property, declares no field."""
    methods = {(each.scope, each.name) for each, _ in found if each.kind in CALLABLES}
    return [row for row in found if row[0].kind is not Kind.FIELD or (row[0].scope, row[0].name) not in methods]


def _parts(extent: Span, match: Match) -> Parts:
    nodes = match.nodes
    head = Span(extent.start, nodes["body"].start_byte) if "body" in nodes else extent
    bases = None
    if "bases" in nodes or "more_bases" in nodes:
        first, last = match.span("bases"), match.span("more_bases")
        bases = Span(first.start, last.end) if first and last else first or last
    return Parts(head, match.span("type"), bases)


def _in_order(matches: list[Match]) -> list[tuple[Span, str, Match]]:
    """Outer before inner. Where several patterns capture one name, the one that says most about it counts."""
    best: dict[object, tuple[Span, str, Match]] = {}
    for match in sorted(matches, key=lambda match: len(match.nodes)):
        for capture, node in match.nodes.items():
            if capture in _CAPTURES and node.start_byte < node.end_byte:
                key = (capture == "scope", match.nodes["name"].id) if "name" in match.nodes else (capture, node.id)
                best[key] = span_of(node), capture, match
    chosen = [row for row in best.values() if "ignore" not in row[2].nodes]
    return sorted(chosen, key=lambda row: (row[0].start, -row[0].end, row[1] != "wrapper", row[1] == "closure"))


def _nameless(capture: str, extent: Span, match: Match, around: _Frame, string: str) -> _Frame:
    if capture == "closure":
        return _Frame(extent.end, Kind.FUNCTION, around.scope, Visibility.FUNCTION)
    if capture == "scope":
        name = _last_type_name(span_of(match.nodes["name"]).of(string))
        return _Frame(extent.end, Kind.STRUCT, around.scope + name, around.visibility)
    if capture == "namespace":
        return _Frame(extent.end, Kind.NAMESPACE, around.scope, max(around.visibility, Visibility.FILE))
    return _Frame(extent.end, Kind(capture), around.scope, around.visibility)


def _declarations(
    captured: Kind, extent: Span, match: Match, frames: list[_Frame], string: str, code: str, language: Language
) -> Iterator[Declaration]:
    for node, wrapper in _names(match.nodes["name"]):
        span, around = _name_span(node, code), frames[0 if "global" in match.settings else -1]
        name, before = _spelling(span.of(string)), code[max(extent.start, span.start - 400) : span.start]
        kind = _FUNCTION if wrapper == "function_declarator" and captured is _VARIABLE else captured
        if wrapper == "attribute" or "owned" in match.settings:
            owner = next((frame for frame in reversed(frames) if frame.kind in TYPES), None)
            if owner and (wrapper != "attribute" or _is_on_self(span, code, language)):
                yield Declaration(name, Kind.FIELD, owner.scope, span, extent, Form.BODY, owner.visibility)
            continue
        if kind in _VALUES and not _is_kept(kind, name, around):
            continue
        if language.family == "c":
            around = _placed_in_c(span, name, before, frames, string, code)
        elif receiver := match.span("receiver"):
            around = around._replace(kind=Kind.STRUCT, scope=_last_type_name(receiver.of(string)))
        kind = _refined(kind, name, before, match, around, string, language)
        yield Declaration(name, kind, around.scope, span, extent, _form(kind, before, match), around.visibility)


def _is_on_self(span: Span, code: str, language: Language) -> bool:
    links = chain(code, span.start)
    return len(links) == 1 and links[0].operand.of(code) in language.selves


def _is_kept(kind: Kind, name: str, around: _Frame) -> bool:
    """Locals are not declarations, nor are the fields of a type that has no name."""
    if kind is Kind.FIELD:
        return around.kind in TYPES
    return name != "_" and around.kind not in CALLABLES


def _placed_in_c(span: Span, name: str, before: str, frames: list[_Frame], string: str, code: str) -> _Frame:
    """Where `friend`, `static` or a qualifier puts a declaration."""
    around, words = frames[-1], before.split()
    if "friend" in words:
        around = next(frame for frame in reversed(frames) if frame.kind not in TYPES)
    if words and words[-1].endswith("::") and "namespace" not in words:
        qualifier = tuple(filter(None, (link.operand.of(string) for link in chain(code, span.start))))
        # Only convention tells `void detail::f()` from `void Widget::f()`.
        is_type = qualifier and (not qualifier[-1].islower() or name.lstrip("~") == qualifier[-1])
        return around._replace(scope=around.scope + qualifier, kind=Kind.CLASS if is_type else around.kind)
    if "static" in words and around.kind is Kind.NAMESPACE:
        return around._replace(visibility=max(around.visibility, Visibility.FILE))
    return around


def _last_type_name(written: str) -> tuple[str, ...]:
    return next((name[-1:] for name in type_names(written)), ())


def _names(node: Node) -> Iterator[tuple[Node, str]]:
    if node.type != "nested_namespace_specifier":
        return bound(node)
    parts: list[tuple[Node, str]] = []
    stack = [node]
    while stack and len(parts) < _MAX_NESTING:
        part = stack.pop()
        stack += reversed(part.named_children)
        if part.type == "namespace_identifier":
            parts.append((part, ""))
    return iter(parts)


def _name_span(node: Node, code: str) -> Span:
    span = span_of(node)
    if node.type == "operator_cast":  # the node runs on over its parameters
        return Span(span.start, span.start + len(span.of(code).partition("(")[0].rstrip()))
    return span


def _spelling(name: str) -> str:
    """`operator ==` is `operator==`, and any name is one line."""
    return name if name.isidentifier() else re.sub(r"(?<=operator) (?=\W)|(?<=~) ", "", " ".join(name.split()))


def _refined(kind: Kind, name: str, before: str, match: Match, around: _Frame, string: str, language: Language) -> Kind:
    if kind is _FUNCTION and around.kind in TYPES:
        if name == language.constructor or (language.family == "c" and (name,) == around.scope[-1:]):
            return Kind.CONSTRUCTOR
        return Kind.PROPERTY if _PROPERTY.search(before) else Kind.METHOD
    if kind is _VARIABLE:
        if around.kind is Kind.ENUM and language.family == "python" and name[0] != "_" and "type" not in match.nodes:
            return Kind.ENUMERATOR
        if around.kind in TYPES:
            return Kind.FIELD
        if (written := match.span("type")) and written.of(string).endswith("TypeAlias"):
            return Kind.ALIAS
        if name.isupper() or (language.family == "c" and _CONSTANT.search(before)):
            return Kind.CONSTANT
    if kind is _CLASS and language.family == "python" and (bases := match.span("bases")):
        return Kind.ENUM if any(_ENUM_BASE.search(base[-1]) for base in type_names(bases.of(string))) else kind
    return kind


def _form(kind: Kind, before: str, match: Match) -> Form:
    if "forward" in match.settings:
        return Form.FORWARD
    if kind in CALLABLES:
        return _PROTOTYPE if "body" not in match.nodes or _OVERLOAD.search(before) else _BODY
    is_extern = kind in _VALUES and "extern" in before.split() and match.nodes["name"].type != "init_declarator"
    return _PROTOTYPE if is_extern else _BODY
