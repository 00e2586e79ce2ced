"""`version_1_book.json` has a small repository with its book, exactly as the first release (5632e8a) wrote it."""

import json
from pathlib import Path

import pytest

from kwlsp.features.moves import edits_for_moves
from kwlsp.generate.updating import EDITED, LEAKING
from tests.generate.books import afresh, append, apply_edits, contents, read, reasons

FILES = json.loads(Path(__file__).with_name("version_1_book.json").read_bytes())
PAGES = [name for name in FILES if name.startswith("docs/")]
EMPTY = "docs/shop/__init__.py_kw.md"  # It lists no name, so it goes, unless an edited page links to it.


@pytest.fixture
def old(make):
    fixture = make("")
    for name, text in FILES.items():
        fixture.write(name, text)
    return fixture


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_page_is_recognised(old, generate, kwlsp, line_end):
    for name in PAGES:
        old.write(name, FILES[name].replace("\n", line_end))
    assert kwlsp(old, "check", "--format", "json").json == []
    ran = generate(old)
    assert (ran.status, ran.json["removed"]) == (0, [EMPTY, "docs/yarn.lock_docs.md", "docs/yarn.lock_kw.md"])
    assert contents(old) == afresh(old, kwlsp)


@pytest.mark.parametrize(
    "edit", [lambda text: text + "Mine.\n", lambda text: "#" + text, lambda text: text.partition("\n")[2]]
)
def test_every_edited_page_is_kept(old, generate, edit):
    for name in PAGES:
        old.write(name, edit(FILES[name]))
    expected = dict.fromkeys({*PAGES} - {EMPTY}, EDITED) | {"docs/yarn.lock_docs.md": LEAKING}
    assert reasons(generate(old), "kept") == expected
    assert [read(old, name) for name in PAGES] == [edit(FILES[name]) for name in PAGES]


def test_the_pages_of_a_renamed_source_go_unless_they_were_edited(old, generate):
    append(old, "docs/shop/cart.py_kw.md", "Mine.\n")
    with old.workspace() as workspace:
        apply_edits(edits_for_moves(workspace, {old.path("shop/cart.py"): old.path("shop/trolley.py")}))
    (old.folder / "shop/cart.py").rename(old.folder / "shop/trolley.py")
    ran = generate(old)
    assert "docs/shop/cart.py_docs.md" in ran.json["removed"]
    assert reasons(ran, "kept") == {"docs/shop/cart.py_kw.md": EDITED}
