import pytest

from kwlsp.book.header import read_any_header, read_header
from tests.book.layouts import standard_page


def claims(page):
    return [(claim.source, claim.path) for claim in read_header(page).claims]


def test_the_standard_header():
    page = standard_page({}, "a/x.py")
    header = read_header(page)
    assert claims(page) == [("title", "a/x.py"), ("file", "a/x.py"), ("link", "../../a/x.py"), ("folder", "a")]
    assert [claim.span.of(page) for claim in header.claims] == [claim.path for claim in header.claims]
    assert header.docs_link == "./x.py_docs.md"


@pytest.mark.parametrize(
    ("title", "path"),
    [
        ("# Keywords: a/x.py", "a/x.py"),
        ("# Keyword Map for `a/my file.py`", "a/my file.py"),
        ("# x.py - Keywords Index", "x.py"),
        ("# index.js Keywords", "index.js"),
        ("# Keywords: docs/index.md", "docs/index.md"),
        ("# 🔑 File Documentation: Makefile", "Makefile"),
        ("# Keywords: a/x.py (12 total)", "a/x.py"),
        ("# Keywords: a\\b\\x.py", "a/b/x.py"),
        ("# Keywords: `a\\_b\\__init__.py`", "a/_b/__init__.py"),
        ("# Keywords: a\\_b\\c\\__init__.py", "a/_b/c/__init__.py"),
        ("# Keywords: a/\\_\\_init\\_\\_.py", "a/__init__.py"),
        ("# Keywords: \\_\\_init\\_\\_.py", "__init__.py"),
        ("# Keywords: a/**init**.py", "a/__init__.py"),
        ("# Keywords: app/[id]/(shop)/page.tsx", "app/[id]/(shop)/page.tsx"),
        ("# 关键词：源/文件.py", "源/文件.py"),
        ("# x.py", "x.py"),
        ("Keywords: x.py\n====", "x.py"),
        ("---\ntitle: 'Keywords: no.py'\n---\n# Team notes\n\n# Keywords: x.py", "x.py"),
        ("# Keyword Index", None),
        ("# Keywords for the network layer", None),
        ("# Keywords (A-Z)", None),
    ],
)
def test_titles(title, path):
    assert claims(f"{title}\n") == ([("title", path)] if path else [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("**File:** `a/x.py`", [("file", "a/x.py")]),
        ("1. **Source File**: a/x.py  ", [("file", "a/x.py")]),
        ("| Field | Value |\n|-|-|\n| **Path** | `./a/x.py` |", [("file", "a/x.py")]),
        ("## File Path\n\n`a/x.py`", [("file", "a/x.py")]),
        ("## File: `a/x.py`", [("file", "a/x.py")]),
        ("- **Original File**:\n  [a/x.py](../a/x.py)", [("file", "a/x.py"), ("link", "../a/x.py")]),
        ("- **Source**: [View Source](<../my%20a/x.py#L1>)", [("link", "../my a/x.py")]),
        ("- **File**: [a/x.py](./x.py_docs.md)", [("file", "a/x.py")]),
        ("- **Source**: [a\\x.py](..\\..\\a\\x.py)", [("file", "a/x.py"), ("link", "../../a/x.py")]),
        ("- **Source**: https://example.org/x.py", []),
        ("- **File**: Identifier found in `x.py`", []),
        ("## Keywords\n\n- **File**: `other.py`", []),
        ("### main\n\n- **File**: `other.py`", []),
        ("## Source\n\n```\nFile: other.py\n```", []),
    ],
)
def test_fields(body, expected):
    assert claims(f"# Keywords\n\n{body}\n") == expected


@pytest.mark.parametrize(
    "field", ["", "- **Size**: 1,200 bytes (1.17 KB)\n", "- **Folder**: `x`\n", "- **Type**: [a](a_docs.md)\n"]
)
@pytest.mark.parametrize(
    "purpose", ["", "## File Purpose\n\nIt is **code**.\n\n", "## File Purpose\n\nFile: b.py.\n\n"]
)
def test_the_shortcut_for_a_docs_page_equals_the_general_reader(field, purpose):
    top = f"# Documentation: `a/b.py`\n\n## File Metadata\n\n- **Path**: `a/b.py`\n{field}\n{purpose}"
    page = f"{top}## Original Source\n\n```\n[x](x_docs.md)\n```\n"
    assert read_header(page) == read_any_header(page)
