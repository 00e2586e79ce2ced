"""One answer sees one state of the store."""

import pytest

from kwlsp.index import store
from kwlsp.index.stages import DECLARATIONS

BOOK = """--- a.py
class Gauge: ...
--- book a.py: Gauge"""


def test_a_write_shows_only_after_the_snapshot(make):
    with make(BOOK).workspace() as workspace:
        with workspace.index.read_transaction(DECLARATIONS):
            assert workspace.queries.listed("Gauge") == 1
            store.clear(workspace.index.cache.writer)
            assert workspace.queries.listed("Gauge") == 1
        assert workspace.queries.listed("Gauge") == 0


def test_a_failed_answer_leaves_no_snapshot_behind(make):
    with make(BOOK).workspace() as workspace:
        with pytest.raises(ZeroDivisionError), workspace.index.read_transaction(DECLARATIONS):
            workspace.queries.listed("Gauge") / 0
        store.clear(workspace.index.cache.writer)
        assert workspace.queries.listed("Gauge") == 0
