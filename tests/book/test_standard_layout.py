from pathlib import Path

from hypothesis import given, settings, strategies

from kwlsp.book.header import read_any_header, read_header
from kwlsp.book.keywords import Keywords, read_keywords
from kwlsp.book.standard_layout import read_standard_layout
from tests.book.damage import damaged
from tests.book.layouts import NAMES, standard_page

groups = strategies.dictionaries(
    strategies.sampled_from(["Classs", "Includes", "Class/Structs", "Notes", "Topic", "A"]),
    strategies.lists(strategies.sampled_from([name for names in NAMES.values() for name in names]), max_size=4),
    max_size=3,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(damaged(groups.map(standard_page)))
def test_the_standard_reader_equals_the_general_reader(page):
    fast, general = read_keywords(page), Keywords(page)
    for part in ("names", "entries", "groups", "section_rows", "known"):
        assert getattr(fast, part) == getattr(general, part)
    assert [fast.find(name) for name in fast.names] == [general.find(name) for name in fast.names]
    assert read_header(page)[:2] == read_any_header(page)[:2]


def test_the_example_in_the_docs_is_in_the_standard_layout():
    docs = (Path(__file__).parents[2] / "contributing/reading-pages.md").read_text("utf-8")
    example = docs.partition("```markdown\n")[2].partition("\n```")[0]
    assert read_standard_layout(example).groups == [("Functions", ["acquire"])]
