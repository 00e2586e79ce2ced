import pytest

from kwlsp.features import limits
from kwlsp.features import references as feature
from kwlsp.features.references import references
from kwlsp.pages import reader
from tests.features.asking import at_cursor, names

NODES = """
--- a/other.py
class Node: ...
--- b/said.py
# A Node is not used here.
--- graph/deep/core.py
class Node: ...
--- graph/deep/walking.py
from .core import Node
--- graph/deep/running.py
from .core import Node
--- c.py
x = 1
--- book a/other.py: Node
--- book b/said.py: Node
--- book c.py: x Node
--- book graph/deep/core.py: Node
--- book graph/deep/walking.py: No$0de
--- book graph/deep/running.py: Node
"""


def test_those_that_mean_the_same_declaration_are_first(make):
    fixture = make(NODES)
    found = at_cursor(fixture, references)
    order = [name.rpartition("/")[2].removesuffix(".py_kw.md") for name in names(fixture, found.locations)]
    assert (order[:3], sorted(order[3:])) == (["core", "walking", "running"], ["c", "other", "said"])
    assert fixture.marked(found.declarations) == [("graph/deep/core.py", 0, 6, 10)]
    assert found.note == ""


def test_an_unsaved_buffer_counts_for_what_it_says_now(make):
    fixture = make(NODES)
    with fixture.workspace() as workspace:
        workspace.files.open(fixture.path("docs/c.py_kw.md"), fixture.texts["docs/c.py_kw.md"].replace("Node", "Gone"))
        workspace.files.open(fixture.path("docs/new.py_kw.md"), fixture.texts["docs/c.py_kw.md"])
        path, offset = fixture.at_cursor()
        found = names(fixture, references(workspace, workspace.files.read(path), offset).locations)
    assert "docs/new.py_kw.md" in found
    assert "docs/c.py_kw.md" not in found


def test_a_name_in_a_code_span_of_any_page(make):
    fixture = make(NODES.replace("$0", "") + "--- README.md\nSee `core.No$0de`.\n")
    assert names(fixture, at_cursor(fixture, references).locations)[0] == "docs/graph/deep/core.py_kw.md"


@pytest.mark.parametrize("book", ["", "--- book x.py: x\n"])
@pytest.mark.parametrize("cursor", ["## Ar$0gs\nlast", "[me](#ar$0gs-1)"])
def test_links_to_a_heading(make, book, cursor):
    text = """
--- guide.md
# Guide
## Args
## Args
last [me](#args-1) [first](#args) [line](#L3)
          ^^^^^^^
--- other.md
[a](guide.md#args-1) [b](guide.md) [c][ref] `[d](guide.md#args-1)`
    ^^^^^^^^^^^^^^^
                                       ^^^

[ref]: ./guide.md#ARGS%2D1
       ^^^^^^^^^^^^^^^^^^^
"""
    fixture = make(text.replace(cursor.replace("$0", ""), cursor) + book)
    found = at_cursor(fixture, references)
    assert fixture.marked(found.locations) == fixture.marks
    assert fixture.marked(found.declarations) == [("guide.md", 2, 3, 7)]


@pytest.mark.parametrize("page", ["# Gui$0de\n## A\n[a](#a)", "# Guide\n## A\n[a](#a) pro$0se"])
def test_links_to_a_page(make, page):
    fixture = make(f"""
--- guide.md
{page}
--- sub/other.md
[a](../guide.md#a) [b](/guide.md) [c](guide.md)
    ^^^^^^^^^^^^^
                       ^^^^^^^^^
""")
    assert fixture.marked(at_cursor(fixture, references).locations) == fixture.marks


def test_a_page_whose_suffix_is_in_capitals_is_a_reference_too(make):
    fixture = make("--- guide.md\nSome $0text.\n--- NOTES.MD\n[guide](guide.md)\n--- book x.py: x\n")
    assert names(fixture, at_cursor(fixture, references).locations) == ["NOTES.MD"]


def test_a_link_inside_an_embedded_copy_is_no_reference(make):
    fixture = make("--- docs/guide.md\n# G$0\n--- a.md\n```\nx\n```\n[g](guide.md)\n--- book a.md: x\n")
    assert at_cursor(fixture, references).locations == []


def test_a_section_map_row_refers_to_its_section(make):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n")
    fixture.cursor = "docs/a.py_docs.md", fixture.texts["docs/a.py_docs.md"].index("Architecture")
    [(name, line, start, end)] = fixture.marked(at_cursor(fixture, references).locations)
    assert fixture.texts[name].split("\n")[line][start:end] == "Architecture & Design"
    assert name == "docs/a.py_kw.md"


@pytest.mark.parametrize("pages", [1, 4])
def test_links_are_capped_and_it_says_so(make, monkeypatch, pages):
    monkeypatch.setattr(feature, "_MOST_LINKS", 3)
    linking = "".join(f"--- p{n}.md\n{'[a](a.md) ' * (4 // pages)}\n" for n in range(pages))
    found = at_cursor(make(f"--- a.md\n# A$0\n{linking}"), references)
    assert len(found.locations) == 3
    assert "first 3 links" in found.note


def test_a_huge_page_is_read_only_where_it_matters(make, monkeypatch):
    monkeypatch.setattr(limits, "_MOST_CHARACTERS", 20)
    monkeypatch.setattr(reader, "_PARSED_WHOLE", 20)
    fixture = make(f"--- a.md\n# A\n## B$0\n--- big.md\n{'word ' * 9}\n[a](a.md#b) [b](a.md)\n    ^^^^^^\n")
    assert fixture.marked(at_cursor(fixture, references).locations) == fixture.marks
    fixture = make(NODES)
    assert names(fixture, at_cursor(fixture, references).locations)[0] == "docs/graph/deep/core.py_kw.md"


def test_the_command(make, kwlsp):
    fixture = make(NODES)
    ran = kwlsp(fixture, "references", "Node", "--in", "docs/a/other.py_kw.md", "--format", "json")
    assert (ran.status, ran.err, len(ran.json)) == (0, "", 6)
    assert ran.json[0] == {"path": "docs/a/other.py_kw.md", "line": 13, "column": 6}

    ran = kwlsp(fixture, "references", "core.Node", "--limit", 1)
    assert ran.out == "docs/graph/deep/core.py_kw.md:13:6\n"
    assert "6 keyword files" in ran.err

    assert len(kwlsp(fixture, "references", "Node", "--limit", 0).out.splitlines()) == 6
    ran = kwlsp(fixture, "references", "Nothing", "--format", "json")
    assert (ran.status, ran.json) == (1, [])
    assert kwlsp(fixture, "references", "Node", "--limit", -1).status == 2
    assert kwlsp(fixture, "references", "Node", "--in", "missing.py").status == 2
