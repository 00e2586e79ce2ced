from kwlsp.vfs.watcher import Changes, Watcher
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE


def test_the_index_comes_to_rest_while_its_root_is_missing(make):
    with Workspace(make("--- a.py\n").path("gone")) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)


def test_a_watch_that_follows_a_failed_one_has_missed_every_folder(make):
    fixture, reports = make("--- a.py\n"), []
    root = fixture.path("late")
    watcher = Watcher(root, reports.append)
    assert watcher.cover({root}, 0) == {root}
    assert watcher.cover({root}, 0) is None
    (fixture.folder / "late").mkdir()
    reports.clear()
    assert watcher.cover({root}, 0) == {root}
    assert watcher.is_listening
    assert Changes(unheard=True) in reports
    watcher.close()
