"""`kwlsp uses` and `kwlsp implementations`, in a workspace without a book."""

SOURCES = """
--- lab/clock.py
class Clock:
    def tick(self): ...
class Watch(Clock):
    def tick(self): ...
def wind(clock: Clock, other):
\tclock.tick()
\tother.tick()
def idle(): ...
--- tests/test_clock.py
from lab.clock import Clock
Clock().tick()
"""


def test_possible_uses_come_apart_after_the_certain_ones(make, kwlsp):
    assert kwlsp(make(SOURCES), "uses", "Clock.tick").out.splitlines() == [
        "method lab.clock.Clock.tick  lab/clock.py:2:9",
        "lab/clock.py:6:8  call in wind  clock.tick()",
        "tests/test_clock.py:2:9  call  Clock().tick()",
        "",
        "Possible, but not confirmed:",
        "lab/clock.py:7:8  call in wind  other.tick()",
    ]


def test_json_and_the_options(make, kwlsp):
    fixture = make(SOURCES)
    found = kwlsp(fixture, "uses", "Clock", "--path", "tests/", "--limit", "1", "--format", "json")
    line = {"path": "tests/test_clock.py", "line": 1, "column": 23, "text": "from lab.clock import Clock"}
    assert (found.json["uses"], found.json["truncated"]) == ([{**line, "role": "import", "container": ""}], True)
    assert "--limit 0" in found.err
    found = kwlsp(fixture, "implementations", "tick", "--in", "tests/test_clock.py", "--format", "json").json
    assert [(each["qualified_name"], each["direct"]) for each in found["implementations"]] == [
        ("lab.clock.Watch.tick", True)
    ]


def test_an_ambiguous_an_unknown_and_an_unused_name_are_told_apart(make, kwlsp):
    fixture = make(SOURCES)
    assert "also means lab.clock.Watch.tick" in kwlsp(fixture, "uses", "tick").err
    for name, status, said in [("absent", 1, "no declaration"), ("idle", 1, "no uses"), ("", 2, "is empty")]:
        ran = kwlsp(fixture, "uses", name)
        assert (ran.status, said in ran.err) == (status, True)


def test_a_long_line_is_quoted_around_the_use(make, kwlsp):
    fixture = make(f"--- a.js\nfunction tick() {{}}\n{'0; ' * 500}tick(){'; 0' * 500}\n")
    [use] = kwlsp(fixture, "uses", "tick", "--format", "json").json["uses"]
    assert "tick()" in use["text"] and len(use["text"]) <= 160


def test_the_outline_says_which_impl_a_method_is_in(make, kwlsp):
    fixture = make("--- a.rs\nstruct A;\nimpl A { fn new() {} }\nimpl<T> From<T>\n  for A { fn from() {} }\n")
    [struct] = kwlsp(fixture, "outline", "a.rs", "--format", "json").json
    assert [each["impl"] for each in struct["children"]] == ["impl A", "impl<T> From<T> for A"]
    assert "impl<T> From<T> for A\n" in kwlsp(fixture, "outline", "a.rs").out
