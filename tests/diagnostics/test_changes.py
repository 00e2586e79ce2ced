from kwlsp.book.mark import Mark, is_intact, marked
from kwlsp.diagnostics.changes import applied, with_mark_intact
from kwlsp.diagnostics.model import Change


def test_changes_count_in_the_text_before_them():
    assert applied("a\nb\nc\nd\ne", [Change(2, 4), Change(6, 7, "x\ny")]) == "a\nc\nx\ny\ne"


def test_a_fix_leaves_a_generated_page_unedited_and_keeps_its_line_ends():
    def page(link):
        return marked(f"# A\n\n[a]({link})", Mark("a_kw.md", "..", True)).replace("\n", "\r\n")

    assert with_mark_intact(page("A.md"), page("A.md").replace("(A.md)", "(a.md)")) == page("a.md")
    edited = "Mine\r\n" + page("A.md")
    assert not is_intact(with_mark_intact(edited, edited.replace("(A.md)", "(a.md)")).replace("\r", ""))
