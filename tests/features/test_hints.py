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
    return [f"{lines[point.line][: point.column]} {label}" for point, label in found]


def test_only_declarations_get_one(make):
    fixture = make(BOOK)
    assert shown(fixture, on_page(fixture, hints, PAGE, Span(0, 10_000))) == [
        "- **`Base`** struct · base.h:1",
        "- **`Gauge`** class · gauge.h:3",
        "- **`read()`** method · gauge.h:3",
    ]


def test_only_the_range_gets_them(make):
    fixture = make(BOOK)
    start = fixture.texts[PAGE].index("- **`Gauge")
    assert shown(fixture, on_page(fixture, hints, PAGE, Span(start, start + 30))) == ["- **`Gauge`** class · gauge.h:3"]


def test_when_time_is_short_the_origins_own_names_come_first(make):
    fixture = make(BOOK)
    assert shown(fixture, on_page(fixture, hints, PAGE, Span(0, 10_000), 0)) == ["- **`Gauge`** class · gauge.h:3"]


def test_they_follow_an_unsaved_source(make):
    fixture = make(BOOK)
    with fixture.workspace() as workspace:
        page = workspace.files.read(fixture.path(PAGE))
        assert hints(workspace, page, Span(0, 10_000))[0].label == "struct · base.h:1"
        workspace.files.open(fixture.path("lib/base.h"), "\nclass Base {};")
        workspace.new_revision()
        assert hints(workspace, page, Span(0, 10_000))[0].label == "class · base.h:2"
