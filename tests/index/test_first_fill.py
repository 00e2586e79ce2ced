"""A large workspace's names are stored before their origins are read."""

from types import SimpleNamespace
from unittest import mock

import pytest

from kwlsp.features.symbols import symbols
from kwlsp.index import indexer, store, symbol_builder, writer
from kwlsp.index.listener import Listener
from kwlsp.index.pool import PoolClosedError
from kwlsp.index.stages import DECLARATIONS, KEYWORDS, LINKS
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE
from tests.index.test_incremental import dump
from tests.page_templates import docs_page, keyword_page

BOOK = """--- a.py
class Gauge: ...  # Alloy
--- book a.py: Gauge
--- book docs/a.py_docs.md: Gauge Alloy Aim"""


@pytest.fixture
def fixture(make, monkeypatch):
    monkeypatch.setattr(writer, "_LARGE_WORKSPACE", 0)
    return make(BOOK)


def filled(fixture, heard=lambda workspace, step: None):
    workspace = Workspace(fixture.root, listener=Listener(lambda at: at.done or heard(workspace, at.stage)))
    workspace.index.start()
    assert workspace.index._background.wait(PATIENCE)
    return workspace


def rebuilt(fixture, monkeypatch, tmp_path):
    monkeypatch.setenv("KWLSP_CACHE_DIR", str(tmp_path / "other"))
    with fixture.workspace() as fresh:
        fresh.index.need(DECLARATIONS, LINKS)
        return dump(fresh)


def words(workspace):
    table = workspace.queries.symbol_table()
    return [name for name in map(table.names.string, range(len(table.names))) if name.startswith("A")]


def test_names_come_first_and_are_ranked_later(fixture, monkeypatch, tmp_path):
    seen = {}
    with filled(fixture, lambda workspace, step: seen.update({step: words(workspace)})) as workspace:
        assert seen == {
            "keywords": [],
            "declarations": ["Aim", "Alloy"],
            "template words": ["Aim", "Alloy"],
            "links": ["Alloy", "Aim"],
        }
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)


def test_a_fill_that_is_cut_short_is_finished_at_the_next_start(fixture, monkeypatch, tmp_path):
    def stop(at):
        if at.stage == "declarations":
            raise PoolClosedError

    with Workspace(fixture.root, listener=Listener(stop)) as first:
        with pytest.raises(PoolClosedError):
            first.index._writer.update(None, lambda: False, lambda: None)
        first.index.need = lambda *_: None
        assert [each.name for each in symbols(first, "A") if each.kind == "word"][:2] == ["Aim", "Alloy"]
    with filled(fixture) as second:
        assert dump(second) == rebuilt(fixture, monkeypatch, tmp_path)


def test_an_origin_that_was_guessed_wrong_is_put_right(fixture, monkeypatch, tmp_path):
    fixture.write("b.py", "class Decoy: ...\n")
    fixture.write("lib/c.py", "class Dial: ...\n")
    fixture.write("docs/lib/c.py_docs.md", docs_page("lib/c.py", "class Dial: ...\n"))
    fixture.write("docs/docs/b.py_docs.md_kw.md", keyword_page("docs/lib/c.py_docs.md", ["Dial"]))
    seen = {}

    def heard(workspace, step):
        seen.setdefault(step, {*map(workspace.relative, workspace.index.ask(store.origins))})

    with filled(fixture, heard) as workspace:
        assert (seen["declarations"], seen["links"]) == ({"a.py", "b.py"}, {"a.py", "lib/c.py"})
        assert [(each.name, each.kind) for each in symbols(workspace, "D")][:1] == [("Dial", "class")]
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)


def test_an_origin_that_cannot_be_read_is_tried_once(fixture, monkeypatch):
    tried = []

    def refuse(reader, batch):
        if batch:
            raise RuntimeError("no")
        return store.Output()

    failing = DECLARATIONS._replace(job=refuse)
    monkeypatch.setattr(writer, "STAGES", [KEYWORDS, failing, LINKS])
    monkeypatch.setattr(writer, "DECLARATIONS", failing)
    with filled(fixture, lambda _, step: tried.append(step)) as workspace:
        assert workspace.index.skipped == {fixture.path("a.py")}
    assert tried.count("declarations") == 1


