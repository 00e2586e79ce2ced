"""An entry's dead anchor leads to the line of its declaration, and follows it."""

import pytest

from tests.diagnostics.book import PAGE
from tests.diagnostics.test_quick_fixes import offered

SOURCES = {
    "lib/rate.py": "\nclass Rate: ...\n",
    "lib/op.py": "from rate import Rate\nclass Limit:\n    def start_backtest(self, days): ...\nlimit = Rate()\n",
}


def linked(book, name, target):
    """A book whose keyword file has the one entry `name`, and that entry's link."""
    page = book(**SOURCES)
    head, _, rest = page.read().partition("- **`Limit`**")
    page.write(PAGE, f"{head}- **`{name}`**: [here]({target})\n\n## Keyword{rest.partition('## Keyword')[2]}")
    return page


@pytest.fixture
def target_after(kwlsp):
    def fix(page, unsafe=False):
        kwlsp(page.fixture, "check", "--select", "broken-anchor", "--unsafe-fixes" if unsafe else "--fix")
        return page.read().partition("[here](")[2].partition(")")[0]

    return fix


@pytest.mark.parametrize(
    ("name", "target", "safe", "unsafe"),
    [
        ("Limit", "op.py_docs.md#limit", "../../lib/op.py#L2", None),
        ("limit", "./op.py_docs.md#limit", "../../lib/op.py#L4", None),
        ("start_backtest", "op.py_docs.md#method-start-backtest", "../../lib/op.py#L3", None),
        ("Limit.start_backtest", "op.py_docs.md#start_backtest", "../../lib/op.py#L3", None),
        ("Rate", "op.py_docs.md#rate", None, "../../lib/rate.py#L2"),
        ("days", "op.py_docs.md#days", None, "op.py_docs.md"),
        ("Limit", "op.py_docs.md#overview", None, "op.py_docs.md"),
        ("Limit", "../../lib/op.py#L3", "../../lib/op.py#L2", None),
        ("Limit", "../../lib/op.py#L90", "../../lib/op.py#L2", None),
        ("Rate", "../../lib/rate.py#L3", "../../lib/rate.py#L2", None),
        ("Rate", "../../lib/op.py#L2", None, "../../lib/rate.py#L2"),
        ("days", "../../lib/op.py#L2", None, "../../lib/op.py"),
    ],
)
def test_where_a_fix_leads(book, target_after, name, target, safe, unsafe):
    page = linked(book, name, target)
    assert target_after(page) == (safe or target)
    assert target_after(page, unsafe=True) == (unsafe or safe)
    assert "broken-anchor" not in dict(page.found())


@pytest.mark.parametrize(
    ("name", "lines"), [("Rate", "L4"), ("start_backtest()", "L1-L3"), ("op", "L1"), ("rate limit", "L2")]
)
def test_a_line_that_fits_is_left_alone(book, name, lines):
    assert "broken-anchor" not in dict(linked(book, name, f"../../lib/op.py#{lines}").found())


@pytest.mark.parametrize(("name", "source", "line"), [("Limit", "lib/op.py", 4), ("Rate", "lib/rate.py", 4)])
def test_a_cached_check_notices_a_moved_line_and_renews_it(book, kwlsp, name, source, line):
    page = linked(book, name, f"op.py_docs.md#{name.lower()}")
    assert kwlsp(page.fixture, "check", "--unsafe-fixes").status == 0
    page.write(source, "# A licence\n\n" + page.read(source))
    ran = kwlsp(page.fixture, "check")
    assert (ran.status, f"has no '{name}' at '#L2'" in ran.out) == (1, True)
    assert kwlsp(page.fixture, "check", "--fix").status == 0
    assert f"(../../{source}#L{line})" in page.read()


def test_an_added_entry_links_to_its_own_line(book):
    page = linked(book, "Rate", "../../lib/rate.py#L2")
    assert "- **`Limit`**: [here](../../lib/op.py#L2)\n" in page.fixed(unsafe=True)


def test_a_dry_run_and_the_editor_offer_the_declaration_in_another_file(book, kwlsp):
    page = linked(book, "Rate", "op.py_docs.md#rate")
    assert "+- **`Rate`**: [here](../../lib/rate.py#L2)" in kwlsp(page.fixture, "check", "--diff", "--unsafe-fixes").out
    assert offered(page, "#rate")[0][0] == "Link to the declaration, '../../lib/rate.py#L2'"


@pytest.mark.parametrize(("name", "file", "text"), [("Limit", "mkdocs.yml", ""), ("Rate", ".gitignore", "rate.py")])
def test_no_link_leads_to_a_file_that_its_reader_cannot_see(book, target_after, name, file, text):
    page = linked(book, name, f"op.py_docs.md#{name.lower()}").write(file, text)
    assert target_after(page, unsafe=True) == "op.py_docs.md"
