"""A search sees a change on disk before the symbol table is merged."""

import os

import pytest

from kwlsp.features.symbols import symbols
from kwlsp.index import writer
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE
from tests.page_templates import keyword_page

BOOK = """--- .gitignore
build/
--- a.py
class Gauge: ...
--- user.py
from a import Gauge
--- pump.h
void prime();
--- pump.cc
void prime() {}
--- book a.py: Gauge Alloy"""


@pytest.fixture
def fixture(make):
    return make(BOOK)


@pytest.fixture
def workspace(fixture, monkeypatch):
    """After its first fill it never merges."""
    with Workspace(fixture.root) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
        monkeypatch.setattr(writer, "_NEWER_SHARE", 100)
        monkeypatch.setattr("kwlsp.index.background._FILES_PER_IDLE_SECOND", 0.001)
        yield workspace
        assert len(workspace.index.layers().layers) == 2


@pytest.fixture
def found(fixture, workspace):
    def search(query, *changed):
        workspace.changed(Changes(moved=[fixture.path(path) for path in changed]))
        assert workspace.index.wait_for_names(PATIENCE)
        results = symbols(workspace.snapshot(), query)
        return [(each.name, each.kind, workspace.relative(each.location.path)) for each in results]

    return search


def test_an_edited_source_replaces_its_symbols(fixture, found):
    fixture.write("a.py", "def Gauges(): ...\n")
    assert found("Gauge", "a.py") == [("Gauges", "function", "a.py"), ("Gauge", "word", "docs/a.py_kw.md")]


def test_a_symbol_keeps_its_users(fixture, workspace, found):
    (before,) = symbols(workspace, "Gauge")
    fixture.write("a.py", "\nclass Gauge: ...\n")
    found("Gauge", "a.py")
    (after,) = symbols(workspace, "Gauge")
    assert (after.score, after.location.start.line) == (before.score, 1)


def test_a_symbol_whose_body_is_deleted_is_found_at_its_prototype(fixture, found):
    assert found("prime") == [("prime", "function", "pump.cc")]
    os.remove(fixture.path("pump.cc"))
    assert found("prime", "pump.cc") == [("prime", "function", "pump.h")]
    assert found("pump") == [("pump.h", "file", "pump.h")]


def test_a_symbol_that_two_files_declare_stays_one(fixture, found):
    fixture.write("pump.h", "void prime();\nvoid vent();\n")
    assert found("prime", "pump.h") == [("prime", "function", "pump.cc")]


def test_a_new_source_counts_unless_git_ignores_it(fixture, found):
    fixture.write("b.py", "class Dial: ...\n")
    fixture.write("build/c.py", "class Dials: ...\n")
    assert found("Dial", "b.py", "build/c.py") == [("Dial", "class", "b.py")]


def test_a_word_that_is_now_declared_is_no_word(fixture, found):
    fixture.write("b.py", "class Alloy: ...\n")
    assert found("Alloy", "b.py") == [("Alloy", "class", "b.py")]


def test_a_page_counts_as_it_is_now(fixture, workspace, found):
    fixture.write("docs/a.py_kw.md", keyword_page("a.py", ["Gauge", "Brass"]))
    assert found("Brass", "docs/a.py_kw.md") == [("Brass", "word", "docs/a.py_kw.md")]
    assert found("Alloy") == []
    assert [workspace.queries.listed(name) for name in ("Gauge", "Brass", "Alloy")] == [1, 1, 0]


def test_a_symbol_that_two_buffers_declare_stays_one(fixture):
    with fixture.workspace() as workspace:
        for name in "pump.h", "pump.cc":
            workspace.files.open(fixture.path(name), "\n" + fixture.texts[name])
        assert fixture.marked(each.location for each in symbols(workspace, "prime")) == [("pump.cc", 1, 5, 10)]
