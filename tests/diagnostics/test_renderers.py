"""Links are judged as GitHub and MkDocs render them, and with either spelling of an accent."""

import json
import unicodedata

import pytest

from tests.diagnostics.book import DOCS, PAGE

NFD = unicodedata.normalize("NFD", "café")


@pytest.fixture
def targets(make, kwlsp):
    """The targets of the findings in `docs/a.md`."""
    return lambda text: [row["target"] for row in kwlsp(make(text), "check", "docs/a.md", "--format", "json").json]


def test_an_html_heading_has_an_anchor(book):
    page = "<h2 align='center'>Set <b>up</b></h2>\n\n## Set up\n\n[a](#set-up) [b](#set-up-1) [c](#set-up-2)"
    assert book(page).found() == [("broken-anchor", "#set-up-2")]


@pytest.mark.parametrize("page", ["README.md", "readme.md", "index.md"])
def test_an_anchor_on_a_folder_is_looked_for_in_its_page(targets, page):
    links = "[a](oven/#heat) [b](oven#heat) [c](oven/#cool) [d](oven/#readme) [e](oven/)"
    assert targets(f"--- docs/a.md\n{links}\n--- docs/oven/{page}\n## Heat\n") == ["oven/#cool"]


def test_a_readme_hides_the_index_and_a_bare_folder_is_not_judged(targets):
    files = "--- docs/oven/README.md\n--- docs/oven/index.md\n## Heat\n--- docs/bare/x.py\n"
    assert targets(f"--- docs/a.md\n[a](oven/#heat) [b](bare/#x)\n{files}") == ["oven/#heat"]


def test_each_file_of_a_srcset_is_checked(targets):
    page = '<img src="a.png" srcset="a.png 1x, b.png 2x">\n<source srcset="c.png">'
    assert targets(f"--- docs/a.md\n{page}\n--- docs/a.png\n") == ["b.png", "c.png"]


def test_brackets_in_math_are_no_links(targets):
    page = "Add $g[i][j]$ to\n\n$$\nh[0][k](x)\n$$\n\nas in [one][kept] and [two][lost].\n\n[kept]: a.md"
    assert targets(f"--- docs/a.md\n{page}") == ["lost"]


@pytest.mark.parametrize(("settings", "expected"), [("mkdocs.yml", ["b.md"]), ("mkdocs.yaml", ["b.md"]), ("x.yml", [])])
def test_an_admonition_is_checked_in_a_mkdocs_site(targets, settings, expected):
    page = "!!! tip\n\n    See [b](b.md).\n\nCode:\n\n    [c](c.md)\n"
    assert targets(f"--- {settings}\n--- docs/a.md\n{page}") == expected


def test_cached_findings_follow_the_settings_of_mkdocs_and_a_readme(book, kwlsp):
    sound = book("!!! tip\n\n    [b](b.md)\n\n[c](../../lib/#heat)")
    assert kwlsp(sound.fixture, "check").status == 0
    sound.write("mkdocs.yml", "").write("lib/README.md", "")
    assert [row["target"] for row in kwlsp(sound.fixture, "check", "--format", "json").json] == [
        "b.md",
        "../../lib/#heat",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"[a](../../lib\op.py#L1)", "[a](../../lib/op.py#L1)"),
        (r"[a](..\..\lib\op.py)", "[a](../../lib/op.py)"),
        (r"[a](..\..\lib\_hidden.py)", "[a](../../lib/_hidden.py)"),
        (r"[a](.\Op.py_docs.md)", "[a](./op.py_docs.md)"),
        ("[a](../../lib%5Cop.py)", "[a](../../lib/op.py)"),
        (r'<img src="..\..\lib\op.py">', '<img src="../../lib/op.py">'),
        ("[a][r]\n\n[r]: ..\\lib\\op.py_docs.md", "[a][r]\n\n[r]: op.py_docs.md"),
    ],
)
def test_a_backslash_is_a_broken_link_with_a_safe_fix(book, before, after):
    broken = book(before).write("lib/_hidden.py", "")
    (finding,) = broken.findings()
    assert (finding.code, "backslash" in finding.message) == ("broken-link", True)
    assert broken.notes() == after
    assert broken.found() == []


def test_an_escape_is_no_backslash(book):
    assert book(r"[a](op.py\_docs.md)").found() == []


def test_a_baseline_still_holds_a_backslash_under_its_former_code(book, kwlsp):
    broken = book(r"[a](..\lib\Op.py_docs.md) [b](..\lib\op.py_docs.md#gone)")
    former = {"case-mismatch": r"..\lib\Op.py_docs.md", "broken-anchor": r"..\lib\op.py_docs.md#gone"}
    rows = [{"path": PAGE, "code": code, "target": target, "count": 1} for code, target in former.items()]
    broken.write("known.json", json.dumps({"kwlsp-baseline": 1, "findings": rows}))
    assert [kwlsp(broken.fixture, "check", *words).status for words in ([], ["--baseline", "known.json"])] == [1, 0]


@pytest.mark.parametrize(("on_disk", "linked"), [(NFD, "café"), ("café", NFD)])
def test_either_spelling_of_an_accent_names_the_file(book, on_disk, linked):
    page = book(f"[a]({linked}/{linked}.md#top-hat) [b]({linked}/{linked}.md#gone) [c]({linked}/#menu)")
    page.write(f"docs/lib/{on_disk}/{on_disk}.md", "# Top hat").write(f"docs/lib/{on_disk}/README.md", "# Menu")
    assert page.found() == [("broken-anchor", f"{linked}/{linked}.md#gone")]


def test_a_fix_finds_a_decomposed_name_and_keeps_the_link_composed(book):
    page = book("[a](Café.md) [b](notes/café.md)").write(f"docs/lib/{NFD}.md", "").write(f"notes/{NFD}.md", "")
    assert page.notes() == "[a](café.md) [b](../../notes/café.md)"


def test_updating_a_baseline_for_a_decomposed_name_replaces_its_rows(book, kwlsp):
    page = book().write(f"docs/{NFD}.md", "[a](gone.md)")
    for _ in range(2):
        kwlsp(page.fixture, "check", "docs/café.md", DOCS, "--baseline", "known.json", "--update-baseline")
    assert [row["count"] for row in json.loads(page.read("known.json"))["findings"]] == [1]
