import pytest
from hypothesis import given, settings, strategies

from kwlsp.markdown.document import parse
from kwlsp.markdown.targets import possible_targets, quote_target, split_target
from tests.markdown.strategies import pages, texts


@pytest.mark.parametrize(
    ("target", "parts"),
    [
        ("caf%C3%A9%20op.md", ("café op.md", "")),
        ("a.md?plain=1#L3", ("a.md", "L3")),
        ("#%EF%B8%8F-設定", ("", "\ufe0f-設定")),
        ("/torch", ("/torch", "")),
        ("a%23b.md#c#d", ("a#b.md", "c#d")),
        ("https://example.org/a.md", None),
        ("vscode://x/y", None),
        ("//example.org/a", None),
    ],
)
def test_split_target(target, parts):
    assert split_target(target) == parts


def test_quoting_keeps_letters_readable():
    assert quote_target("../設定/café (1).md", "a b") == "../設定/café%20%281%29.md#a%20b"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts.filter(lambda path: not path.startswith("//")), strategies.text(max_size=5))
def test_a_quoted_target_reads_back(path, fragment):
    (link,) = parse(f"[a]({quote_target(path, fragment)})").links
    assert split_target(link.target) == (path, fragment)


def test_the_screen_is_sure_of_an_ordinary_page():
    page = "# T\n\n- [`a`](./a.md#b) ![i](i.png 'title') <https://example.org>\n\n`list[int]: a < b`\n"
    assert possible_targets(page) == {"./a.md#b", "i.png", "https://example.org"}


def test_a_run_of_one_link_hides_no_other():
    assert possible_targets("[a](b) [a](b) [a](bc) [a](b) [a](b#c) [a](b 't') [a](b)") == {"b", "bc", "b#c"}


@pytest.mark.parametrize(
    "page", [r"[a](b\_c)", "[a](b&amp;c)", "[a](<b>)", "[a](b(1))", "> [a]: b", r"[a\](b]: c", "<a HREF=b>"]
)
def test_the_screen_leaves_the_rest_to_the_parser(page):
    assert possible_targets(page) is None


@settings(derandomize=True, max_examples=500, deadline=None)
@given(pages)
def test_the_screen_misses_no_target(page):
    possible = possible_targets(page)
    assert possible is None or {link.target for link in parse(page).links} <= possible
