import pytest

from kwlsp.features.moves import edits_for_moves
from kwlsp.features.rename import rename
from kwlsp.index.stages import LINKS
from tests.features.asking import edited

PAGE = """\
import Tabs from '@theme/Tabs'

See [one](LINK).

<Note kind={{ tone: "calm" }} onClick={() => go()}>
[two](LINK)
</Note>

<Tabs>
  <TabItem
    value="a">
    [three](LINK) and [four][label]

    ```md
    [code](T.md#tides)

    [more code](T.md#tides)
    ```

    <Card
      href="LINK" />
  </TabItem>
</Tabs>

[label]: LINK
"""


@pytest.mark.parametrize("book", ["", "--- a.py\n--- book a.py: a\n"], ids=["no book", "book"])
@pytest.mark.parametrize("text", [PAGE, "<Note>\n    [a](LINK)\n</Note>\n", '<p>\n    [a](LINK "t")\n\n[b]: x\n'])
def test_links_follow_a_move_and_a_renamed_heading(make, book, text):
    fixture = make(f"--- T.md\n# Tides\n{book}--- x.mdx\n{text.replace('LINK', 'T.md#tides')}")
    with fixture.workspace() as workspace:
        workspace.index.need(LINKS)
        moved = edits_for_moves(workspace, {fixture.path("T.md"): fixture.path("sea/U.md")})
        renamed = rename(workspace, workspace.files.read(fixture.path("T.md")), 3, "Ebb")
    assert edited(fixture, moved)["x.mdx"].strip() == text.replace("LINK", "sea/U.md#tides").strip()
    assert edited(fixture, renamed)["x.mdx"].strip() == text.replace("LINK", "T.md#ebb").strip()


def test_a_moved_page_keeps_its_links_and_its_headings_can_be_renamed(make):
    fixture = make("--- a.md\n[x](x.mdx#tides)\n--- x.mdx\n# Tides\n[a](a.md)\n")
    with fixture.workspace() as workspace:
        moved = edits_for_moves(workspace, {fixture.path("x.mdx"): fixture.path("sea/x.mdx")})
        renamed = rename(workspace, workspace.files.read(fixture.path("x.mdx")), 3, "Ebb")
    assert edited(fixture, moved) == {"a.md": "[x](sea/x.mdx#tides)\n", "x.mdx": "# Tides\n[a](../a.md)\n"}
    assert edited(fixture, renamed)["a.md"] == "[x](x.mdx#ebb)\n"
