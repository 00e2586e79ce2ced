"""A search sees a change on disk while the index is still behind."""

import os
import threading

import pytest

from kwlsp.features import symbol_overlay
from kwlsp.features.symbols import symbols
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE
from tests.page_templates import keyword_page

BOOK = """--- .gitignore
build/
--- a.py
class Gauge: ...
--- book a.py: Gauge"""


@pytest.fixture
def fixture(make):
    return make(BOOK)


@pytest.fixture
def found(fixture):
    """Gives a function that reports changes and searches. The index thread stands still after its first fill."""
    with Workspace(fixture.root) as workspace:
        workspace.index.start()
        assert workspace.index._background.wait(PATIENCE)
        resume = threading.Event()
        workspace.index._writer.walk_again = resume.wait

        def search(query, *changed):
            workspace.changed(Changes(moved=[fixture.path(path) for path in changed]))
            return [(symbol.name, symbol.kind) for symbol in symbols(workspace.snapshot(), query)]

        yield search
    resume.set()


def test_an_edited_source_replaces_its_symbols(fixture, found):
    fixture.write("a.py", "def Gauges(): ...\n")
    assert found("Gauge", "a.py") == [("Gauges", "function")]


def test_a_deleted_source_has_no_symbols(fixture, found):
    os.remove(fixture.path("a.py"))
    assert found("Gauge", "a.py") == []


def test_a_new_source_counts_unless_git_ignores_it(fixture, found):
    fixture.write("b.py", "class Dial: ...\n")
    fixture.write("build/c.py", "class Dials: ...\n")
    assert found("Dial", "b.py", "build/c.py") == [("Dial", "class")]


def test_a_new_entry_is_a_word(fixture, found):
    fixture.write("docs/a.py_kw.md", keyword_page("a.py", ["Gauge", "Alloy"]))
    assert found("Alloy", "docs/a.py_kw.md") == [("Alloy", "word")]


def test_many_changes_wait_for_the_index(fixture, found, monkeypatch):
    monkeypatch.setattr(symbol_overlay, "_MOST_CHANGED", 1)
    fixture.write("a.py", "def Gauges(): ...\n")
    fixture.write("b.py", "")
    assert found("Gauge", "a.py", "b.py") == [("Gauge", "class")]
