"""Rename, move and references see every form of link that `check` sees, with the index and without it."""

import unicodedata

import pytest

from kwlsp.features.references import references
from kwlsp.features.rename import rename
from kwlsp.index.stages import LINKS
from tests.features.asking import at_cursor, edited, names
from tests.features.test_moves import moved

NFD = unicodedata.normalize("NFD", "café")
FILLER = "\n\n" + "- [other](other.md)\n" * 1200  # A page of this length is parsed only in pieces, where possible.

# Each form has the page that it leads to, its text, and that text once the page is `docs/new.md`.
FORMS = {
    "srcset": ("old.md", '<img srcset="x.png 1x, old.md#heat 2x">', '<img srcset="x.png 1x, new.md#heat 2x">'),
    "admonition": ("old.md", "!!! tip\n\n    [a](old.md#heat)", "!!! tip\n\n    [a](new.md#heat)"),
    "definition in one": ("old.md", "!!! tip\n\n    [r]: old.md#heat", "!!! tip\n\n    [r]: new.md#heat"),
    "folder": ("oven/README.md", "[a](oven/#heat)", "[a](new.md#heat)"),
    "bare folder": ("oven/readme.md", "[a](./oven#heat)", "[a](./new.md#heat)"),
    "backslash": ("oven/old.md", r"[a](oven\old.md#heat)", "[a](new.md#heat)"),
    "accent": (f"{NFD}.md", "[a](café.md#heat)", "[a](new.md#heat)"),
    "beside math": ("old.md", "$f[a](old.md#x)$ [b](old.md#heat)", "$f[a](old.md#x)$ [b](new.md#heat)"),
}


@pytest.fixture(params=["plain", "indexed", "long"])
def site(request, make):
    def site(page, text, heading="## H$0eat"):
        book = "" if request.param == "plain" else "--- book x.py: x\n"
        fixture = make(f"{book}--- mkdocs.yml\n--- docs/{page}\n# Oven\n\n{heading}\n")
        fixture.tail = FILLER if request.param == "long" else ""
        fixture.write("docs/a.md", text + fixture.tail)
        with fixture.workspace() as workspace:
            workspace.index.need(LINKS)
        return fixture

    return site


@pytest.mark.parametrize("form", FORMS)
def test_each_form(site, form):
    page, text, after_move = FORMS[form]
    fixture = site(page, text)
    assert names(fixture, at_cursor(fixture, references).locations) == ["docs/a.md"]
    renamed = edited(fixture, at_cursor(fixture, rename, "Warm"))
    assert renamed["docs/a.md"] == text.replace("#heat", "#warm") + fixture.tail
    assert moved(fixture, {f"docs/{page}": "docs/new.md"}) == {"docs/a.md": after_move + fixture.tail}


def test_an_html_heading(site):
    fixture = site("old.md", "[a](old.md#heat)", heading="<h2 align=center>H$0eat</h2>")
    assert names(fixture, at_cursor(fixture, references).locations) == ["docs/a.md"]
    assert edited(fixture, at_cursor(fixture, rename, "Warm")) == {
        "docs/a.md": "[a](old.md#warm)" + fixture.tail,
        "docs/old.md": "# Oven\n\n<h2 align=center>Warm</h2>\n",
    }


def test_an_anchor_stays_on_a_folder_that_moves_with_its_readme(site):
    fixture = site("oven/README.md", "[a](oven/#heat)")
    assert moved(fixture, {"docs/oven": "docs/stove"}) == {"docs/a.md": "[a](stove/#heat)" + fixture.tail}
    assert moved(fixture, {"docs/oven/README.md": "docs/oven/index.md"}) == {}


def test_rename_from_an_anchor_on_a_folder(make):
    fixture = make("--- a.md\n[a](oven/#he$0at)\n--- oven/README.md\n## Heat")
    renamed = edited(fixture, at_cursor(fixture, rename, "Warm"))
    assert renamed == {"a.md": "[a](oven/#warm)\n", "oven/README.md": "## Warm"}
