import os
import queue
import shutil
import sys

import pytest
import watchfiles

from kwlsp.base import paths
from kwlsp.base.settings import ExcludeList, Settings
from kwlsp.features.symbols import symbols
from kwlsp.index.listener import Listener
from kwlsp.vfs import watcher as watching
from kwlsp.vfs.watcher import Changes, Watcher
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE


class Served:
    """A workspace that hears only from its own watcher, as a server's does when the editor reports nothing."""

    def __init__(self, root, exclude=()):
        self.reports = queue.SimpleQueue()
        self.workspace = Workspace(root, Settings(exclude=exclude), Listener(changed=self.reports.put))

    def __enter__(self):
        self.workspace.index.start()
        assert self.workspace.index._background.wait(PATIENCE)
        assert self.workspace.index._background.watcher.is_listening
        return self

    def __exit__(self, *_):
        self.workspace.index.close()

    def first_declared(self, name):
        """Take in the watcher's reports until the name is declared, and return where."""
        while True:
            self.workspace.changed(self.reports.get(timeout=PATIENCE))
            assert self.workspace.index._background.wait(PATIENCE)
            for symbol in symbols(self.workspace.snapshot(), name):
                if (symbol.name, symbol.kind) == (name, "class"):
                    return self.workspace.relative(symbol.location.path)


def book(make, folder):
    return make(f"--- {folder}/g.py\nclass Gauge: ...\n--- book {folder}/g.py: Gauge")


@pytest.mark.parametrize("folder", ["wide\u3000gap", "no\u00a0break", "zero\u200bwidth"])
def test_a_source_in_a_folder_with_an_odd_name(make, folder):
    fixture = book(make, "plain")
    for name, text in list(fixture.texts.items()):
        fixture.write(name.replace("plain", folder), text.replace("plain", folder))
    with Served(fixture.root) as served:
        fixture.write(f"{folder}/g.py", "class Dial: ...\n")
        assert served.first_declared("Dial") == f"{folder}/g.py"


@pytest.mark.parametrize("folder", ["vendor/deep", "node_modules/deep"])
@pytest.mark.parametrize("is_missing", [False, True], ids=["edited", "created"])
def test_an_origin_in_a_folder_that_is_not_walked(make, folder, is_missing):
    fixture = book(make, "plain")
    page = fixture.texts["docs/plain/g.py_kw.md"].replace("plain/g.py", f"{folder}/g.py")
    fixture.write(f"docs/{folder.replace('node_', '')}/g.py_kw.md", page.replace("../../", "../../../"))
    fixture.write(f"{folder}/g.py", "class Gauge: ...\n")
    if is_missing:
        shutil.rmtree(fixture.folder / folder.partition("/")[0])
    with Served(fixture.root, exclude=(ExcludeList(("/vendor/",)),)) as served:
        for name in ("Dial", "Needle"):
            fixture.write(f"{folder}/g.py", f"class {name}: ...\n")
            assert served.first_declared(name) == f"{folder}/g.py"


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_a_root_under_a_symlink_where_events_have_real_paths(make, monkeypatch, tmp_path_factory):
    def watch_like_macos(*folders, watch=watchfiles.watch, **options):
        for events in watch(*folders, **options):
            yield {(change, os.path.realpath(path)) for change, path in events}

    monkeypatch.setattr(watchfiles, "watch", watch_like_macos)
    monkeypatch.setattr(watching, "_IS_RECURSIVE", True)
    fixture, link = book(make, "lab"), tmp_path_factory.mktemp("links") / "root"
    link.symlink_to(fixture.folder)
    with Served(paths.absolute(link)) as served:
        fixture.write("lab/g.py", "class Dial: ...\n")
        assert served.first_declared("Dial") == "lab/g.py"


def test_the_index_comes_to_rest_while_its_root_is_missing(make):
    with Workspace(make("--- a.py\n").path("gone")) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)


def test_a_watch_that_follows_a_failed_one_has_missed_every_folder(make):
    fixture, reports = make("--- a.py\n"), []
    root = fixture.path("late")
    watcher = Watcher(root, reports.append)
    assert watcher.watch({root}, 0) == {root}
    assert watcher.watch({root}, 0) is None
    (fixture.folder / "late").mkdir()
    reports.clear()
    assert watcher.watch({root}, 0) == {root}
    assert watcher.is_listening
    assert Changes(new_watch=True) in reports
    watcher.close()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS delivers its events after a delay")
def test_a_flush_reports_each_change_before_it_returns(make):
    fixture, reports = make("--- a.py\n"), []
    watcher = Watcher(fixture.root, reports.append)
    watcher.flush()
    assert reports == [Changes(anything=True)]  # Nothing is watched yet.
    watcher.watch({fixture.root}, 0)
    fixture.write("b.py", "")
    watcher.flush()
    watcher.close()
    assert any(fixture.path("b.py") in changes.moved for changes in reports)
