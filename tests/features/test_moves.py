import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwlsp.base import paths
from kwlsp.features.linking_pages import possible_pages
from kwlsp.features.moves import edits_for_moves
from kwlsp.features.relink import with_path
from kwlsp.index.stages import LINKS
from kwlsp.markdown.document import parse
from kwlsp.pages.links import link_path
from kwlsp.vfs.files import File
from tests.editor import PATIENCE
from tests.features.asking import edited


def moved(fixture, new_paths):
    with fixture.workspace() as workspace:
        workspace.index.need(LINKS)
        return edited(
            fixture, edits_for_moves(workspace, {fixture.path(a): fixture.path(b) for a, b in new_paths.items()})
        )


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("[a](old.md#x) [b](./old.md?raw)", "sub/n.md", "[a](sub/n.md#x) [b](./sub/n.md?raw)"),
        ('[a](<old.md> "t") [b](old.md)', "a (b).md", '[a](<a %28b%29.md> "t") [b](a%20%28b%29.md)'),
        ("[a](/docs/old.md) ![b](./old.md)", "../n.md", "[a](/n.md) ![b](../n.md)"),
        ("[a][r] [r]\n\n[r]: old.md#x", "n.md", "[a][r] [r]\n\n[r]: n.md#x"),
        ("<a href='old.md'>a</a> `[b](old.md)`", "it's.md", "<a href='it%27s.md'>a</a> `[b](old.md)`"),
        ("[a](%6Fld.md) [b](https://h/old.md)", "é/old.md", "[a](é/%6Fld.md) [b](https://h/old.md)"),
        ("[a](old.md\\#x) [b](Old.md)", "n.md", "[a](n.md\\#x) [b](Old.md)"),
    ],
)
def test_links_to_a_page_keep_their_style(make, before, new, after):
    fixture = make(f"--- docs/old.md\n# X\n--- docs/a.md\n{before}")
    assert moved(fixture, {"docs/old.md": f"docs/{new}"}) == {"docs/a.md": after}


def test_links_out_of_a_page(make):
    links = "[a]({}) [self]({}#t) [top](#t) [root](/b.md) [folder]({}) [missing]({}) [mended](there.md)"
    fixture = make(f"--- b.md\n--- sub/there.md\n--- a.md\n{links.format('./b.md', 'a.md', 'sub/', 'gone.py')}")
    assert moved(fixture, {"a.md": "sub/c.md"}) == {"a.md": links.format("../b.md", "c.md", "./", "../gone.py")}


@pytest.mark.parametrize("book", ["", "--- book x.py: x\n"])
def test_a_folder_and_a_page_at_once(make, book):
    fixture = make(f"""
--- part/one.md
[two](deep/two.md) [a](../a.md)
--- part/deep/two.md
[one](../one.md)
--- part-2/one.md
--- a.md
[one](part/one.md)
--- b.md
[folder](part) [two](part/deep/two.md) [not](part-2/one.md)
{book}""")
    assert moved(fixture, {"part": "x/y", "a.md": "x/a2.md"}) == {
        "part/one.md": "[two](deep/two.md) [a](../a2.md)\n",
        "a.md": "[one](y/one.md)\n",
        "b.md": "[folder](x/y) [two](x/y/deep/two.md) [not](part-2/one.md)\n",
    }


def test_two_pages_swap(make):
    fixture = make("--- a.md\n[b](b.md)\n--- b.md\n[a](a.md)\n")
    assert moved(fixture, {"a.md": "b.md", "b.md": "a.md"}) == {"a.md": "[b](a.md)\n", "b.md": "[a](b.md)\n"}


def test_an_embedded_copy_is_left_alone(make):
    fixture = make("--- docs/b.md\n--- a.md\n```\nx\n```\n[b](b.md)\n--- book a.md: x\n")
    assert moved(fixture, {"docs/b.md": "docs/c.md"}) == {}
    assert list(moved(fixture, {"docs/a.md_docs.md": "docs/sub/a.md_docs.md"})) == ["docs/a.md_kw.md"]


