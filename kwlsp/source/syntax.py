"""Parses and queries a file with tree-sitter, within limits. The parser and the grammars are loaded on first use."""

from __future__ import annotations

import contextlib
import heapq
import math
import re
import time
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from importlib import import_module
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source.language import Language
from kwlsp.source.recovery import Parse, recover

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node

MAX_CHARACTERS = 4_000_000
MAX_SECONDS = 3.0  # This is the thread's CPU time, so that a busy machine gives the same answers.
MAX_DEPTH = 400  # Deeper nodes are skipped, because the cost of a query grows with the square of the depth.
MAX_INDENTATIONS = 200  # Scanners keep the open levels in a small buffer, and some write past its end.

_PATTERN_DEPTH = 5  # No pattern of a `uses.scm` has more levels.
_JSX_ONLY = "; The patterns from here on are only for the grammars that have JSX."
_CHUNK = 4096  # bytes that the parser reads between two looks at the clock
_SLOW_QUERY = 0.02  # seconds
_MAX_GAPS = 200  # The lexer searches the list of ranges for each token, so that list must be short.
_MAX_OPEN_ANGLES = 500
_ALL_BUT_ANGLES_AND_ENDS = bytes(set(range(256)) - set(b"<>;{}"))
_MANY_ANGLES = lazy_regex(rb"[<>]{%d,}" % _MAX_OPEN_ANGLES)
_INDENTATION = lazy_regex(r"\n([ \t]++)\S")
_NOT_ASCII = lazy_regex(r"[^\x01-\x7f]")


def _allow_all(grammar: str, code: bytes) -> contextlib.AbstractContextManager[bool]:
    return contextlib.nullcontext(True)


# Each parse runs in this context, which says whether it is allowed. The server replaces it with one that refuses
# text that has crashed a grammar before.
guard: Callable[[str, bytes], contextlib.AbstractContextManager[bool]] = _allow_all


class Syntax:
    """The text of one file, and the forms of it that the grammar is given.

    Each form is as long as the text, so an offset in a syntax tree is an offset in the file. A language that is
    embedded in another format overrides `code` to blank what surrounds it.
    """

    gap: re.Pattern[bytes] | None = None  # a long run of blanks that the parser may skip

    def __init__(self, string: str, language: Language) -> None:
        self.string = string
        self.language = language

    @cached_property
    def text(self) -> str:
        """The text in which words are looked for. A notebook blanks its outputs."""
        return self.string

    @cached_property
    def code(self) -> str:
        """The text in ASCII, so that the parser's byte offsets count characters."""
        return in_ascii(self.string)

    def for_declarations(self) -> str:
        """The code to find declarations in. A language may blank what holds none, which makes parsing quicker."""
        return self.code

    def for_uses(self) -> str:
        """The code to find uses in."""
        return self.code

    def parse(self, code: str) -> SyntaxTree:
        """The tree is empty if the language has no grammar, or if the code is past a limit."""
        with self._parser(code) as parse:
            return SyntaxTree(parse([]), self.language)

    def declaration_matches(self, code: str) -> list[QueryMatch]:
        """What `declarations.scm` finds. A syntax error costs at most the declaration that it is in."""
        with self._parser(code) as parse:
            root = parse([])
            recovered = recover(code, root, parse) if root else []
        if not recovered:
            return SyntaxTree(root, self.language).matches("declarations.scm")
        found = [(SyntaxTree(node, self.language).matches("declarations.scm"), span) for node, span in recovered]
        return _merged(found[0][0], found[1:])

    @contextlib.contextmanager
    def _parser(self, code: str) -> Iterator[Parse]:
        """A function that parses some parts of the code, or all if it is given none. Its calls share the time limit."""
        data, grammar = code.encode(), self.language.grammar
        is_too_hard = len(code) > MAX_CHARACTERS or (self.language.has_angle_brackets and _has_many_open_angles(data))
        if is_too_hard or not grammar or _has_many_indentations(self.code):
            yield lambda _: None
            return
        deadline = time.thread_time() + MAX_SECONDS
        with guard(grammar, data) as is_allowed:
            yield (
                lambda parts: (
                    _parse(data, grammar, parts or _between_gaps(data, self.gap), deadline) if is_allowed else None
                )
            )


class QueryMatch(NamedTuple):
    nodes: dict[str, Node]  # by capture name
    settings: dict[str, str | None]  # from `#set!`

    def span(self, capture: str) -> Span | None:
        return span_of(self.nodes[capture]) if capture in self.nodes else None


