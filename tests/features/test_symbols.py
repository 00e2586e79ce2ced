from dataclasses import replace

import pytest

from kwlsp.features.symbols import symbols


@pytest.fixture
def search(make):
    def search(text, query):
        fixture = make(text)
        with fixture.workspace() as workspace:
            return symbols(workspace, query)

    return search


def module(*names):
    return "--- m.py\n" + "".join(f"class {name}: ...\n" for name in names) + "--- book m.py:\n"


def names(found):
    return [each.name for each in found]


def test_tiers(search):
    ordered = ["Bdp", "BdpReader", "BackendDataPtr", "Subdpart", "Lambdacap"]
    assert names(search(module(*reversed(ordered), "Other"), "bdp")) == ordered


@pytest.mark.parametrize("name", ["FakeTensorMode", "fake_tensor_mode", "FAKE_TENSOR_MODE", "_FakeTMPool"])
def test_word_starts_come_before_a_substring(search, name):
    assert names(search(module("unfake_tm", name), "fake_tm"))[0] == name


def test_the_exact_name_beats_500_like_it(search):
    found = search(module(*(f"Tensor{n}" for n in range(500)), "Tensor"), "Tensor")
    assert (found[0].name, len(found)) == ("Tensor", 200)


@pytest.mark.parametrize("query", ["Tensro", "Tnesor", "Tensxr", "Tenssor", "Xensor", "Tesnor"])
def test_one_typo(search, query):
    assert names(search(module("Tensor", "Vector"), query)) == ["Tensor"]


def test_no_typo_while_something_else_matches(search):
    assert names(search(module("Tensor", "TensorRow"), "Tensro")) == ["TensorRow"]


@pytest.mark.parametrize("query", ["zzzzzz", "(", "[^", "\\", "a\0", "%", "::", "\ud800", "x" * 5000, "a.b c::d/"])
def test_odd_queries_match_nothing(search, query):
    assert search(module("Tensor"), query) == []


def test_order_within_a_tier(search):
    found = search(
        """
        --- a.py
        class ArchObscure: ...
        class ArchKnownWidely:
            def arch_member(self): ...
        def arch_function(): ...  # Archaic
        --- b.py
        from a import ArchKnownWidely
        --- book a.py: ArchKnownWidely Archaic
        --- book b.py: ArchKnownWidely
        --- book docs/a.py_docs.md: Architecture
        --- book docs/b.py_docs.md: Architecture
        """,
        "arch",
    )
    assert names(found) == ["ArchKnownWidely", "ArchObscure", "arch_function", "arch_member", "Archaic", "Architecture"]


def test_one_result_for_each_thing(make):
    fixture = make("""
        --- a.h
        namespace lab { void run(int); void run(char); struct Box; }
        static void local() {}
        --- a.cpp
        namespace lab { void run(int) {} struct Box {}; }
        static void local() {}
        --- book a.h: lab run Note
        --- book a.cpp: lab run Note
    """)
    with fixture.workspace() as workspace:
        found = [
            (it.name, it.kind, it.container, workspace.relative(it.location.path)) for it in symbols(workspace, "")
        ]
    assert sorted(found) == [
        ("Box", "struct", "lab", "a.cpp"),
        ("Note", "word", "", "docs/a.h_kw.md"),
        ("lab", "namespace", "", "a.h"),
        ("local", "function", "", "a.cpp"),
        ("local", "function", "", "a.h"),
        ("run", "function", "lab", "a.cpp"),
    ]


NODES = """
--- lib/lazy/core/ir.h
namespace lib::lazy { class Node {}; }
--- lib/grad/node.h
namespace lib::grad { class Node {}; }
--- lib/nn/modules/linear.py
class Linear: ...
--- lib/other.py
class Linear: ...
--- book lib/lazy/core/ir.h: lib/grad/node.h
--- book lib/grad/node.h:
--- book lib/nn/modules/linear.py:
--- book lib/other.py:
"""


@pytest.mark.parametrize(
    ("query", "container", "label"),
    [
        ("lazy::Node", "lib::lazy", "lazy::Node"),
        ("lazy.node", "lib::lazy", "lazy.Node"),
        ("lib::core::Node", "lib::lazy", "lib::core::Node"),
        ("Node lazy", "lib::lazy", "Node"),
        ("lazy Node", "lib::lazy", "Node"),
        ("nn.Linear", "lib.nn.modules.linear", "nn.Linear"),
        ("nn::Lin", "lib.nn.modules.linear", "nn::Linear"),
        ("nn.", "lib.nn.modules.linear", "nn.Linear"),
    ],
)
def test_qualifiers(search, query, container, label):
    assert [(it.container, it.label) for it in search(NODES, query) if it.kind != "word"] == [(container, label)]


def test_qualifiers_keep_their_order(search):
    assert search(NODES, "modules.nn.Linear") == []


def test_a_listed_name_with_dots_is_found_whole(search):
    assert names(search(NODES, "node.h")) == ["lib/grad/node.h"]


def test_buffers_win_over_the_disk_and_leave_no_trace(make):
    fixture = make("--- m.py\nclass Old: ...\n--- book m.py: Oldish")
    with fixture.workspace() as workspace:
        assert names(symbols(workspace, "")) == ["Old", "Oldish"]
        workspace.files.open(fixture.path("m.py"), "\nclass New: ...\n")
        page = fixture.path("docs/m.py_kw.md")
        workspace.files.open(page, fixture.texts["docs/m.py_kw.md"].replace("Oldish", "Newish"))
        workspace.new_revision()
        assert [(it.name, it.location.start.line) for it in symbols(workspace, "")] == [("New", 1), ("Newish", 12)]
    with fixture.workspace() as workspace:
        assert names(symbols(workspace, "")) == ["Old", "Oldish"]


def test_names_that_are_fetched_together_keep_their_order_and_all_their_things(make):
    fixture = make("".join(f"--- m{n}.py\nclass Bz: ...\nclass Baa: ...\n--- book m{n}.py: Bz\n" for n in range(3)))
    with fixture.workspace() as workspace:
        workspace.settings = replace(workspace.settings, max_symbols=4)
        assert names(symbols(workspace, "B")) == ["Bz", "Bz", "Bz", "Baa"]
