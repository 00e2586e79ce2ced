from hypothesis import given, strategies

from kwlsp.book.mark import Mark, is_intact, marked
from kwlsp.diagnostics.changes import applied, unchanged_lines, with_mark_intact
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
    assert all(new.splitlines(True)[after] == old.splitlines(True)[before] for after, before in unchanged.items())
    assert list(unchanged) == sorted(unchanged)
    assert list(unchanged.values()) == sorted(set(unchanged.values()))


def test_a_fix_leaves_a_generated_page_unedited_and_keeps_its_line_ends():
    def page(link):
        return marked(f"# A\n\n[a]({link})", Mark("a_kw.md", "..", True)).replace("\n", "\r\n")

    assert with_mark_intact(page("A.md"), page("A.md").replace("(A.md)", "(a.md)")) == page("a.md")
    edited = "Mine\r\n" + page("A.md")
    assert not is_intact(with_mark_intact(edited, edited.replace("(A.md)", "(a.md)")).replace("\r", ""))
