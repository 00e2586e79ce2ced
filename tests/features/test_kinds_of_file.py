"""Every kind of file works from end to end: `generate`, then definition, hover and symbols on what it wrote."""

import json

import pytest

from kwlsp.features.definition import definition
from kwlsp.features.hover import hover

NOTEBOOK = {"cells": [{"cell_type": "code", "source": ["def mooring():\n", '    "Holds a boat."']}]}
FILES = {
    "a.ipynb": json.dumps(NOTEBOOK, indent=1),
    "a.md": "# mooring\n\nHolds a boat.\n",
    "a.rst": "mooring\n=======\n\nHolds a boat.\n",
    "a.sql": "-- Holds a boat.\ncreate table mooring (a int);\n",
    "a.yml": "port:\n  # Holds a boat.\n  mooring: 1\n",
    "a.toml": "# Holds a boat.\n[mooring]\n",
    "a.json": '{\n  // Holds a boat.\n  "mooring": 1\n}\n',
    "a.tf": 'variable "mooring" {\n  description = "Holds a boat."\n}\n',
    "Makefile": "# Holds a boat.\nmooring:\n\ttrue\n",
    "CMakeLists.txt": 'option(mooring "Holds a boat.")\n',
    "a.pyx": 'cdef int mooring():\n    "Holds a boat."\n',
    "a.vue": "<script>\n/** Holds a boat. */\nfunction mooring() {}\n</script>\n",
    "a.svelte": "<script>\n/** Holds a boat. */\nexport let mooring\n</script>\n",
    "a.cs": "/// <summary>Holds a boat.</summary>\nclass mooring {}\n",
    "a.php": "<?php\nclass Port {\n  /** Holds a boat. */\n  function mooring() {}\n}\n",
    "a.rb": "# Holds a boat.\ndef mooring\nend\n",
    "a.kt": "/** Holds a boat. */\nfun mooring() {}\n",
    "a.swift": "/// Holds a boat.\nfunc mooring() {}\n",
    "a.lua": "--- Holds a boat.\nfunction mooring() end\n",
}


@pytest.fixture
def generated(make, kwlsp):
    fixture = make("")
    for name, text in FILES.items():
        fixture.write(name, text)
    kwlsp(fixture, "generate")
    return fixture


def test_each_entry_leads_to_its_declaration_and_shows_its_doc(generated):
    with generated.workspace() as workspace:
        for name, text in FILES.items():
            page = workspace.files.read(generated.path(f"docs/{name}_kw.md"))
            [entry] = [entry for entry in workspace.keywords(page).entries if entry.name == "mooring"]
            place = definition(workspace, page.path, entry.span.start).locations[0]
            assert (place.path, place.start.line) == (generated.path(name), text[: text.index("mooring")].count("\n"))
            shown = hover(workspace, page.path, entry.span.start).text
            assert "Holds a boat." in shown, name
            assert "Port::mooring" in shown or name != "a.php"


def test_a_search_finds_each_kind(make, kwlsp):
    """The names differ, because a search gives one result for a name that several files declare in one namespace."""
    fixture = make("")
    for number, (name, text) in enumerate(FILES.items()):
        fixture.write(name, text.replace("mooring", f"moor{number:03}"))
    kwlsp(fixture, "generate")
    for number, name in enumerate(FILES):
        assert f"{name}:" in kwlsp(fixture, "symbols", f"moor{number:03}").out.partition("\n")[0]


def test_the_same_heading_in_two_files_is_two_results_and_a_page_gives_none(make, kwlsp):
    fixture = make("--- a.md\n# Declarations\n--- b.md\n# Declarations\n--- c.py\nx = 1\n")
    kwlsp(fixture, "generate")
    found = kwlsp(fixture, "symbols", "Declarations").out
    assert [place in found for place in ("a.md:1", "b.md:1", "docs/")] == [True, True, False]


def test_keys_stay_out_of_the_indexes(generated):
    index = (generated.folder / "docs" / "keywords.md").read_text(encoding="utf-8")
    assert [name for name in FILES if f"{name}_" not in index] == ["a.yml", "a.toml", "a.json"]


def test_a_page_of_a_book_declares_nothing(generated):
    with generated.workspace() as workspace:
        assert workspace.source_of(generated.path("docs/index.md")).source is None
        assert workspace.source_of(generated.path("docs/a.md_docs.md")).path == generated.path("a.md")


def test_a_word_of_a_notebooks_output_is_said_to_be_there(make):
    fixture = make("""
        --- a.ipynb
        {"cells": [{"cell_type": "code", "source": "", "outputs": [{"text": "printed"}]}]}
        --- book a.ipynb: prin$0ted
    """)
    with fixture.workspace() as workspace:
        assert "a notebook's outputs" in hover(workspace, *fixture.at_cursor()).text


def test_a_heading_with_markup_is_found_before_it_is_indexed(make):
    fixture = make("--- a.md\n# **Tides**: a table\n")
    with fixture.workspace() as workspace:
        assert [each.kind for each in workspace.outlines.named(fixture.path("a.md"), "Tides: a table")] == ["heading"]