class SyntaxTree:
    def __init__(self, root: Node | None, language: Language) -> None:
        self.root = root
        self._language = language
        self._seconds_left = MAX_SECONDS  # Only slow queries use it up. They come of text that is far from valid.
        self._parents: dict[int, Node | None] = {}
        self._rooted: dict[int, list[QueryMatch]] = {}
        self._captured: dict[int, dict[str, QueryMatch]] = {}

    def matches(self, query_file: str, at: Node | None = None) -> list[QueryMatch]:
        """What a query in the language's folder finds, or only its patterns that start `at` a node.

        The tree becomes empty when its queries run out of time.
        """
        root = self.root
        if root is None or not (compiled := _query(self._language, query_file)):
            return []
        from tree_sitter import QueryCursor

        query, settings = compiled
        cursor = QueryCursor(query, match_limit=256)
        cursor.set_max_start_depth(0 if at else MAX_DEPTH)
        start = time.thread_time()
        matches = cursor.matches(
            at or root, progress_callback=lambda _: time.thread_time() - start > self._seconds_left
        )
        seconds = time.thread_time() - start
        if seconds > _SLOW_QUERY:
            self._seconds_left -= seconds
        if self._seconds_left <= 0:
            self.root = None
            return []
        return [
            QueryMatch({capture: nodes[0] for capture, nodes in captures.items()}, settings[pattern])
            for pattern, captures in matches
        ]

    def rooted(self, node: Node) -> list[QueryMatch]:
        """The matches of `uses.scm` that start at a node."""
        if node.id not in self._rooted:
            self._rooted[node.id] = self.matches("uses.scm", node)
        return self._rooted[node.id]

    def captured(self, node: Node) -> dict[str, QueryMatch]:
        """The names under which `uses.scm` captures a node, each with the match that has the most captures."""
        if node.id not in self._captured:
            matches = [match for each in islice(self.ancestors(node), _PATTERN_DEPTH) for match in self.rooted(each)]
            own = sorted((match for match in matches if node in match.nodes.values()), key=lambda each: len(each.nodes))
            self._captured[node.id] = {name: each for each in own for name, held in each.nodes.items() if held == node}
        return self._captured[node.id]

    def parent(self, node: Node) -> Node | None:
        """It is cached, because tree-sitter finds a parent by walking down from the root."""
        if node.id not in self._parents:
            self._parents[node.id] = node.parent
        return self._parents[node.id]

    def ancestors(self, node: Node | None) -> Iterator[Node]:
        """A node, and then those around it."""
        for _ in range(MAX_DEPTH):
            if node is None:
                return
            yield node
            node = self.parent(node)

    def node_at(self, span: Span) -> Node | None:
        """The smallest node that holds `span`."""
        return self.root.descendant_for_byte_range(*span) if self.root else None


def span_of(node: Node) -> Span:
    return tuple.__new__(Span, node.byte_range)  # This takes half the time of `Span._make`.


def in_ascii(text: str) -> str:
    """Each character that is not ASCII becomes a letter, a space or an operator."""
    if text.isascii() and "\0" not in text:
        return text
    return _NOT_ASCII.sub(_ascii_stand_in, text)


def _ascii_stand_in(character: re.Match[str]) -> str:
    if f"a{character[0]}".isidentifier():
        return "z"
    return "~" if character[0].isprintable() else " "


def _has_many_indentations(code: str) -> bool:
    if "\t" not in code and " " * MAX_INDENTATIONS not in code:
        return False
    return len({len(indentation.expandtabs()) for indentation in set(_INDENTATION.findall(code))}) > MAX_INDENTATIONS


def _has_many_open_angles(data: bytes) -> bool:
    """Each `<` may compare or open type arguments. With many open at once, error recovery needs gigabytes."""
    for angles in _MANY_ANGLES.findall(data.translate(None, _ALL_BUT_ANGLES_AND_ENDS)):
        depths = accumulate(1 if angle == ord("<") else -1 for angle in angles)
        if max(depths) > _MAX_OPEN_ANGLES:
            return True
    return False


def _parse(data: bytes, grammar: str, parts: list[Span], deadline: float) -> Node | None:
    from tree_sitter import Parser, Range

    def read(offset: int, _point: object) -> bytes:
        return b"" if time.thread_time() > deadline else data[offset : offset + _CHUNK]

    ranges = [Range((0, 0), (0, 0), *part) for part in parts]
    tree = Parser(_grammar(grammar), included_ranges=ranges or None).parse(read)
    if time.thread_time() > deadline:
        return None
    deadline = math.inf  # The tree calls `read` again later, for the predicates of a query.
    return tree.root_node


def _between_gaps(data: bytes, gap: re.Pattern[bytes] | None) -> list[Span]:
    """Most of what `for_declarations` returns is blank, and the lexer would step through it one byte at a time."""
    if gap is None:
        return []
    gaps = [match.span() for match in gap.finditer(data)]
    if len(gaps) > _MAX_GAPS:
        gaps = sorted(heapq.nlargest(_MAX_GAPS, gaps, key=lambda span: span[1] - span[0]))
    starts = [0, *(end for _, end in gaps)]
    ends = [*(start + 1 for start, _ in gaps), len(data)]  # One blank stays, to keep two tokens apart.
    return list(map(Span, starts, ends))


def _merged(valid: list[QueryMatch], broken: list[tuple[list[QueryMatch], Span]]) -> list[QueryMatch]:
    """Add the matches of each block that was parsed by itself. One that ends a class makes that class longer."""

    def key(match: QueryMatch) -> object:
        return frozenset((capture, node.start_byte) for capture, node in match.nodes.items() if capture != "body")

    def end(match: QueryMatch) -> int:
        return max(node.end_byte for node in match.nodes.values())

    merged = {key(match): match for match in valid if match.nodes}
    for matches, span in broken:
        for match in matches:
            if match.nodes and span.start < end(match) <= span.end:
                known = merged.get(key(match))
                if end(known) < end(match) if known else min(map(span_of, match.nodes.values())).start >= span.start:
                    merged[key(match)] = match
    return list(merged.values())


@cache
def _grammar(name: str) -> tree_sitter.Language:
    import tree_sitter

    module, _, function = name.rpartition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


class _Query(NamedTuple):
    query: tree_sitter.Query
    settings: list[dict[str, str | None]]  # by pattern


@cache
def _query(language: Language, name: str) -> _Query | None:
    file = language.file(name)
    return _compile(language.grammar, file) if file else None


@cache
def _compile(grammar: str, file: Path) -> _Query:
    """Compiling is slow, so the languages of one folder share the result."""
    from tree_sitter import Query

    text, _, for_jsx = file.read_text(encoding="utf-8").partition(_JSX_ONLY)
    has_jsx = _grammar(grammar).id_for_node_kind("jsx_attribute", True)
    query = Query(_grammar(grammar), text + for_jsx if has_jsx else text)
    return _Query(query, [query.pattern_settings(pattern) for pattern in range(query.pattern_count)])
