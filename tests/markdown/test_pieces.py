from hypothesis import given, settings, strategies

from kwlsp.markdown.document import parse
from kwlsp.markdown.pieces import links_naming, links_with_targets
from kwlsp.markdown.targets import possible_targets, split_target

PIECES = [
    *"[]()`*|\\ \n",
    *("[a](b.md)", "[a](b.md)", "[c](%62.md#x)", "[d](b\\.md)", "[e](e.md)", "](b.md)", "x <a href='b.md'>", "<b"),
    *("\n\n", "\n| ", "\n| ", " | ", "\n\n|h|h|\n|-|-|\n|", "\n|-|-|", "\n- ", "\n- [", "\n- `", "\n- *", "\n\n# "),
    *("\n> ", "\n    ", "\n  ", "\n1. ", "\n===", "\n---", "\n```", "\n[r]: b.md\n", "[r]", "\n<!--", "-->", "\n<pre>"),
    *(" $", "$", "\n$$", "x <img srcset='b.md 2x'>"),
]


def naming(links):
    return [link for link in links if "b.md" in (split_target(link.target) or [""])[0]]


@settings(max_examples=1500)
@given(strategies.lists(strategies.sampled_from(PIECES), max_size=25).map("".join))
def test_pieces_have_the_links_of_the_whole_page(page):
    found, whole = links_naming(page, "b.md"), parse(page).links
    if found is not None:
        assert naming(found) == naming(whole)
        assert set(found) <= set(whole)


@settings(max_examples=500)
@given(strategies.lists(strategies.sampled_from(PIECES), max_size=15).map("".join))
def test_pieces_have_the_links_with_a_possible_target(page):
    found = links_with_targets(page, ["b.md"]) if "b.md" in (possible_targets(page) or ()) else None
    if found is not None:
        whole = parse(page).links
        assert [link for link in found if link.target == "b.md"] == [link for link in whole if link.target == "b.md"]


def test_only_the_row_or_item_that_names_the_file_is_parsed():
    table = "# T\n\n| a | b |\n| - | - |\n" + "".join(f"| `{n}` | [x](p{n}.md) |\n" for n in range(100))
    items = "# T\n\n" + "".join(f"- [x](p{n}.md)\n" for n in range(100))
    for page in (table, items):
        (link,) = links_naming(page, "p50.md")
        assert (link.target, link.destination.of(page)) == ("p50.md", "p50.md")


def test_a_fence_needs_the_whole_page():
    assert links_naming("```\n\n- [x](b.md)\n```\n", "b.md") is None
