from hypothesis import given, strategies

from kwlsp.diagnostics.changes import PATCH_LINE, applied, unchanged_lines
from kwlsp.diagnostics.model import Change

texts = strategies.text("ab\n", max_size=12)


def test_only_the_lines_that_a_change_touches_are_lost():
    old, changes = "a\nb\nc\nd\ne", [Change(2, 4), Change(6, 7, "x\ny")]
    assert applied(old, changes) == "a\nc\nx\ny\ne"
    assert unchanged_lines(old, applied(old, changes), changes) == {0: 0, 1: 2, 4: 4}


@given(strategies.lists(strategies.tuples(texts, texts, texts), max_size=4), texts)
def test_unchanged_lines_are_equal_and_in_order(edits, tail):
    old, changes = "", []
    for kept, removed, inserted in edits:
        changes.append(Change(len(old + kept), len(old + kept + removed), inserted))
        old += kept + removed
    old += tail
    new = applied(old, changes)
    unchanged = unchanged_lines(old, new, changes)
    assert all(PATCH_LINE.findall(new)[after] == PATCH_LINE.findall(old)[before] for after, before in unchanged.items())
    assert list(unchanged) == sorted(unchanged)
    assert list(unchanged.values()) == sorted(set(unchanged.values()))
