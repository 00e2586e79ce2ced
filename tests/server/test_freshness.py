"""The client sends no file events in any of these."""

import os
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types

from kwlsp.base import paths
from tests.editor import eventually
from tests.fixture import build
from tests.forked import forked_python
from tests.generate.books import needs_git

BOOK = "--- lab/g.py\nclass Gauge: ...\n--- book lab/g.py: Gau$0ge"
PAGE = "docs/lab/g.py_kw.md"
OUT_OF_WATCHES = """
import watchfiles
def refuse(*_, **__): raise OSError("OS file watch limit reached")
watchfiles.watch = refuse
from kwlsp.cli.main import main
main(["serve"])
"""
# Each new watch waits for a file called as the first argument says, and takes it away.
LATE_WATCH = """
import os, sys, time
import watchfiles
def late(*given, watch=watchfiles.watch, **options):
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    os.remove(sys.argv[1])
    return watch(*given, **options)
watchfiles.watch = late
from kwlsp.cli.main import main
main(["serve"])
"""


@pytest.fixture(params=[None, OUT_OF_WATCHES], ids=["watching", "polling"])
def command(request):
    return request.param and [*forked_python(), "-c", request.param]


@pytest.fixture
def gate(tmp_path_factory):
    return tmp_path_factory.mktemp("gate") / "open"


def codes(editor, name):
    return [each.code for each in editor.diagnostics.get(editor.fixture.uri(name), [])]


async def test_files_created_changed_renamed_and_deleted(start, command):
    editor = await start(BOOK, command=command)
    fixture, folder = editor.fixture, editor.fixture.folder
    editor.open(PAGE)
    await editor.indexed()
    build(folder, "--- new/deep/d.py\nclass Dial: ...\n--- book new/deep/d.py: Dial")
    await eventually(lambda: editor.names("Dial"), ["Dial"])
    fixture.write("new/deep/d.py", "class Dial: ...\nclass Dials: ...\n")
    await eventually(lambda: editor.names("Dial"), ["Dial", "Dials"])
    (folder / "docs/new").rename(folder / "docs/.git")
    fixture.write(".gitignore", "new/\n")  # Without a page, a source counts until git ignores it.
    await eventually(lambda: editor.names("Dial"), [])
    (folder / "docs/lab/g.py_docs.md").unlink()
    await eventually(lambda: {*codes(editor, PAGE)}, {"broken-link"})


@pytest.mark.parametrize(
    ("name", "text"), [("docs/lab/new.md", "# New\n"), ("kwlsp.toml", 'severity = { broken-link = "off" }')]
)
async def test_a_file_that_comes_before_the_first_watch(start, gate, name, text):
    editor = await start(BOOK, command=[*forked_python(), "-c", LATE_WATCH, str(gate)])
    editor.open(PAGE, editor.fixture.texts[PAGE] + "\n[a](new.md)\n")
    await eventually(lambda: codes(editor, PAGE), ["broken-link"])
    editor.fixture.write(name, text)
    gate.touch()
    await eventually(lambda: codes(editor, PAGE), [])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere one watch covers every folder")
async def test_a_file_that_comes_before_the_watch_on_its_new_folder(start, gate):
    gate.touch()
    editor = await start(BOOK, command=[*forked_python(), "-c", LATE_WATCH, str(gate)])
    await editor.indexed()
    editor.open(PAGE, editor.fixture.texts[PAGE] + "\n[a](new/a.md) [b](new)\n")
    await eventually(lambda: codes(editor, PAGE), ["broken-link"] * 2)
    (editor.fixture.folder / "docs/lab/new").mkdir()
    await eventually(lambda: codes(editor, PAGE), ["broken-link"])
    editor.fixture.write("docs/lab/new/a.md", "# New\n")
    gate.touch()
    await eventually(lambda: codes(editor, PAGE), [])


async def test_an_edit_that_keeps_size_and_mtime(start):
    editor = await start(BOOK)
    await editor.indexed()
    source = editor.fixture.folder / "lab/g.py"
    before = source.stat()
    source.write_bytes(b"\nclass Gauze: ...")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    if os.name == "nt":
        pytest.skip("Windows has no change time")
    await eventually(lambda: editor.names("Gauz"), ["Gauze"])


@pytest.mark.parametrize("part", ["docs", ""], ids=["the book", "the root"])
async def test_everything_deleted_and_written_again(start, part):
    editor = await start(BOOK)
    await editor.indexed()
    for name in ("First", "Second"):
        shutil.rmtree(editor.fixture.folder / part)
        if name == "First":
            await eventually(lambda: editor.names(""), [])
        build(editor.fixture.folder, BOOK + f" {name}")
        await eventually(lambda: editor.names(""), ["Gauge", name])
    build(editor.fixture.folder, BOOK + " Third")  # the new folders are watched too
    await eventually(lambda: editor.names(""), ["Gauge", "Third"])


