"""The background thread makes the listed names searchable first, and lets an edit go before the rest."""

from unittest import mock

import pytest

from kwlsp.features.symbols import symbols
from kwlsp.index import writer
from kwlsp.index.listener import Listener
from kwlsp.index.pool import PoolClosedError, Task
from kwlsp.index.stages import DECLARATIONS, LINKS, STAGES
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE
from tests.index.test_incremental import dump

BOOK = """--- a.py
class Gauge: ...  # Alloy
--- book a.py: Gauge
--- book docs/a.py_docs.md: Gauge Alloy Aim"""


@pytest.fixture
def fixture(make):
    return make(BOOK)


def filled(fixture, heard=lambda workspace, at: None):
    workspace = Workspace(fixture.root, listener=Listener(lambda at: heard(workspace, at)))
    workspace.index.start()
    assert workspace.index._background.wait(PATIENCE)
    return workspace


def rebuilt(fixture, monkeypatch, tmp_path):
    monkeypatch.setenv("KWLSP_CACHE_DIR", str(tmp_path / "other"))
    with fixture.workspace() as fresh:
        fresh.index.need(DECLARATIONS, LINKS)
        return dump(fresh)


def found(workspace):
    return [(each.name, each.kind) for each in symbols(workspace.snapshot(), "") if each.kind != "file"]


def test_a_stage_is_reported_whole_only_when_it_can_be_searched(fixture):
    seen = {}
    with filled(fixture, lambda workspace, at: at.done < at.total or seen.update({at.stage: found(workspace)})):
        assert seen["keywords"] == [("Gauge", "word"), ("Aim", "word"), ("Alloy", "word")]
        # The origin lacks `Aim`, so that is a template word.
        assert seen["declarations"] == [("Gauge", "class"), ("Alloy", "word"), ("Aim", "word")]


def test_a_fill_that_is_cut_short_is_finished_at_the_next_start(fixture, monkeypatch, tmp_path):
    def stop(at):
        if at.stage == "declarations":
            raise PoolClosedError

    with Workspace(fixture.root, listener=Listener(stop)) as first, pytest.raises(PoolClosedError):
        first.index.need(DECLARATIONS)
    with filled(fixture) as second:
        assert dump(second) == rebuilt(fixture, monkeypatch, tmp_path)


def test_an_origin_that_cannot_be_read_is_tried_once_in_a_session(fixture, monkeypatch):
    tried = []

    def refuse(*_):
        raise RuntimeError("no")

    with monkeypatch.context() as patch:
        patch.setattr("kwlsp.index.declarations.rows", refuse)
        with filled(fixture, lambda _, at: at.done or tried.append(at.stage)) as workspace:
            assert workspace.index.skipped == {fixture.path("a.py")}
    assert tried.count("declarations") == 1
    with filled(fixture) as workspace:
        assert ("Gauge", "class") in found(workspace)


@pytest.mark.parametrize("stage", [stage.name for stage in STAGES])
@pytest.mark.parametrize("name", ["m8.py", "new.py"])
def test_a_change_during_the_first_fill_shows_before_the_fill_goes_on(make, monkeypatch, tmp_path, stage, name):
    monkeypatch.setattr("kwlsp.index.indexer.batched", lambda items, _: ([item] for item in items))
    fixture = make("".join(f"--- m{n}.py\nclass Old: ...\n--- book m{n}.py: Old\n" for n in range(9)))
    shown = []

    def heard(workspace, at):
        if (at.stage, at.done) == (stage, 1) and not shown:
            fixture.write(name, "class Dial: ...\n")
            workspace.changed(Changes(moved=[fixture.path(name)]))
        if shown or (at.stage, at.done) == (stage, 1):
            shown.append(("Dial", "class") in found(workspace))

    with filled(fixture, heard) as workspace:
        assert len(shown) > 5
        assert all(shown[1:])
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)


def test_a_fill_that_fails_still_hears_the_next_change(fixture):
    def fail(*_):
        raise RuntimeError("no")

    with filled(fixture, fail) as workspace:
        assert workspace.index._background.watcher.is_listening


def test_a_worker_merges_alike(fixture, monkeypatch, tmp_path):
    monkeypatch.setattr(writer, "_LARGE_WORKSPACE", 0)
    with mock.patch.object(writer, "merge") as here:
        workspace = filled(fixture)
    with workspace:
        assert not here.called
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)


def test_an_edit_does_not_wait_for_a_worker_that_merges(fixture, monkeypatch, tmp_path):
    monkeypatch.setattr(writer, "_LARGE_WORKSPACE", 0)
    result, shown = Task.result, []

    def edit_and_wait(task, meanwhile):
        if not shown:
            fixture.write("a.py", "class Dial: ...\n")
            workspace.changed(Changes(edited=[fixture.path("a.py")]))
            meanwhile()
            shown.extend(found(workspace))
        return result(task, meanwhile)

    monkeypatch.setattr(Task, "result", edit_and_wait)
    with Workspace(fixture.root) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
        assert ("Dial", "class") in shown
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)
