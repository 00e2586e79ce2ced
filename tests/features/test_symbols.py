from dataclasses import replace

import pytest

from kwlsp.features.symbols import SymbolFilter, summary, symbols


@pytest.fixture
def search(make):
    def search(text, query, **only):
        fixture = make(text)
        with fixture.workspace() as workspace:
            return symbols(workspace, query, SymbolFilter(**only))

    return search


def module(*names):
    return "--- m.py\n" + "".join(f"class {name}: ...\n" for name in names) + "--- book m.py:\n"


def names(found):
    return [each.name for each in found]


def test_kinds_of_match(search):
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


def test_a_typo_beats_a_loose_subsequence(search):
    assert names(search(module("TheNextSetOfRoutes", "Tensor"), "Tensro")) == ["Tensor", "TheNextSetOfRoutes"]


def test_an_unfinished_name_beats_a_typo(search):
    found = search(module("Ledger", "Ledgers", "LedgerLineReader"), "ledgerl")
    assert names(found) == ["LedgerLineReader", "Ledger", "Ledgers"]


def test_no_typo_is_supposed_in_a_declared_name(search):
    assert names(search(module("Vector", "Sector"), "Vector")) == ["Vector"]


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
        ("a.cpp", "file", "", "a.cpp"),
        ("a.h", "file", "", "a.h"),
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
    assert [(it.container, it.label) for it in search(NODES, query) if it.kind == "class"] == [(container, label)]


def test_qualifiers_keep_their_order(search):
    assert search(NODES, "modules.nn.Linear") == []


def test_a_listed_name_with_dots_is_found_whole(search):
    assert names(search(NODES, "node.h")) == ["node.h", "lib/grad/node.h"]


def test_buffers_win_over_the_disk_and_leave_no_trace(make):
    fixture = make("--- m.py\nclass Old: ...\n--- book m.py: Oldish")
    with fixture.workspace() as workspace:
        assert names(symbols(workspace, "")) == ["Old", "m.py", "Oldish"]
        workspace.files.open(fixture.path("m.py"), "\nclass New: ...\n")
        page = fixture.path("docs/m.py_kw.md")
        workspace.files.open(page, fixture.texts["docs/m.py_kw.md"].replace("Oldish", "Newish"))
        workspace.new_revision()
        assert [(it.name, it.location.start.line) for it in symbols(workspace, "")] == [
            ("New", 1),
            ("m.py", 0),
            ("Newish", 12),
        ]
    with fixture.workspace() as workspace:
        assert names(symbols(workspace, "")) == ["Old", "m.py", "Oldish"]


def test_the_limit_keeps_the_best(make):
    fixture = make("".join(f"--- m{n}.py\nclass Bz: ...\nclass Baa: ...\n--- book m{n}.py: Bz\n" for n in range(3)))
    with fixture.workspace() as workspace:
        workspace.settings = replace(workspace.settings, max_symbols=4)
        assert names(symbols(workspace, "B")) == ["Bz", "Bz", "Bz", "Baa"]


def places(found):
    return [symbol.origin.partition("/workspace/")[2] for symbol in found]


PAGE = "--- notes.txt\n--- book notes.txt:\n"  # One page makes a book.


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("kiln.py", "shop/kiln.py"),
        ("old/kiln.py", "shop/old/kiln.py"),
        ("old\\kiln.py", "shop/old/kiln.py"),
        ("old/kiln", "shop/old/kiln.py"),
        ("klin.py", "shop/kiln.py"),
        ("oven.h", "shop/oven.h"),
        ("shop.old", "shop/old/__init__.py"),
        ("notes.txt", "notes.txt"),
    ],
)
def test_files(search, query, first):
    book = "--- shop/__init__.py\n--- shop/old/kiln.py\n--- shop/old/__init__.py\n--- shop/kiln.py\npy = 1\n"
    found = search(book + "--- shop/oven.h\nstruct Oven { int h; };\n" + PAGE, query)
    assert (found[0].kind, places(found)[0]) == ("file", first)


@pytest.mark.parametrize("name", ["GlazeMixer", "glaze_mixer", "glazemixer", "MixerOfGlazes", "GlazeDrumMixer2"])
def test_several_words_match_the_parts_of_a_name(search, name):
    assert names(search(module("Glaze", "Mixer", name), "glaze mixer")) == [name]


KINDS = "--- a.h\nstruct Kiln { void fire(); };\nvoid kiln();\nint fire;\nclass FunctionTable {};\n" + PAGE


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("class kiln", [("Kiln", "struct")]),
        ("struct Kiln", [("Kiln", "struct")]),
        ("function Kiln", [("kiln", "function")]),
        ("def fire", [("fire", "method")]),
        ("function table", [("FunctionTable", "class")]),
    ],
)
def test_a_leading_word_narrows_by_kind(search, query, found):
    assert [(symbol.name, symbol.kind) for symbol in search(KINDS, query)] == found


