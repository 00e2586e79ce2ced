import os

import pytest

from kwlsp.vfs import disk
from kwlsp.vfs.dependencies import dependencies_of, with_changed_files, with_changed_listings
from kwlsp.vfs.files import Files

posix = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")


@pytest.fixture
def fixture(make, monkeypatch):
    monkeypatch.setattr(disk, "_TICK_NS", 0)  # else a file this young has no fingerprint that holds
    return make("--- a/read.md\nx\n--- a/asked.md\n--- b/listed.md\n--- far/other.md\n")


def recorded(fixture):
    files = Files([fixture.root])
    files.read(fixture.path("a/read.md"))
    for name in ("a/asked.md", "a/missing.md", "a/link.md", "new/deep.md"):
        files.node(fixture.path(name))
    files.names(fixture.path("b"))
    return dependencies_of(files)


def holds(fixture, before):
    return not (with_changed_files([(1, before)]) or with_changed_listings(Files([fixture.root]), {1: before}))


@pytest.mark.parametrize("name", ["a/asked.md", "a/neighbour.md", "b/listed.md", "far/new.md", "new/neighbour.md"])
def test_a_write_that_changes_no_answer(fixture, name):
    before = recorded(fixture)
    fixture.write(name, "longer")
    assert holds(fixture, before)


@pytest.mark.parametrize("name", ["a/read.md", "a/missing.md", "new/deep.md", "b/new.md"])
def test_a_write_that_changes_an_answer(fixture, name):
    before = recorded(fixture)
    fixture.write(name, "longer")
    assert not holds(fixture, before)


@pytest.mark.parametrize("name", ["a/read.md", "a/asked.md", "b/listed.md"])
def test_a_file_that_goes_or_becomes_a_folder(fixture, name):
    before = recorded(fixture)
    (fixture.folder / name).unlink()
    assert not holds(fixture, before)
    (fixture.folder / name).mkdir()
    assert not holds(fixture, before)


@posix
def test_a_symlink_whose_target_comes_in_a_folder_that_was_not_listed(fixture):
    (fixture.folder / "a/link.md").symlink_to("../far/target.md")
    before = recorded(fixture)
    assert holds(fixture, before)
    fixture.write("far/target.md", "")
    assert not holds(fixture, before)


@posix
def test_a_folder_that_leaves_the_workspace_behind_a_symlink(fixture, tmp_path_factory):
    before, outside = recorded(fixture), tmp_path_factory.mktemp("outside") / "a"
    (fixture.folder / "a").rename(outside)
    (fixture.folder / "a").symlink_to(outside)
    assert not holds(fixture, before)


@pytest.mark.parametrize("name", ["a/missing-70.md", "new/missing-70.md"])
def test_many_missing_names_are_recorded_as_their_folder(fixture, monkeypatch, name):
    monkeypatch.setattr("kwlsp.vfs.files._MANY_QUESTIONS", 10)
    files = Files([fixture.root])
    for n in range(100):
        assert files.node(fixture.path(f"a/missing-{n}.md")) is files.node(fixture.path(f"new/missing-{n}.md")) is None
    assert len(files.touched) < 20
    before = dependencies_of(files)
    assert holds(fixture, before)
    fixture.write(name, "")
    assert not holds(fixture, before)
