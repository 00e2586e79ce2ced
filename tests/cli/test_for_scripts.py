"""Filters, signatures, sources, outlines and resolutions."""

import pytest

BOOK = """
--- lab/g.py
'''Gauges of all sorts.'''
class Gauge:
    '''Reads a pressure.

    Args:
        unit: The ``Unit`` to read in.
    '''
    def __init__(self, unit):
        self.unit = unit

    @property
    def level(self):
        return 1

def gauge_all(gauges):
    return [each.level for each in gauges]
--- lab/rig.py
import lab.g
from lab.g import Gauge
def rig():  # Wobble
    return lab.g.gauge_all([Gauge(1)])
--- native/gauge.h
namespace lab {
class Later;
/// A gauge in hardware.
struct Gauge {
  int read(int times);
};
}
--- native/gauge.cpp
#include "gauge.h"
int lab::Gauge::read(int times) {
\treturn times;
}
--- dial/dial.go
package dial
func (d Dial) Turn() {}
type Dial struct{}
--- notes.txt
No code.
--- empty.py
--- book lab/g.py: Gauge
--- book lab/rig.py: rig Gauge gauge_all Wobble Vanished
--- book docs/lab/g.py_docs.md: Architecture
"""


@pytest.fixture
def printed(make, kwlsp):
    fixture = make(BOOK)
    return lambda *words: kwlsp(fixture, *words, "--format", "json").json


def tree(nodes):
    return {node["name"]: tree(node["children"]) for node in nodes}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--kind struct", {"native/gauge.h:4"}),
        ("--kind class,function", {"lab/g.py:2", "lab/g.py:15"}),
        ("--kind class --kind struct --lang cpp", {"native/gauge.h:4"}),
        ("--kind class,struct --lang Python", {"lab/g.py:2"}),
        ("--kind class,struct --path *.h", {"native/gauge.h:4"}),
        ("--kind class,struct --path ./lab", {"lab/g.py:2"}),
        ("--kind class,struct --path !native/", {"lab/g.py:2"}),
        ("--kind file --path native/ --path !*.h", {"native/gauge.cpp:1"}),
        ("--kind function --limit 1", {"lab/g.py:15"}),
        ("--kind class,struct --limit 0", {"lab/g.py:2", "native/gauge.h:4"}),
    ],
)
def test_symbols_are_filtered(printed, flags, expected):
    assert {f"{found['path']}:{found['line']}" for found in printed("symbols", "gauge", *flags.split())} == expected


def test_show_describes_each_definition(printed):
    [gauge] = printed("show", "lab.g.Gauge")["definitions"]
    assert (gauge["kind"], gauge["qualified_name"], gauge["line"], gauge["end_line"]) == ("class", "lab.g.Gauge", 2, 13)
    assert (gauge["constructors"], gauge["members"]) == (["def __init__(self, unit)"], ["unit", "level"])
    assert "The Unit to read in." in gauge["doc"]
    assert "source" not in gauge


def test_a_prototype_and_its_body_each_have_their_own_text(printed):
    definitions = printed("show", "read", "--in", "native/gauge.h", "--source")["definitions"]
    assert [(each["end_line"], each["source"]) for each in definitions] == [
        (5, "  int read(int times);"),
        (4, "int lab::Gauge::read(int times) {\n\treturn times;\n}"),
    ]


def test_a_file_and_a_word_have_the_same_keys_as_a_declaration(printed):
    module, word = (each["definitions"][0] for each in printed("show", "lab.g", "Wobble", "--in", "lab/rig.py"))
    assert (module["kind"], module["doc"], module["end_line"]) == ("file", "Gauges of all sorts.", 16)
    assert (word["kind"], word["signature"], word["end_line"]) == ("word", "", 3)


def test_show_prints_the_names_that_it_finds_and_fails_for_the_rest(make, kwlsp):
    ran = kwlsp(make(BOOK), "show", "level", "Nothing", "Turn", "--source")
    assert (ran.status, "'Nothing'" in ran.err) == (1, True)
    assert ran.out == (
        "lab/g.py:12:9\n    @property\n    def level(self):\n        return 1\n\n"
        "dial/dial.go:2:15\nfunc (d Dial) Turn() {}\n"
    )


@pytest.mark.parametrize("file", ["lab/g.py", "docs/lab/g.py_kw.md", "docs/docs/lab/g.py_docs.md_docs.md"])
def test_the_outline_of_a_source_or_of_its_pages(printed, file):
    nodes = printed("outline", file)
    assert tree(nodes) == {"Gauge": {"__init__": {}, "unit": {}, "level": {}}, "gauge_all": {}}
    assert [nodes[0][key] for key in ("path", "line", "end_line", "summary")] == [
        "lab/g.py",
        2,
        13,
        "Reads a pressure.",
    ]


def test_an_outline_nests_by_scope(make, kwlsp, printed):
    assert tree(printed("outline", "native/gauge.h")) == {"lab": {"Gauge": {"read": {}}}}
    assert tree(printed("outline", "native/gauge.cpp")) == {"read": {}}
    assert tree(printed("outline", "dial/dial.go"))["Dial"] == {"Turn": {}}


def test_the_outline_of_a_missing_origin_comes_from_its_embedded_copy(make, kwlsp):
    fixture = make(BOOK)
    (fixture.folder / "lab/rig.py").unlink()
    [rig] = kwlsp(fixture, "outline", "docs/lab/rig.py_kw.md", "--format", "json").json
    assert (rig["path"], rig["end_line"] - rig["line"]) == ("docs/lab/rig.py_docs.md", 1)


def test_an_outline_as_text(make, kwlsp):
    fixture = make(BOOK)
    assert kwlsp(fixture, "outline", "native/gauge.h").out.splitlines() == [
        "      1  lab       namespace  namespace lab",
        "      4    Gauge   struct     struct Gauge",
        "      5      read  method     int read(int times)",
    ]
    assert kwlsp(fixture, "outline", "empty.py", "--format", "json")[:2] == (1, "[]\n")


def test_inspect_resolves_each_entry(printed):
    pages = "docs/lab/rig.py_kw.md", "docs/docs/lab/g.py_docs.md_kw.md"
    entries = [entry for page in pages for entry in printed("inspect", page, "--resolve")["entries"]]
    assert {each["name"]: (each["resolution"], each["place"] and each["place"]["path"]) for each in entries} == {
        "rig": ("declared", "lab/rig.py"),
        "Gauge": ("imported", "lab/g.py"),
        "gauge_all": ("used", "lab/g.py"),
        "Wobble": ("word", "lab/rig.py"),
        "Vanished": ("unknown", None),
        "Architecture": ("template-word", "docs/lab/g.py_docs.md"),
    }


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("symbols x --kind klass", "did you mean 'class'?"),
        ("symbols x --lang pyton", "did you mean 'python'?"),
        ("symbols x --limit -1", "0 or more"),
        ("symbols x --path=", "pattern is empty"),
        ("outline notes.txt", "reads no declarations from notes.txt"),
        ("outline gone.py", "does not exist"),
        ("mcp --root nowhere", "does not exist"),
    ],
)
def test_a_bad_argument_gets_one_line(make, kwlsp, words, said):
    ran = kwlsp(make(BOOK), *words.split())
    assert (ran.status, ran.out, ran.err.count("\n"), said in ran.err) == (2, "", 1, True)
