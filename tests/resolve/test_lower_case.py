"""Some generators write every entry in lower case."""

import pytest

from kwlsp.base.text import Span
from kwlsp.features.hints import hints
from kwlsp.features.outline import outline
from kwlsp.resolve.lookup import on_page

SOURCES = """\
--- quay.py
class Crane: ...
--- ship.py
from quay import Crane
TOP_SPEED = 9
class HullPlate: ...
def weld(hullplate, crane): ...  # Weld a Seam
"""
PAGE = "docs/ship.py_kw.md"


def landing(fixture, page, name):
    with fixture.workspace() as workspace:
        location = on_page(workspace, workspace.files.require(fixture.path(page)), name).locations[0]
        line = workspace.files.require(location.path).line(location.start.line)
        return workspace.relative(location.path), location.start.line + 1, line[location.start.column :][:4]


@pytest.mark.parametrize(
    ("entries", "place"),
    [
        ("top_speed weld", ("ship.py", 2, "TOP_")),
        ("top_speed HullPlate", ("ship.py", 2, "TOP_")),
        ("hullplate weld", ("ship.py", 3, "Hull")),
        ("hullplate HullPlate", ("ship.py", 4, "hull")),
        ("crane weld", ("quay.py", 1, "Cran")),
        ("weld crane", ("ship.py", 4, "weld")),
        ("seam weld", ("ship.py", 4, "Seam")),
    ],
)
def test_the_first_entry_leads_to_what_it_stands_for(make, entries, place):
    assert landing(make(f"{SOURCES}--- book ship.py: {entries}"), PAGE, entries.split()[0]) == place


def test_an_index_hints_and_the_outline_agree(make):
    rows = "".join(f"- **{name}**: [ship.py](ship.py_docs.md)\n" for name in ("top_speed", "hullplate"))
    fixture = make(f"{SOURCES}--- book ship.py: top_speed hullplate\n--- docs/keywords.md\n# Keywords\n\n{rows}")
    assert landing(fixture, "docs/keywords.md", "hullplate") == ("ship.py", 3, "Hull")
    with fixture.workspace() as workspace:
        page = workspace.files.require(fixture.path(PAGE))
        labels = [label for _, label in hints(workspace, page, Span(0, len(page.string)))]
        assert [label.rpartition(" ")[2] for label in labels] == ["ship.py:2", "ship.py:3"]
        [title] = outline(workspace, page)
        assert title.children[1].children[0].children[1][:2] == ("hullplate", "class")


def test_an_entry_whose_own_spelling_resolves_keeps_it(make):
    fixture = make("--- quay.py\ndef crane(): ...\n--- ship.py\nfrom quay import crane\nclass Crane: ...\n")
    fixture.write(PAGE, "# Keyword Index: `ship.py`\n\n## Keywords\n\n- **crane**\n")
    assert landing(fixture, PAGE, "crane") == ("quay.py", 1, "cran")
