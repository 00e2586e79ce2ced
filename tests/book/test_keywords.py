import json
import re

import mdformat
import pytest
from hypothesis import given, settings, strategies

from kwlsp.book.header import read_header
from kwlsp.book.keywords import read_keywords
from tests.book.damage import damaged
from tests.book.layouts import LAYOUTS, NAMES, TITLE, standard_page
from tests.reference import reference

SAVED = {
    "star bullets": lambda page: re.sub(r"(?m)^( *)- ", r"\1* ", page),
    "numbered bullets": lambda page: re.sub(r"(?m)^- ", "1. ", page),
    "trailing spaces": lambda page: page.replace("\n", "  \n"),
    "no-break spaces": lambda page: re.sub(r"(?<=[a-z#:-]) ", "\xa0", page),
    "no last line end": str.rstrip,
    "front matter": lambda page: f"---\ntitle: Words\ntags:\n  - one\n- two\n---\n{page}",
    "a title above": lambda page: f"# 项目 notes 😀\n\nExported for review\n\n{page}",
    "a comment above": lambda page: f"<!--\n- draft\n-->\n{page}",
    "mdformat": mdformat.text,
    "dunders as bold": lambda page: re.sub(r"(?<![`\w])__(\w+?)__(?![`\"])", r"**\1**", page),
}
every_layout = pytest.mark.parametrize("layout", LAYOUTS)


def entries(page):
    keywords = read_keywords(page)
    return [(e.name, e.kind, None if e.group is None else keywords.groups[e.group].title) for e in keywords.entries]


def dialects():
    folder = reference("dialects")
    for dialect in json.loads((folder / "expected.json").read_text("utf-8")):
        yield (folder / dialect["file"]).read_text("utf-8"), [keyword["name"] for keyword in dialect["keywords"]]


@every_layout
def test_names(layout):
    assert {key: read_keywords(LAYOUTS[layout](names)).names for key, names in NAMES.items()} == NAMES


@every_layout
def test_a_saved_page_reads_the_same(layout):
    names = sorted(NAMES["ordinary"] + NAMES["underscores"])
    page = LAYOUTS[layout](names)
    assert {way: read_keywords(save(page)).names for way, save in SAVED.items()} == dict.fromkeys(SAVED, names)


@every_layout
def test_deleting_an_extent_removes_that_entry_alone(layout):
    names = NAMES["ordinary"]
    page = LAYOUTS[layout](names)
    keywords = read_keywords(page)
    for entry in keywords.entries:
        assert entry.span.of(page) == entry.name
        assert keywords.find(entry.name) == entry.span
        left = page[: entry.extent.start] + page[entry.extent.end :]
        assert read_keywords(left).names == [name for name in names if name != entry.name]
    assert keywords.find("absent") is None


@pytest.mark.parametrize("way", ["as it is", *SAVED])
def test_real_dialects(way):
    for page, names in dialects():
        assert read_keywords(SAVED.get(way, str)(page)).names == names


@pytest.mark.parametrize("name", ["File", "Type", "A", "Keywords", "__all__"])
@pytest.mark.parametrize(
    "layout",
    ["standard", "bold bullets", "bold bullets under letters", "plain bullets", "headings", "headings with ids"],
)
def test_the_only_entry_may_look_like_a_label(layout, name):
    assert read_keywords(LAYOUTS[layout]([name])).names == [name]


@pytest.mark.parametrize("layout", ["bold bullets", "plain bullets", "link text", "headings", "table", "code spans"])
def test_a_name_of_several_words(layout):
    names = ["Pool", "connection pool", "get", "idle", "put", "type event"]
    assert read_keywords(LAYOUTS[layout](names)).names == names


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "### Class/Structs\n\n- **`A`**: x\n### Classs\n- `B`",
            [("A", "class/struct", "Class/Structs"), ("B", "class", "Classs")],
        ),
        (
            "### P\n\n- **`put`** (Function)\n- **Pool**: class: Pool",
            [("put", "function", "P"), ("Pool", "class", "P")],
        ),
        (
            "### get()\n\n- **Type:** Methods\n\n### b\n\nConstant in x.py",
            [("get", "method", None), ("b", "constant", None)],
        ),
        ("| Type | Name |\n|-|-|\n| `macro` | MAX |", [("MAX", "macro", None)]),
        ("**Enums**: `A`, `B`", [("A", "enum", None), ("B", "enum", None)]),
        ("- Class: `A`\n- Class: `B`", [("A", "class", None), ("B", "class", None)]),
        ("- **a**: Appears in x.py\n- **a\\_b&amp;**: y", [("a", None, None), ("a_b&", None, None)]),
        ("- __put__: x\n- __get__: y", [("put", None, None), ("get", None, None)]),
    ],
)
def test_kinds_and_groups(body, expected):
    assert entries(f"{TITLE}## Keywords\n\n{body}\n") == expected


