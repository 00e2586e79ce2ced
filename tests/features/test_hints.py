from kwlsp.base.text import Span
from kwlsp.features.hints import hints
from tests.features.asking import on_page

BOOK = """
--- lib/base.h
struct Base {};
--- lib/gauge.h
#include "base.h"
// Reads pressure.
class Gauge : Base { int read(int times); };
--- book lib/gauge.h: Base Gauge Reads read() times base.h Architecture
"""
PAGE = "docs/lib/gauge.h_kw.md"


def shown(fixture, found):
    lines = fixture.texts[PAGE].split("\n")
    return [f"{lines[point.line][: point.column]} {label}" for point, label in found.found]


def test_only_declarations_get_one(make):
    fixture = make(BOOK)
    assert shown(fixture, on_page(fixture, hints, PAGE, Span(0, 10_000), {})) == [
        "- **`Base`** struct · base.h:1",
        "- **`Gauge`** class · gauge.h:3",
        "- **`read()`** method · gauge.h:3",
    ]


def test_only_the_range_is_looked_up(make):
    fixture, labels = make(BOOK), {}
    start = fixture.texts[PAGE].index("- **`Gauge")
    assert len(on_page(fixture, hints, PAGE, Span(start, start + 30), labels).found) == 1
    assert list(labels) == ["Gauge"]


def test_the_work_goes_on_where_it_stopped(make):
    fixture, labels = make(BOOK), {}
    turns = [on_page(fixture, hints, PAGE, Span(0, 10_000), labels, 0) for _ in range(7)]
    assert [turn.complete for turn in turns] == [False] * 6 + [True]
    assert [len(turn.found) for turn in (turns[0], turns[-1])] == [1, 3]


def test_they_follow_an_unsaved_source(make):
    fixture = make(BOOK)
    with fixture.workspace() as workspace:
        page = workspace.files.read(fixture.path(PAGE))
        assert hints(workspace, page, Span(0, 10_000), {}).found[0].label == "struct · base.h:1"
        workspace.files.open(fixture.path("lib/base.h"), "\nclass Base {};")
        workspace.new_revision()
        assert hints(workspace, page, Span(0, 10_000), {}).found[0].label == "class · base.h:2"