def test_a_qualified_name_follows_re_exports(search):
    book = """
--- shop/__init__.py
from works.heat import Furnace as Kiln
--- works/heat.py
class Furnace: ...
--- shop/config.py
class Kiln: "Settings."
"""
    assert names(search(book + PAGE, "shop.Kiln")) == ["Furnace", "Kiln"]


@pytest.mark.parametrize(("query", "first"), [("heat.Kiln", "heat/old.py"), ("heat::Kiln", "a.h")])
def test_the_separator_prefers_the_languages_that_write_it(search, query, first):
    book = "--- heat/old.py\nclass Kiln: ...\n--- a.h\nnamespace heat { class Kiln {}; }\n"
    assert places(search(book + PAGE, query))[0] == first


DESCRIBED = """
--- a.py
def anneal():
    '''Cools the :class:`Glass` slowly. It takes a day.

    So no stress is left.

    Never use a sandwich.
    '''
def cool_glass(): ...
--- b.h
/// Grinds pigments to a powder.
void mill();
--- b.cpp
void mill() {}
--- c.py
"Weighs raw clay."
"""


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("slowly cooling the glasses", ["anneal", "cool_glass"]),
        ("cool glass", ["cool_glass", "anneal"]),
        ("stress", ["anneal"]),
        ("sandwich", []),
        ("how to grind a pigment", ["mill"]),
        ("grind some pigment", ["mill"]),
        ("weighing clay", ["c.py"]),
        ('"grind" OR NOT (x', []),
    ],
)
def test_a_description_finds_the_symbol_after_the_names_that_match(search, query, found):
    assert names(search(DESCRIBED + PAGE, query)) == found


def test_a_summary_is_the_first_sentence_in_plain_text(make):
    fixture = make(DESCRIBED + PAGE)
    with fixture.workspace() as workspace:

        def of(query):
            return summary(workspace, symbols(workspace, query)[0])

        assert list(map(of, ["anneal", "a.anneal", "mill", "c.py", "cool_glass"])) == [
            *["Cools the Glass slowly."] * 2,
            *("Grinds pigments to a powder.", "Weighs raw clay.", ""),
        ]
        workspace.files.open(fixture.path("a.py"), "def anneal(): 'Unsaved.'")
        workspace.new_revision()
        assert of("anneal") == "Unsaved."


def test_a_source_without_a_page_counts_unless_it_is_ignored_or_excluded(search):
    files = "new.py", "build/a.py", "lib/b.tmp.py", "lib/keep.tmp.py", "old/c.py", "listed.tmp.py"
    book = "".join(f"--- {file}\nclass Kiln: ...\n" for file in files) + "--- book listed.tmp.py:\n"
    rules = "--- .gitignore\nbuild/\n*.tmp.py\n--- lib/.gitignore\n!keep.*\n--- kwlsp.toml\nexclude = ['old/']\n"
    assert sorted(places(search(book + rules, "Kiln"))) == ["lib/keep.tmp.py", "listed.tmp.py", "new.py"]


def test_the_pages_of_a_book_are_no_sources(search):
    pages = "--- docs/index.md\n# Kiln\n--- docs/whole_book.md\n# Kiln\n"
    assert search(pages + PAGE, "Kiln") == search(pages + PAGE, "whole_book.md") == []


def test_a_filter_applies_before_the_limit(search):
    book = module(*(f"Kiln{n}" for n in range(30))) + "--- lib/a.h\nvoid fire_kiln();\n--- b.h\nvoid cool_kiln();\n"
    assert names(search(book, "kiln", kinds=["function"], limit=2)) == ["cool_kiln", "fire_kiln"]
    assert names(search(book, "kiln", languages=["C++"], limit=1)) == ["cool_kiln"]
    assert names(search(book, "kiln", path=lambda path: "/lib/" in path, limit=1)) == ["fire_kiln"]
    assert search(book, "m.Kiln1", kinds=["function"]) == []


@pytest.mark.parametrize("query", ["", "k", "kn", "Kiln1", "m.k", "kiln 1"])
def test_a_limit_only_cuts_the_order_short(search, query):
    book = module(*(f"{start}{n}" for n in range(12) for start in ("Kiln", "_kiln_", "OldKiln", "KeptIn", "Skin")))
    assert search(book, query, limit=7) == search(book, query, limit=1000)[:7]