def test_an_extent_holds_the_fields_but_not_the_footer():
    page = f"{TITLE}### a\n\n- **Type**: x\n\n---\n\n### b\n\n- **Type**: y\n\n---\n*Footer*\n"
    extents = [entry.extent.of(page) for entry in read_keywords(page).entries]
    assert extents == ["### a\n\n- **Type**: x\n\n---\n\n", "### b\n\n- **Type**: y\n\n"]


@pytest.mark.parametrize("arrow", ["→", "â†’", "->"])
def test_section_rows(arrow):
    page = standard_page({"Functions": ["f"]}, arrow=arrow)
    assert [(row.name, row.span.of(page), row.extent.of(page)) for row in read_keywords(page).section_rows] == [
        ("Original Source", "Original Source", "- **Original Source**: The code\n"),
        ("Testing & Usage", "Testing & Usage", "- **Testing & Usage**: How to run it\n"),
    ]


@pytest.mark.parametrize(
    ("page", "known"),
    [
        ("", True),
        (standard_page({}), True),
        (f"{TITLE}## Keywords\n\nNone\n", True),
        (f"{TITLE}## Keywords\n\n### Classes\n\n- None\n\n### Functions\n\n*No functions found.*\n", True),
        (f"{TITLE}## Keywords\n\n### Functions\n\nThis file defines none.\n\n### How to search\n\nUse grep.\n", True),
        (f"{TITLE}## Keywords\n\n- **Classes**: 0\n- **Functions**: none\n- **Imports**:\n", True),
        (f"{TITLE}**File**: `pool.py`\n**Owner**: network\n", True),
        (f"{TITLE}## Keywords\n\nThe key terms, and more:\n\n*No keywords (binary or non-code file)*\n", True),
        (f"{TITLE}- **Author**: Someone\n\n## Keywords\n\n- **Total Keywords**: 0\n", True),
        ("# logo.png\n\n## File Information\n\n- **Type**: Binary file\n- **Keywords**: N/A\n", True),
        (f"{TITLE}## Keyword Files\n\n- [a.py Keywords](./a.py_kw.md)\n", True),
        ("This is not a keyword file at all, only a sentence.\n", False),
        ("# Meeting\n\nWe met, talked, and left.\n\n- Buy more coffee for the office.\n", False),
        (f"{TITLE}**Total Keywords**: 2\n\n<p>a and b</p>\n", False),
    ],
)
def test_pages_without_entries(page, known):
    keywords = read_keywords(page)
    assert (keywords.names, keywords.known) == ([], known)


def test_huge_and_deep_pages():
    """This guards against quadratic patterns and deep recursion, which would hang or raise."""
    names = [f"name{number}" for number in range(5_000)]
    assert read_keywords(LAYOUTS["code spans"](names)).names == names
    for page in (
        "[" * 50_000,
        "- " + "*" * 50_000,
        "`a " * 20_000,
        "".join(" " * n + "- a\n" for n in range(0, 900, 2)),
    ):
        assert len(read_keywords(page).entries) <= 1


@settings(derandomize=True, max_examples=400, deadline=None)
@given(damaged(strategies.sampled_from([layout(NAMES["two"]) for layout in LAYOUTS.values()])))
def test_every_span_covers_what_it_names(page):
    keywords = read_keywords(page)
    assert [entry.name for entry in keywords.entries] == keywords.names
    for part in (*keywords.entries, *keywords.groups, *keywords.section_rows):
        assert 0 <= part.extent.start <= part.span.start <= part.span.end <= part.extent.end <= len(page)
    for entry in keywords.entries:
        assert entry.name == entry.span.of(page) or set(entry.span.of(page)) & set("\\&*")
        assert entry.name
    for claim in read_header(page).claims:
        assert 0 <= claim.span.start < claim.span.end <= len(page)
