import pytest

from kwlsp.features.rename import RenameError, prepare_rename, rename
from kwlsp.index.stages import LINKS
from tests.features.asking import at_cursor, edited


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("## O$0ld\n[a](#old) [b](#gone) [c](#L1)", "New One", "## New One\n[a](#new-one) [b](#gone) [c](#L1)"),
        ("## Old\n[a](#o$0ld)", "New", "## New\n[a](#new)"),
        ("O$0ld\n===\n[a](#old)", "New", "New\n===\n[a](#new)"),
        ("## O$0ld ##\n[a](#OLD)", "`f(x)`", "## `f(x)` ##\n[a](#fx)"),
        ("## `o$0ld`\n[a](#old)", "Old!", "## Old!\n[a](#old)"),
        (
            "## A$0rgs\n## Args\n## Args\n[a](#args) [b](#args-1) [c](#args-2)",
            "Input",
            "## Input\n## Args\n## Args\n[a](#input) [b](#args) [c](#args-1)",
        ),
        ("## X$0\n## Args\n[a](#x) [b](#args)", "Args", "## Args\n## Args\n[a](#args) [b](#args-1)"),
        ("## O$0ld {#id}\n[a](#id) [b](#old)", "New", "## New {#id}\n[a](#id) [b](#id)"),
        ("## Old {#i$0d}\n[a](#id) [b](#old)", "key", "## Old {#key}\n[a](#key) [b](#old)"),
        ('## <a id="k"></a>O$0ld\n[a](#k)', '<a id="k"></a>New', '## <a id="k"></a>New\n[a](#k)'),
        ('## <a id="k"></a>O$0ld\n[a](#k)', "New", "## New\n[a](#new)"),
        ('## O$0ld\n[a][r] [r]\n\n[r]: <#old> "t"', "New", '## New\n[a][r] [r]\n\n[r]: <#new> "t"'),
        ("## Caf$0é\n[a](#caf%C3%A9) [b](#café)", "Thé", "## Thé\n[a](#th%C3%A9) [b](#thé)"),
        ('## O$0ld\n<a href="a.md?x#old">a</a> `[b](#old)`', "N", '## N\n<a href="a.md?x#n">a</a> `[b](#old)`'),
        ("## O$0ld\n[a](a&#46;md#old)", "N", "## N\n[a](a&#46;md#n)"),
        ("## O$0ld [me](#old-me)", "New", "## New"),
    ],
)
def test_on_one_page(make, before, name, after):
    fixture = make(f"--- a.md\n{before}")
    assert edited(fixture, at_cursor(fixture, rename, name)) == {"a.md": after}


@pytest.mark.parametrize("book", ["", "--- book x.py: x\n"])
def test_across_pages(make, book):
    fixture = make(f"""
--- my guide.md
## Old
--- sub/b.md
😀 [a](../my%20guide.md#o$0ld) [b](</my guide.md#old>) [c](other.md#old) [d](#old)
--- sub/other.md
## Old
{book}""")
    assert at_cursor(fixture, prepare_rename).file.path == fixture.path("my guide.md")
    assert edited(fixture, at_cursor(fixture, rename, "New")) == {
        "my guide.md": "## New\n",
        "sub/b.md": "😀 [a](../my%20guide.md#new) [b](</my guide.md#new>) [c](other.md#old) [d](#old)\n",
    }


def test_a_section_map_row_follows_and_a_copy_does_not(make):
    fixture = make("--- a.md\n```\nx\n```\n[in](#architecture--design)\n--- book a.md: x\n")
    docs, keywords = fixture.texts["docs/a.md_docs.md"], fixture.texts["docs/a.md_kw.md"]
    fixture.cursor = "docs/a.md_docs.md", docs.index("Architecture")
    assert edited(fixture, at_cursor(fixture, rename, "The *Plan*")) == {
        "docs/a.md_docs.md": docs.replace("Architecture & Design", "The *Plan*"),
        "docs/a.md_kw.md": keywords.replace("Architecture & Design", "The Plan"),
    }


def test_links_that_the_index_has_not_seen(make):
    fixture = make("--- a.md\n## O$0ld\n--- changed.md\nnothing\n--- open.md\nnothing\n--- book x.py: x\n")
    with fixture.workspace() as workspace:
        workspace.index.need(LINKS)
        fixture.write("changed.md", "[a](a.md#old)")
        fixture.write("sub/NEW.MD", "[a](../a.md#old)")
        fixture.texts["open.md"] = "[open](a.md#old)"
        workspace.files.open(fixture.path("open.md"), fixture.texts["open.md"])
        workspace.new_revision()
        path, offset = fixture.at_cursor()
        assert edited(fixture, rename(workspace, workspace.files.read(path), offset, "New")) == {
            "a.md": "## New\n",
            "changed.md": "[a](a.md#new)",
            "sub/NEW.MD": "[a](../a.md#new)",
            "open.md": "[open](a.md#new)",
        }


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("--- a.py\nx = 1\n--- book a.py: x$0\n", "y", "x belongs to the source"),
        ("--- a_kw.md\n# Keywords: a\n\n## A\n\n#$0## alpha\n\nText.\n\n### axe\n\nText.\n", "y", "alpha belongs to"),
        ("--- a.md\npro$0se\n", "y", "Only a heading"),
        ("--- a.md\n[a](https://exa$0mple.org#x)\n", "y", "Only a heading"),
        ("--- a.md\n# A$0\n", " ", "needs a name"),
        ("--- a.md\n# A$0\n", "b\n# c", "on one line"),
        ("--- a.md\nA$0\n===\n", "- item", "which lines"),
        ("--- a.md\n# A$0\n[a](#a)\n", "???", "no link could reach"),
        ('--- a.md\n# A$0\n<a id="k"></a> [a](#k)\n', "K", "would take #k"),
    ],
)
def test_refusals(make, text, name, reason):
    with pytest.raises(RenameError, match=reason):
        at_cursor(make(text), rename, name)
