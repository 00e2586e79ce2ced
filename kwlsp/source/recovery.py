"""Keeps a syntax error from costing more than the statement that it is in.

After a token that its grammar does not know, tree-sitter may misread all that follows. So the blocks of the layout are
parsed one at a time, each inside the heads of those around it, to find the smallest ones that fail. The file is then
parsed without them, and each of them by itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source.layout import IndentedBlock, layout

if TYPE_CHECKING:
    from tree_sitter import Node

Parse = Callable[[list[Span]], "Node | None"]  # It reads only these parts of the code.

_CODE = lazy_regex(r"[^\s;]")
_MAX_PARSES = 2000
_MAX_READINGS = 12  # The parses together read the code at most this many times.


def _is_valid(code: str, root: Node, parts: list[Span]) -> bool:
    """Whether the parts were read without an error. Kotlin's grammar may skip the rest of a file and report none."""
    end = _end_of_reading(root)
    return not root.has_error and not any(_CODE.search(code, max(end, part.start), part.end) for part in parts)


def _end_of_reading(root: Node) -> int:
    last = root.child(root.child_count - 1) if root.child_count else None
    return last.end_byte if last else 0


class _TooCostlyError(Exception):
    pass


def recover(code: str, root: Node, parse: Parse) -> list[tuple[Node, Span]]:
    """Trees that together cover the code, each with the part that it answers for.

    There are none if `root` has no error, or if no blocks can be found to blame.
    """
    if _is_valid(code, root, [Span(0, len(code))]):
        return []
    search, whole = _Search(code, root, parse), layout(code)
    # A file's first line may be needed to read any other, as `<?php` is.
    opening = [block.span for block in whole.children[:1] if not block.children]
    try:
        context = opening if opening and search.is_valid(opening) else []
        broken = search.broken_children(whole, context)
        if not broken:
            return []
        rest = search.parse(_without(whole.span, [span for span, _ in broken]))
        return [(rest, whole.span), *((search.parse([*context, span]), span) for span, context in broken)]
    except _TooCostlyError:
        return []


_Broken = tuple[Span, list[Span]]  # a block that fails, and the heads and ends of the blocks around it


class _Search:
    def __init__(self, code: str, root: Node, parse: Parse) -> None:
        self._parse = parse
        self._code = code
        self._errors = [*_errors(root), Span(_end_of_reading(root), len(code))]
        self._parses_left = _MAX_PARSES
        self._characters_left = _MAX_READINGS * len(code) + 100_000

    def parse(self, parts: list[Span]) -> Node:
        self._parses_left -= 1
        self._characters_left -= sum(part.end - part.start for part in parts)
        root = (
            self._parse(sorted(set(parts)) or [Span(0, 0)])
            if min(self._parses_left, self._characters_left) > 0
            else None
        )
        if root is None:
            raise _TooCostlyError
        return root

    def is_valid(self, parts: list[Span]) -> bool:
        return _is_valid(self._code, self.parse(parts), parts)

    def broken_children(self, block: IndentedBlock, context: list[Span]) -> list[_Broken]:
        """What to leave out of a block to make it valid. It is empty if that cannot be done."""
        children = block.children
        frame = context + _without(block.span, [child.span for child in children])
        if not children or (block.indentation >= 0 and not self.is_valid(frame)):
            return []
        outside = [part for part in context if not block.start <= part.start < block.end]
        found: list[_Broken] = []
        # An error is mostly reported where it is. A stray bracket is noticed only later, so the others are tried next.
        for is_reported in (True, False):
            for at, child in enumerate(children):
                if self._is_reported(child) == is_reported and self._fails(children, at, frame):
                    found += self.broken_children(child, frame) or [(child.span, frame)]
            if found and self.is_valid(outside + _without(block.span, [span for span, _ in found])):
                return found
        return []

    def _is_reported(self, block: IndentedBlock) -> bool:
        return any(error.start < block.end and block.start <= error.end for error in self._errors)

    def _fails(self, blocks: list[IndentedBlock], at: int, frame: list[Span]) -> bool:
        """A line such as `template <class T>` or `@Test` is valid only together with its neighbour."""
        if self.is_valid([*frame, blocks[at].span]):
            return False
        neighbours = blocks[at + 1 : at + 2] if not blocks[at].children else []
        return not any(self.is_valid([*frame, blocks[at].span, other.span]) for other in neighbours)


def _errors(root: Node) -> Iterator[Span]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            yield Span(*node.byte_range)
        else:
            waiting += (child for child in node.children if child.has_error)


def _without(whole: Span, parts: list[Span]) -> list[Span]:
    starts = [whole.start, *sorted(part.end for part in parts)]
    ends = [*sorted(part.start for part in parts), whole.end]
    return [Span(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