@needs_git
async def test_a_git_checkout(start, make):
    fixture = make(BOOK)

    def git(*words):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        subprocess.run(["git", *identity, *words], cwd=fixture.folder, check=True, capture_output=True)

    for words in (
        ["init", "-b", "one"],
        ["add", "."],
        ["commit", "-m", "1"],
        ["checkout", "-b", "two"],
        ["rm", "-r", "."],
    ):
        git(*words)
    build(fixture.folder, "--- other/d.py\nclass Dial: ...\n--- book other/d.py: Dial")
    git("add", ".")
    git("commit", "-m", "2")
    editor = await start(fixture)
    for branch, name in (("two", "Dial"), ("one", "Gauge"), ("two", "Dial")):
        git("checkout", branch)
        await eventually(lambda: editor.names(""), [name])


async def test_a_source_outside_a_root_that_is_the_book(start, make):
    fixture = make(BOOK + "\n--- .git/HEAD\n")
    editor = await start(fixture, folders=[fixture.uri("docs")])
    await eventually(lambda: editor.names("Gau"), ["Gauge"])
    fixture.write("lab/g.py", "class Gauge: ...\nclass Gaunt: ...\n")
    await eventually(lambda: editor.names("Gau"), ["Gauge", "Gaunt"])


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
async def test_a_source_that_is_reached_through_a_symlink(start, make):
    fixture = make("--- real/g.py\nclass Gauge: ...\n--- book lab/g.py: x")
    (fixture.folder / "lab").symlink_to("real")
    editor = await start(fixture)
    await eventually(lambda: editor.names("Gau"), ["Gauge"])
    fixture.write("real/g.py", "class Gaunt: ...\n")
    await eventually(lambda: editor.names("Gau"), ["Gaunt"])


async def test_the_next_start_reads_only_what_changed_meanwhile(start, make):
    fixture = make(BOOK)
    first = await start(fixture)
    await first.indexed()
    first.client.workspace_execute_command(types.ExecuteCommandParams("kwlsp.rebuildIndex"))
    await first.indexed(times=2)
    await first.stop()
    fixture.write("lab/g.py", "class Gauge: ...\nclass Gaunt: ...\n")
    second = await start(fixture)
    await second.indexed()
    assert await second.names("Gau") == ["Gauge", "Gaunt"]
    assert [value["message"] for value in second.progress if value["kind"] == "report"] == [
        "declarations 0/1",
        "declarations 1/1",
    ]


async def test_folders_added_and_removed(start, tmp_path):
    editor = await start(BOOK)
    other = build(tmp_path / "other", "--- d.py\nclass Dial: ...\n--- book d.py: Dial")
    ours, theirs = (types.WorkspaceFolder(paths.to_uri(each.root), "x") for each in (editor.fixture, other))
    for added, removed, names in (([theirs], [], ["Dial", "Gauge"]), ([], [ours], ["Dial"])):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        await eventually(lambda: editor.names(""), names)


async def test_unsaved_buffers_win_until_they_are_closed(start, profile):
    editor = await start(BOOK, profile=profile)
    await editor.indexed()
    editor.open("lab/g.py")
    editor.type("lab/g.py", "class", "class Gaunt: ...\nclass")
    assert await editor.definition() == [("lab/g.py", 1, 6, 11)]
    assert await editor.names("Gau") == ["Gauge", "Gaunt"]
    editor.close("lab/g.py")
    assert await editor.definition() == [("lab/g.py", 0, 6, 11)]
    assert await editor.names("Gau") == ["Gauge"]


async def test_settings_apply_without_a_restart(start):
    editor = await start(
        BOOK + " Gaudy\n--- book old/o.py: Gaul\n--- kwlsp.toml\nmax-symbols = 3", options={"maxSymbols": 2}
    )
    await eventually(lambda: editor.names("Gau"), ["Gauge", "Gaul"])
    editor.configure({"maxSymbols": 1})
    await eventually(lambda: editor.names("Gau"), ["Gauge"])
    editor.configure({"maxSymbol": 9})
    assert "did you mean 'maxSymbols'?" in await editor.message()
    editor.fixture.write("kwlsp.toml", 'exclude = ["old/"]')
    await eventually(lambda: editor.names("Gau"), ["Gauge", "Gaudy"])


async def test_without_a_book_only_the_setting_starts_the_index(start, make, kwlsp, cache):
    fixture = make("--- lab/g.py\nclass Gauge: ...")
    editor = await start(fixture)
    assert (await editor.names("Gauge"), list(cache.glob("*.sqlite"))) == ([], [])
    assert kwlsp(fixture, "show", "Gauge").status == 0
    assert await editor.names("Gauge") == []
    editor.configure({"sourceNavigation": True})
    await eventually(lambda: editor.names("Gauge"), ["Gauge"])
    editor.configure({})
    await eventually(lambda: editor.names("Gauge"), [])
    fixture.write(PAGE, "# Keywords\n\n- **Gauge**\n")
    await eventually(lambda: editor.names("Gauge"), ["Gauge"])