def test_a_source_file(make):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n")
    page = fixture.texts["docs/a.py_kw.md"]
    assert moved(fixture, {"a.py": "lib/b.py"}) == {"docs/a.py_kw.md": page.replace("(../a.py)", "(../lib/b.py)")}


def test_the_user_is_told_of_a_page_that_cannot_be_read(make, caplog):
    fixture = make("--- a.md\n")
    fixture.write("b.md", b"[a](a.md)\0\0\1\2")
    assert moved(fixture, {"a.md": "c.md"}) == {}
    assert "Links were not checked in b.md" in caplog.text


@given(
    st.lists(st.text("a é#?%&;:()<>[]'\"`*_\t", min_size=1, max_size=4), min_size=1, max_size=3),
    st.sampled_from(["[a]({})", "[a](<{}>)", "[r]: {}", '<img src="{}">', "[a]({} 't')"]),
    st.sampled_from(["x.md", "./x.md", "/x.md", "../x%C3%A9.md#f"]),
)
def test_any_new_path_reads_back(parts, form, old):
    page, path = File("/w/d/p.md", form.format(old), 0), paths.join("/w/d", "/".join(parts))
    place, text = with_path(page, parse(page.string).links[0], path, "/w/d", "/w")
    [link] = parse(page.string[: place.start.column] + text + page.string[place.end.column :]).links
    assert link_path("/w", page.path, link.target) == path


def test_a_move_skips_only_the_pages_whose_links_stay_in_the_folder(make, monkeypatch):
    monkeypatch.setattr("kwlsp.vfs.disk._TICK_NS", 0)  # A file that was just written would count as changed.
    staying = {"beside": "b.md", "above": "../top.md", "web": "https://h/a"}
    leaving = {
        "out": "../../x.py",
        "back": "../../docs/top.md",
        "detour": "y/../../../x.py",
        "root": "/docs/top.md",
        "encoded": "%2E%2E/%2E%2E/x.py",
        "entity": "&#46;./&#46;./x.py",
    }
    pages = "".join(f"--- docs/sub/{name}.md\n[a]({target})\n" for name, target in (staying | leaving).items())
    fixture = make(f"--- x.py\n--- book x.py: x\n--- docs/top.md\n[a](sub/beside.md)\n{pages}")
    docs, sub = fixture.path("docs"), fixture.path("docs/sub")
    with fixture.workspace() as workspace:
        workspace.index.need(LINKS)
        skipped = set(possible_pages(workspace, [docs])) - set(possible_pages(workspace, [docs], [docs]))
        assert {paths.name(page) for page in skipped if "/sub/" in page} == {f"{name}.md" for name in staying}
        workspace.files.open(fixture.path("docs/sub/web.md"), "[a](../../x.py)")
        fixture.write("docs/sub/above.md", "[a](../../x.py)")
        for new_paths in {docs: fixture.path("a/b")}, {docs: fixture.path("a/b"), sub: fixture.path("c")}:
            changed = {paths.name(edit.location.path) for edit in edits_for_moves(workspace, new_paths)}
            assert {"back.md", "root.md", "web.md", "above.md"} <= changed


def test_a_move_finds_the_links_that_the_last_one_wrote_before_any_watcher_reports_them(make):
    fixture = make("--- x.py\n--- book x.py: x\n--- a.md\n--- notes.md\n[a](a.md)\n")
    for number in range(5_001):
        (fixture.folder / f"{number}.bin").touch()
    with fixture.workspace() as workspace:  # Its listener drops what the watcher reports.
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
        for old, new in ("a.md", "b.md"), ("b.md", "c.md"):
            [edit] = edits_for_moves(workspace.snapshot(), {fixture.path(old): fixture.path(new)})
            assert (edit.location.path, edit.text) == (fixture.path("notes.md"), new)
            fixture.write("notes.md", f"[a]({new})\n")
            (fixture.folder / old).rename(fixture.folder / new)