@pytest.mark.parametrize("step", ["keywords", "declarations", "template words", "links"])
def test_a_change_during_the_first_fill_shows_before_the_fill_goes_on(make, monkeypatch, tmp_path, step):
    monkeypatch.setattr(writer, "_LARGE_WORKSPACE", 0)
    monkeypatch.setattr(indexer, "_TIME_SLICE_SECONDS", 0)
    monkeypatch.setattr(indexer, "_batches", lambda items, _: ([item] for item in items))
    fixture = make("".join(f"--- m{n}.py\nclass Old: ...\n--- book m{n}.py: Old\n" for n in range(9)))
    since_edit = []  # It gets each report of progress, and whether the store has the edit by then.

    def heard(at):
        if not since_edit and at.stage == step:
            fixture.write("m8.py", "class Dial: ...\n")
            workspace.changed(Changes(edited=[fixture.path("m8.py")]))
        if since_edit or at.stage == step:
            found = [each.kind for each in symbols(workspace.snapshot(), "Dial")]
            since_edit.append((at, found, bool(workspace.queries.declared("Dial", fixture.path("m8.py")))))

    with Workspace(fixture.root, listener=Listener(heard)) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
        assert all(found == ["class"] for _, found, _ in since_edit)
        # The provisional keywords are never preempted.
        assert max(at.done for at, _, is_stored in since_edit if not is_stored and at.stage != "keywords") <= 1
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)


def test_a_fill_gets_as_much_time_as_the_changes_that_interrupt_it(make, monkeypatch):
    clock, rebuild = SimpleNamespace(now=0, rebuilds=0), symbol_builder.rebuild
    for module in indexer, writer:
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(indexer, "_batches", lambda items, _: ([item] for item in items))
    fixture = make("".join(f"--- m{n}.py\nclass Old: ...\n--- book m{n}.py: Old\n" for n in range(9)))

    def slow_rebuild(*arguments):
        clock.now += 100
        clock.rebuilds += 1
        rebuild(*arguments)

    def edit_after_each_batch(at):
        if at.stage == "links" and at.done and not workspace.index.is_full(LINKS):
            clock.now += 1
            fixture.write("m8.py", f"class New{clock.now}: ...\n")
            workspace.changed(Changes(edited=[fixture.path("m8.py")]))

    monkeypatch.setattr(symbol_builder, "rebuild", slow_rebuild)
    with Workspace(fixture.root, listener=Listener(edit_after_each_batch)) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
    assert clock.rebuilds == 4  # They follow the keywords, the declarations, the first edit and all later edits.


def test_a_stage_is_reported_whole_only_when_it_can_be_searched(fixture):
    seen = []

    def heard(at):
        if at.done == at.total:
            seen.append((at.stage, [each.kind for each in symbols(workspace, "Gauge")]))

    with Workspace(fixture.root, listener=Listener(heard)) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
    assert seen[:2] == [("keywords", ["word"]), ("declarations", ["class"])]


def test_a_fill_that_fails_still_hears_the_next_change(fixture):
    def fail(*_):
        raise RuntimeError("no")

    with filled(fixture, fail) as workspace:
        assert workspace.index._background.watcher.is_listening


def test_a_worker_builds_the_same_symbol_table(fixture, monkeypatch, tmp_path):
    monkeypatch.setattr(indexer, "_MANY_SOURCES", 0)
    with mock.patch.object(symbol_builder, "rebuild", wraps=symbol_builder.rebuild) as here:
        workspace = filled(fixture)
    with workspace:
        assert here.call_count == 1  # The first table has only the listed names.
        assert words(workspace) == ["Alloy", "Aim"]
        assert dump(workspace) == rebuilt(fixture, monkeypatch, tmp_path)
