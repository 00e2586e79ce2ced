"""Bounded parsing and querying with tree-sitter, which is loaded on first use."""

from __future__ import annotations

import heapq
import math
import re
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import accumulate, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.languages import Language

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node

MAX_CHARACTERS = 4_000_000
MAX_SECONDS = 3.0  # of this thread's own time, so that a busy machine gives the same answers
MAX_DEPTH = 400  # deeper nodes are not looked at: a query's cost grows with the square of the depth

Section = Literal["declarations", "uses"]

_CHUNK = 4096
_QUICK = 0.02
_MOST_GAPS = 200
_GAPS = {
    "c": re.compile(b" " * 48 + rb" *+(?:\n *+)*+"),
    "python": re.compile(b" " * 48 + rb"(?<! {49})(?:[ \n]*(?=\n)|(?<=\S {48}) *+)"),  # never a line's indentation
}
_MAX_ANGLES = 500
_NOT_ANGLES = bytes(set(range(256)) - set(b"<>;{}"))
_LONG_STATEMENT = re.compile(rb"[<>]{%d,}" % _MAX_ANGLES)
_FOREIGN = re.compile(r"[^\x01-\x7f]")
_LEAVES = re.compile(r"(?<!scoped_)identifier(_pattern)?$|^(destructor|operator|variable)_name$|^word$|^primitive_type")
_GROUPS = re.compile(r"pattern|declarator|parameter|_list$|^tuple$|^list$")
_INWARD = ("declarator", "name", "pattern", "left", "attribute", "property")
_ASIDE = frozenset({"type", "condition", "key", "default_type", "parameters"})


class Match(NamedTuple):
    nodes: dict[str, Node]  # by capture name
    settings: dict[str, str | None]  # from `#set!`

    def span(self, capture: str) -> Span | None:
        return span_of(self.nodes[capture]) if capture in self.nodes else None


class Tree:
    """The syntax of ASCII text. One that is too large or too slow to read is empty."""

    def __init__(self, code: str, language: Language) -> None:
        self._language = language
        self._spare = MAX_SECONDS  # for slow queries, which come of text that is far from valid
        data = code.encode()
        is_feasible = len(code) <= MAX_CHARACTERS and not (language.comment == "//" and _is_runaway(data))
        self.root = _parse(data, language) if is_feasible else None

    def matches(self, section: Section, touching: Span | None = None) -> list[Match]:
        """What one section of the language's query file finds."""
        from tree_sitter import QueryCursor

        if self.root is None:
            return []
        query, settings = _query(self._language.grammar, self._language.family, section)
        cursor = QueryCursor(query, match_limit=256)
        cursor.set_max_start_depth(MAX_DEPTH)
        if touching:
            cursor.set_byte_range(*touching)
        start = time.thread_time()
        found = cursor.matches(self.root, progress_callback=lambda _: time.thread_time() - start > self._spare)
        if (took := time.thread_time() - start) > _QUICK:
            self._spare -= took
        if self._spare <= 0:
            self.root = None
            return []
        return [
            Match({capture: nodes[0] for capture, nodes in captures.items()}, settings[pattern])
            for pattern, captures in found
        ]


def to_ascii(string: str) -> str:
    """The text with a stand-in for each other character, so that the parser's byte offsets count characters."""
    if string.isascii() and "\0" not in string:
        return string
    return _FOREIGN.sub(lambda found: "z" if f"a{found[0]}".isidentifier() else " ", string)


def span_of(node: Node) -> Span:
    return Span._make(node.byte_range)


def bound(pattern: Node) -> Iterator[tuple[Node, str]]:
    """The names that a declarator, a pattern or a parameter list binds, each with the type of what wraps it."""
    stack = [(pattern, "")]
    while stack:
        node, wrapper = stack.pop()
        kind = node.type
        shape = _shape(kind)
        if shape == "leaf":
            if node.start_byte < node.end_byte:
                yield node, wrapper
        elif shape == "cast":
            yield node, "function_declarator"
        elif shape:
            stack += zip(reversed(_inside(node, kind)), repeat(kind if shape == "wrapper" else wrapper))


def _inside(node: Node, kind: str) -> list[Node]:
    for field in ("value",) if kind == "pair_pattern" else _INWARD:
        if children := node.children_by_field_name(field):
            return children
    aside = {child.id for field in _ASIDE for child in node.children_by_field_name(field)}
    return [child for child in node.named_children if child.id not in aside]


@cache
def _shape(kind: str) -> Literal["leaf", "cast", "wrapper", "group", ""]:
    if kind == "operator_cast":
        return "cast"
    if kind != "qualified_identifier" and _LEAVES.search(kind):
        return "leaf"
    if not (_GROUPS.search(kind) or kind in ("qualified_identifier", "attribute") or kind.startswith("template_")):
        return ""
    return "group" if kind.startswith(("qualified_", "template_", "parenthesized_", "attributed_")) else "wrapper"


def _is_runaway(data: bytes) -> bool:
    """Each `<` may compare or open type arguments. With many open at once, recovery needs gigabytes, all at the end."""
    statements = _LONG_STATEMENT.findall(data.translate(None, _NOT_ANGLES))
    return any(max(accumulate(1 if mark == ord("<") else -1 for mark in marks)) > _MAX_ANGLES for marks in statements)


def _parse(data: bytes, language: Language) -> Node | None:
    from tree_sitter import Parser

    deadline = time.thread_time() + MAX_SECONDS

    def read(offset: int, _point: object) -> bytes:
        return b"" if time.thread_time() > deadline else data[offset : offset + _CHUNK]

    ranges = _without_gaps(data, gap) if (gap := _GAPS.get(language.family)) else None
    tree = Parser(_grammar(language.grammar), included_ranges=ranges).parse(read)
    if time.thread_time() > deadline:
        return None
    deadline = math.inf  # the tree goes on reading through the same function, for a query's predicates
    return tree.root_node


def _without_gaps(data: bytes, gap: re.Pattern[bytes]) -> list[tree_sitter.Range]:
    """Most of an outline is blank, and the lexer would step through it. It searches the ranges for each token."""
    from tree_sitter import Range

    gaps = [*map(re.Match.span, gap.finditer(data))]
    if len(gaps) > _MOST_GAPS:
        gaps = sorted(heapq.nlargest(_MOST_GAPS, gaps, lambda it: it[1] - it[0]))
    starts, ends = [0, *(end for _, end in gaps)], [*(start + 1 for start, _ in gaps), len(data)]
    return [Range((0, 0), (0, 0), start, end) for start, end in zip(starts, ends, strict=True)]


@cache
def _grammar(name: str) -> tree_sitter.Language:
    import tree_sitter

    module, _, function = name.rpartition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def _query(grammar: str, family: str, section: Section) -> tuple[tree_sitter.Query, list[dict[str, str | None]]]:
    from tree_sitter import Query

    declarations, _, uses = (Path(__file__).parent / "queries" / f"{family}.scm").read_text().partition(";;; Uses")
    query = Query(_grammar(grammar), uses if section == "uses" else declarations)
    return query, [query.pattern_settings(pattern) for pattern in range(query.pattern_count)]
