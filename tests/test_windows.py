"""What only Windows itself can show. `make test-windows` runs these from Linux."""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from kwlsp.base import paths
from kwlsp.vfs.disk import Node, list_folder
from tests.editor import eventually
from tests.fixture import Fixture, build

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")

BOOK = """
    --- lib/op.py
    class Limit: ...
          ^^^^^
    --- book lib/op.py: Li$0mit
    --- docs/lib/index.md
    [a](Op.py_docs.md)
"""
NOTES = "docs/lib/index.md"


@pytest.fixture
def drive():
    """The top of a second drive, which is emptied after the test."""
    if "KWLSP_TEST_DRIVE" not in os.environ:
        pytest.skip("set KWLSP_TEST_DRIVE to an empty drive, such as one that `subst P: FOLDER` maps")
    top = Path(os.environ["KWLSP_TEST_DRIVE"], "/")
    assert not any(top.iterdir()), f"{top} is not empty"
    here = os.getcwd()
    yield top
    os.chdir(here)
    for path in top.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_the_top_of_a_drive_or_a_share_has_one_spelling():
    assert {paths.absolute("p:\\"), paths.parent("P:/a"), paths.from_uri("file:///p%3A/")} == {"P:"}
    assert {paths.absolute(r"\\host\share"), paths.absolute("\\\\host\\share\\")} == {"//host/share"}
    assert (paths.absolute("a", "P:"), paths.to_uri("P:")) == ("P:/a", "file:///P:/")


@pytest.mark.parametrize("here", ["elsewhere", "top", "below"])
def test_check_and_fix_at_the_top_of_a_drive(drive, kwlsp, tmp_path, here):
    build(drive, BOOK)
    current = Fixture({"elsewhere": tmp_path, "top": drive, "below": drive / "lib"}[here])
    for names in ([], [NOTES]):
        (finding,) = kwlsp(current, "check", "--root", drive, "--format", "json", *names).json
        assert (finding["path"], finding["code"]) == (NOTES, "case-mismatch")
    assert kwlsp(current, "check", "--root", drive, "--fix").status == 0
    assert (drive / NOTES).read_text() == "[a](op.py_docs.md)\n"


def test_generate_in_a_repository_at_the_top_of_a_drive(drive, kwlsp):
    build(drive, "--- .git/HEAD\n--- main.py\nx = 1\n--- lib/op.py\nclass Limit: ...\n")
    below = Fixture(drive / "lib")
    assert kwlsp(below, "generate", "--format", "json").json["files"] == 2
    assert (drive / "docs/main.py_kw.md").is_file()
    assert kwlsp(below, "generate", "--check").status == 0
    assert kwlsp(below, "check", "--format", "json").json == []
    assert kwlsp(below, "symbols", "Limit", "--format", "json").json[0]["path"] == "lib/op.py"


async def test_the_server_at_the_top_of_a_drive(drive, start):
    fixture = build(drive, BOOK)
    editor = await start(fixture, folders=[drive.as_uri()])
    assert await editor.definition() == fixture.marks
    await editor.indexed()
    fixture.write("new_kw.md", "# Keywords\n\n- **Fresh**\n")
    await eventually(lambda: editor.names("Fresh"), ["Fresh"])


def test_generate_refuses_another_drive(drive, make, kwlsp):
    ran = kwlsp(make("--- a.py\n"), "generate", "--out", drive / "book")
    assert (ran.status, "on another drive" in ran.err, list(drive.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("tag", "node"), [(0xA0000003, Node.SYMLINK), (0x9000701A, Node.FOLDER)], ids=["junction", "OneDrive"]
)
def test_only_a_reparse_point_that_leads_elsewhere_is_a_link(tag, node):
    entry = Mock(**{"is_file.return_value": False, "is_symlink.return_value": False, "is_dir.return_value": True})
    entry.stat.return_value.st_reparse_tag = tag
    with patch("os.scandir", return_value=nullcontext([entry])):
        assert list_folder("C:/w") == {entry.name: node}


def test_a_pipe_gets_utf8(make):
    fixture = make("--- a.md\n[b](café日本.md)\n")
    command = [sys.executable, "-m", "kwlsp", "check", "a.md", "--format", "github"]
    assert "café日本".encode() in subprocess.run(command, cwd=fixture.folder, capture_output=True).stdout


def test_fix_waits_for_a_program_that_has_the_page_open(make, kwlsp):
    fixture = make(BOOK)
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        if sum(pauses) > 0.3:
            held.close()

    with open(fixture.folder / NOTES) as held, patch("kwlsp.vfs.writing.sleep", pause):
        assert kwlsp(fixture, "check", "--fix").status == 0
    assert sum(pauses) > 0.3
    assert (fixture.folder / NOTES).read_text() == "[a](op.py_docs.md)\n"


def test_fix_keeps_what_that_program_writes(make, kwlsp):
    fixture = make(BOOK)

    def save(_):
        held.write("more")
        held.close()

    with open(fixture.folder / NOTES, "a") as held, patch("kwlsp.vfs.writing.sleep", save):
        assert "it changed since it was read" in kwlsp(fixture, "check", "--fix").err
    assert (fixture.folder / NOTES).read_text().endswith("more")


def test_fix_gives_up_on_a_page_that_stays_open(make, kwlsp):
    fixture = make(BOOK)
    with open(fixture.folder / NOTES), patch("kwlsp.vfs.writing.sleep"):
        ran = kwlsp(fixture, "check", "--fix")
    assert (ran.status, "another program has it open" in ran.err) == (1, True)
    assert not list(fixture.folder.rglob("*.kwlsp-tmp"))
