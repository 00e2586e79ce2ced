"""Finds the tests that a value has passed or failed on the way to a place, from the captures of `uses.scm`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, whole_lines, whole_words
from kwlsp.source.syntax import MAX_DEPTH, QueryMatch, SyntaxTree, span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LOOK_BACK = 20_000  # characters
_MAY_TEST = lazy_regex(r"\b(?:if|elif|while|assert|switch|when|match|is|and|or|instanceof)\b|[!=]==?|&&|\|\||\?")
_LEAVES = lazy_regex(r"(?:return|throw|raise|continue|break)\b")


def tests_before(tree: SyntaxTree, string: str, subject: Node, start: int) -> Iterator[tuple[QueryMatch, bool]]:
    """Each test of a name or a path since the offset `start` whose outcome is known at `subject`, with that outcome."""
    place = span_of(subject)
    end = min(whole_lines(string, place).end, place.end + _LOOK_BACK)  # `a if test else b` tests after the use.
    for span in whole_words(string, place.of(string), max(start, place.start - _LOOK_BACK), end):
        is_likely = span != place and _MAY_TEST.search(string, max(0, span.start - 60), span.end + 30)
        node = tree.node_at(span) if is_likely else None
        match = tree.captured(node).get("subject") if node and span_of(node) == span else None
        if match and "switch" in match.nodes:
            yield from _cases(tree, match, subject)
        elif match and (outcome := _outcome(tree, string, match.nodes["test"], place)) is not None:
            yield match, outcome != ("negated" in match.settings)


def _cases(tree: SyntaxTree, switch: QueryMatch, subject: Node) -> Iterator[tuple[QueryMatch, bool]]:
    case = None
    for node in tree.ancestors(subject):
        if node == switch.nodes["switch"]:
            if case:
                yield QueryMatch(switch.nodes | case.nodes, {}), True
            return
        captured = tree.captured(node)
        case = None if "switch" in captured else captured.get("case", case)


def _outcome(tree: SyntaxTree, string: str, test: Node, place: Span) -> bool | None:
    """Whether a condition is true or false at a place, if that is known."""
    required, is_inverted = set(), False  # `a && b` says something of `a` only if it is true.
    for _ in range(MAX_DEPTH):
        captured, parent = tree.captured(test), tree.parent(test)
        outcome = None
        if branch := captured.get("condition"):
            outcome = _branch_taken(tree, string, branch, place)
        elif parent is None:
            return None
        elif (around := tree.captured(parent)).keys() & {"and", "or"}:
            is_and = "and" in around
            if test.end_byte <= place.start < parent.end_byte:
                outcome = is_and
            else:
                required.add(is_and != is_inverted)
                test = parent
                continue
        elif "not" in around or "same" in around or span_of(parent) == span_of(test):
            is_inverted, test = is_inverted != ("not" in around), parent
            continue
        return None if outcome is None or required - {outcome != is_inverted} else outcome != is_inverted
    return None


def _branch_taken(tree: SyntaxTree, string: str, branch: QueryMatch, place: Span) -> bool | None:
    statement, then = branch.nodes["if"], branch.nodes.get("then")
    if span_of(branch.nodes["condition"]).holds(place.start):
        return None
    if statement.start_byte <= place.start < statement.end_byte:
        return span_of(then).holds(place.start) if then else None
    block = tree.parent(statement)
    if not block or not statement.end_byte <= place.start < block.end_byte:
        return None
    if then is None:  # It is an assertion.
        return True
    last = next((each for each in reversed(then.named_children) if not each.is_extra), then)
    return False if any(_LEAVES.match(string, node.start_byte) for node in (then, last)) else None
