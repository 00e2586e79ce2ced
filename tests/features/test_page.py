"""Outline, folding, document links and highlight."""

import pytest

from kwlsp.base.text import Location
from kwlsp.features import limits
from kwlsp.features.document_links import document_links
from kwlsp.features.folding import folds
from kwlsp.features.highlight import highlights
from kwlsp.features.outline import outline
from kwlsp.pages import reader
from tests.features.asking import at_cursor, on_page

SHAPE = '''
--- shape.py
class Shape:
    """
```
# Not a heading
    """
    def __init__(self):
        self.side = 1

def area(): ...
--- book shape.py: Shape area Words
'''


def drawn(symbols, depth=0):
    lines = []
    for each in symbols:
        assert each.extent.start <= each.location.start <= each.location.end <= each.extent.end
        lines += [
            "  " * depth + f"{each.name}: {each.kind}".removesuffix(": section"),
            *drawn(each.children, depth + 1),
        ]
    return lines


def test_the_outline_of_a_keyword_file(make):
    assert drawn(on_page(make(SHAPE), outline, "docs/shape.py_kw.md")) == [
        "Keyword Index: shape.py",
        "  File Information",
        "  Keywords Extracted",
        "    Identifiers",
        "      Shape: class",
        "      area: function",
        "      Words: word",
        "  Keyword → Section Map",
    ]


def test_the_outline_of_a_docs_page_whose_fence_closes_early(make):
    assert drawn(on_page(make(SHAPE), outline, "docs/shape.py_docs.md")) == [
        "Documentation: shape.py",
        "  File Metadata",
        "  Original Source",
        "    Shape: class",
        "      __init__: constructor",
        "      side: field",
        "    area: function",
        "  High-Level Overview",
        "  Architecture & Design",
    ]


def test_an_entry_that_is_a_heading_is_there_once(make):
    fixture = make("--- a_kw.md\n# Keywords: a\n\n## A\n\n### alpha\n\nText.\n\n### axe\n\nText.\n\n#\n")
    assert drawn(on_page(fixture, outline, "a_kw.md")) == ["Keywords: a", "  A", "    alpha: word", "    axe: word"]


def test_folds(make):
    fixture = make("--- a.md\n---\na: 1\n---\n# A\n## B\n```\n# x\n```\n\n\n## C\n<!--\nx\n-->\n## D\n")
    expected = [(0, 2, False), (3, 14, False), (4, 7, False), (5, 7, False), (10, 13, False), (11, 13, True)]
    assert on_page(fixture, folds, "a.md") == expected
    assert on_page(fixture, folds, "a.md", 2) == [(3, 14, False), (4, 7, False)]


def test_an_embedded_copy_folds_whole(make):
    found = {(first, last) for first, last, _ in on_page(make(SHAPE), folds, "docs/shape.py_docs.md")}
    assert {(6, 19), (8, 19), (9, 15)} <= found


def test_document_links(make):
    fixture = make("""
--- b.md
# B
## Part
--- a.md
[a](b.md#part) [b](https://example.org) [c](command:run) [d](gone.md) [e](../../outside.md) [f](file:///x) [g]()
    ^^^^^^^^^
                   ^^^^^^^^^^^^^^^^^^^
""")
    found = on_page(fixture, document_links, "a.md")
    assert fixture.marked(each.source for each in found) == fixture.marks
    assert isinstance(found[0].opens, Location)
    assert (found[0].opens.path, found[0].opens.start.line) == (fixture.path("b.md"), 1)
    assert found[1].opens == "https://example.org"


def test_document_links_parse_each_linked_page_once(make, monkeypatch):
    monkeypatch.setattr("kwlsp.vfs.files._CACHED_CHARACTERS", 0)
    notes = [f"# Note {n}\n## a\n## b\n" for n in range(8)]
    links = "".join(f"[x](note{n}.md#{anchor})\n" for anchor in "ab" for n in range(8))
    fixture = make("".join(f"--- note{n}.md\n{text}" for n, text in enumerate(notes)) + f"--- a.md\n{links}")
    parsed, parse = [], reader.parse
    monkeypatch.setattr(reader, "parse", lambda string, *options: parsed.append(string) or parse(string, *options))
    found = on_page(fixture, document_links, "a.md")
    assert [link.opens.start.line for link in found] == [1] * 8 + [2] * 8
    assert [parsed.count(text) for text in notes] == [1] * 8


@pytest.mark.parametrize(
    "text",
    [
        "`Sha$0pe` Shapes Shape\n ^^^^^\n               ^^^^^",
        "## A$0\n   ^\n[a](#a) [b](a.md#a) [c](#b)\n    ^^\n            ^^^^^^",
        "## A\n   ^\n[a$0](#a) [c](#b)\n    ^^",
        "[a$0](b.md) [b](./b.md) [c](b.md#x)\n    ^^^^\n              ^^^^^^",
        "pro$0se prose",
    ],
)
def test_highlights(make, text):
    fixture = make(f"--- a.md\n{text}\n")
    assert fixture.marked(each.location for each in at_cursor(fixture, highlights)) == fixture.marks


def test_a_huge_page_gets_answers_for_its_beginning(make, monkeypatch):
    monkeypatch.setattr(limits, "_MOST_CHARACTERS", 45)
    fixture = make("--- a.md\n" + "# A\n[a](a.md) `x`\n" * 9 + "`x$0`")
    assert len(on_page(fixture, outline, "a.md")) == 3
    assert len(on_page(fixture, folds, "a.md")) == len(on_page(fixture, document_links, "a.md")) == 2
    assert at_cursor(fixture, highlights) == []


def test_deep_nesting_is_flattened(make):
    fixture = make(f"--- a.h\n{'namespace a { ' * 60}int x;{'}' * 60}\n--- book a.h: x\n")
    lines = drawn(on_page(fixture, outline, "docs/a.h_docs.md"))
    assert max(len(line) - len(line.lstrip()) for line in lines) == 2 * 30
