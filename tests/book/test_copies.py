import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.book.copies import blank_copy, find_copy, only_copy
from kwlsp.markdown.document import parse
from tests.markdown.strategies import texts

README = "# Tool\n\n```sh\nmake\n```\n\nSee [the guide](guide.md). 😀\n\n```\nmore\n```\n\nThe end.\n"


def page(copy, fence="```", after="High-Level Overview"):
    top = "# Documentation: `x`\n\n## Original Source\n\n"
    return f"{top}{fence}md\n{copy}\n{fence}\n\n## {after}\n\n[real](real.md)\n\n```\nexample\n```\n"


def read(string, subject):
    copy = find_copy(string, subject)
    return copy.content.of(string), copy.broken_at and string.count("\n", copy.content.start, copy.broken_at.start)


def test_the_parts_of_a_copy():
    string = page("x = 1", "````")
    copy = find_copy(string, "x = 1")
    assert [span.of(string) for span in (copy.opening, copy.content, copy.closing)] == ["````", "x = 1\n", "````"]
    assert (copy.info, copy.broken_at) == ("md", None)


@pytest.mark.parametrize("after", ["High-Level Overview", "Analysis"])
def test_a_copy_ends_where_its_match_ends(after):
    for length in range(1, len(README) + 1):
        cut = README[:length]
        broken_at = 2 if cut.endswith("Tool\n\n```") else 4 if "make\n```" in cut else None
        assert read(page(cut, after=after), README) == (f"{cut}\n", broken_at)


def test_a_note_may_follow_the_cut():
    copy = f"{README[:40]}\n\n... (truncated)"
    assert read(page(copy, after="Analysis"), README) == (f"{copy}\n", 4)


@pytest.mark.parametrize(
    "subject", [None, "", "other", README.replace("make", "make all"), README.replace("```", "````"), README[:19]]
)
def test_without_a_match_it_ends_before_the_next_section(subject):
    assert read(page(README), subject) == (f"{README}\n", 4)


@pytest.mark.parametrize("known", [True, False])
def test_a_copy_of_a_docs_page(known):
    inner = page("x = 1")
    assert read(page(inner), inner if known else None) == (f"{inner}\n", 6)


def test_else_commonmark_decides():
    assert read(page(README, after="Analysis"), None) == ("# Tool\n\n```sh\nmake\n", None)
    assert find_copy("# x\n\n## Source Code\n\n```\nopen", None).closing is None


def test_a_long_enough_fence_is_not_broken():
    assert read(page(README, "````"), README) == read(page(README, "````"), None) == (f"{README}\n", None)


def test_an_example_is_no_copy():
    example = "# x\n\n## Usage\n\n```\nrun()\n```\n\n"
    assert find_copy(example, "def run(): ...") is None
    assert read(f"{example}## 源代码\n\n```\nx = 1\n```\n", "x = 1\n") == ("x = 1\n", None)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts)
def test_a_page_reads_as_meant_whatever_it_embeds(subject):
    string = page(subject)
    for known in (subject, None):
        copy = find_copy(string, known)
        assert copy.content.of(string) == f"{subject}\n"
        meant = blank_copy(string, copy)
        assert [len(line) for line in meant.split("\n")] == [len(line) for line in string.split("\n")]
        assert [link.target for link in parse(meant).links] == ["real.md"]


LINES = [
    "```",
    "````",
    "  ``` ",
    "    ```",
    "```py",
    "~~~",
    "x = `1`",
    "",
    "## High-Level Overview",
    "## Source",
    "...",
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(*[st.lists(st.sampled_from(LINES), max_size=size).map("\n".join) for size in (2, 4, 3)])
def test_the_only_copy_is_the_same_whatever_the_subject(before, inside, after):
    string = f"# x\n{before}\n## Original Source\n\n```py\n{inside}\n```\n{after}"
    if only := only_copy(string):
        assert {find_copy(string, subject) for subject in (None, "", inside, inside[:5], f"{inside}\n```\nx")} == {only}


def test_a_second_fence_leaves_the_end_to_the_subject():
    assert only_copy(page("x = 1")) is None
    lone = page("x = `1`").partition("[real]")[0]
    assert only_copy(lone).content.of(lone) == "x = `1`\n"
