import pytest

from kwlsp.book.mark import Mark, is_intact, marked, read_mark, with_new_sums, with_own_sum

# As each release wrote it. Every later one must know it for its own.
VERSION_1 = "# Title\n\n<!-- kwlsp 1 page=a%20b/%C3%A9.py_kw.md root=../.. source=no sum=f1c4727a5c94ddf2 -->\n"
VERSION_2 = """# Title

## A

- apple <!-- 5ba6a5 -->

<!-- This page is generated. To change it, change the sources and run `kwlsp generate`. -->
<!-- kwlsp 2 page=a%20b/%C3%A9.py_kw.md root=../.. source=no subject=0123456789abcdef \
left=a%2Cb.json,c.md sum=e38b8e4fbff0967b -->
"""
MARK = Mark("a b/é.py_kw.md", "../..", source=False)


def test_version_1_is_pinned():
    assert (read_mark(VERSION_1), is_intact(VERSION_1)) == (MARK, True)


def test_version_2_is_pinned():
    mark = MARK._replace(subject="0123456789abcdef", left=("a,b.json", "c.md"))
    assert (read_mark(VERSION_2), is_intact(VERSION_2)) == (mark, True)
    assert marked(f"# Title\n\n## A\n\n{with_own_sum('- apple')}", mark) == VERSION_2


@pytest.mark.parametrize("page", [VERSION_1, VERSION_2])
def test_notices_edits(page):
    assert not any(map(is_intact, ["x" + page, page + "x", page.replace("=no", "=yes")]))


@pytest.mark.parametrize(("old", "new"), [("apple", "apples"), ("## A", "## A note"), (" -->\n\n", " --> Mine.\n\n")])
def test_notices_edits_of_the_lines_outside_the_sum(old, new):
    assert not is_intact(VERSION_2.replace(old, new))


def test_a_line_with_its_own_sum_may_come_from_another_branch():
    assert is_intact(VERSION_2.replace("## A", f"## B\n\n{with_own_sum('- bean')}\n\n## A"))


@pytest.mark.parametrize("page", [VERSION_1, VERSION_2])
def test_new_sums_are_only_for_an_unedited_page(page):
    after = page.replace("Title", "Name").replace("apple", "apricot")
    assert is_intact(with_new_sums(page, after))
    assert with_new_sums("Mine.\n" + page, "Mine.\n" + after) == "Mine.\n" + after


def test_only_the_last_mark_counts():
    outer = Mark("outer", "..", True)
    assert read_mark(marked(VERSION_1, outer)) == outer
    assert read_mark(VERSION_1 + "\n<!-- kwlsp 3 of a later release -->\n") is None
