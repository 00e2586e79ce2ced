import pyromark
import pytest

from kwlsp.features.hover import hover
from kwlsp.index.stages import DECLARATIONS
from kwlsp.markdown.markup import PLAIN
from kwlsp.resolve.documentation import documentation

KILN = '''
--- pots/kiln.py
from .clay import Clay

class Kiln(Oven):
    """Fires :class:`Clay` at :attr:`heat`, never :class:`Glass`.

    Example:
        >>> Kiln(900)
    """
    def __init__(self, heat):
        """
        :param heat: In degrees.
        """
        self.door = None
    def fire(self): ...
    def _vent(self): ...
--- pots/clay.py
class Clay: ...
'''


def test_a_class(text):
    assert text(KILN + "--- book pots/kiln.py: Ki$0ln").split("\n\n") == [
        "class `pots.kiln.Kiln` · [pots/kiln.py:3](ROOT/pots/kiln.py#L3,7) · "
        "[docs page](ROOT/docs/pots/kiln.py_docs.md#L12,7) · listed in 1 keyword file",
        "```python\nclass Kiln(Oven)\ndef __init__(self, heat)\n```",
        "Fires [`Clay`](ROOT/pots/clay.py#L1,7) at `heat`, never `Glass`.",
        "**Parameters:**",
        "- `heat`: In degrees.",
        "**Example:**",
        "```python\n>>> Kiln(900)\n```",
        "**Members:** `fire()`, `door`",
    ]


@pytest.mark.parametrize(
    ("file", "source", "summary"),
    [
        ("a.h", "/**\n * @brief Counts the eggs.\n * @return how many\n */\nint it();", "Counts the eggs."),
        ("a.h", "/** Gives @c EOF when @p fd is shut. */\nint it(int fd);", "Gives `EOF` when `fd` is shut."),
        ("a.js", "/** Stops what {@link start} began. */\nexport function it() {}", "Stops what `start` began."),
        ("a.java", "/** Keeps a {@code Set<Egg>} warm. */\npublic class it {}", "Keeps a `Set<Egg>` warm."),
        ("a.py", 'def it():\n    """Calls :func:`lay` for an :class:`Egg`."""', "Calls `lay` for an `Egg`."),
        ("a.rs", "/// Hatches an [`Egg`] slowly.\npub fn it() {}", "Hatches an `Egg` slowly."),
        ("a.go", "package a\n// it hatches an [Egg].\nfunc it() {}", "it hatches an `Egg`."),
    ],
)
def test_each_languages_markup_is_rendered(text, file, source, summary):
    assert text(f"--- {file}\n{source}\n--- book {file}: i$0t").split("\n\n")[2] == summary


@pytest.mark.parametrize(
    "workspace",
    [
        '--- x/api.h\n/// Counts the eggs.\nint it();\n--- a.cc\n#include "x/api.h"\nint it() {}\n--- book a.cc',
        "--- a.h\n/// Other.\nint it();\n/// Counts the eggs.\nint it(int n, int m);\n"
        "--- a.c\nint it(int n, int m) {}\n--- book a.c",
        "--- a.h\nint it();\n--- a.c\n#include <a.h>\n/// Counts the eggs.\nint it() {}\n--- book a.h",
        '--- a.py\ndef it():\n    """Counts the eggs."""\n--- a.pyi\ndef it() -> int: ...\n--- book a.pyi',
        "--- a.js\n/** Counts the eggs. */\nexport function it() {}\n--- a.d.ts\nexport function it(): void;\n"
        "--- book a.d.ts",
        '--- b.py\nWHAT = "eggs"\n--- a.py\nfrom b import WHAT\nclass it: ...\n'
        'it.__doc__ = (\n    r"Counts "\n    + f"the {WHAT}."\n)\n--- book a.py',
        '--- a.py\nN = {"what": "eggs"}\nclass it:\n    __doc__ = "Counts the {what}.".format(**N)\n--- book a.py',
        '--- a.py\nit = add_docstring(native.it, """\nCounts the eggs.\n""")\n--- book a.py',
        '--- b.py\nclass A:\n    def it(self):\n        """Counts the eggs."""\nclass B(A): ...\n'
        "--- a.py\nfrom b import B\nclass C(B):\n    def it(self): ...\n--- book a.py",
        "--- B.java\ninterface B {\n  /** Counts the eggs. */\n  int it();\n}\n"
        "--- A.java\nclass A implements B {\n  /** {@inheritDoc} */\n  public int it() {}\n}\n--- book A.java",
        "--- src/b.rs\npub trait B {\n    /// Counts the eggs.\n    fn it(&self);\n}\n"
        "--- src/lib.rs\nmod b;\nuse b::B;\nstruct A;\nimpl B for A {\n    fn it(&self) {}\n}\n--- book src/lib.rs",
        "--- a.h\n/// Counts the eggs.\nstruct Counter {};\nusing it = Counter;\n--- book a.h",
    ],
)
def test_documentation_is_found_where_it_is(text, workspace):
    assert "Counts the eggs." in text(workspace + ": i$0t", PLAIN).split("\n\n")


def test_a_docstring_that_refers_to_itself_ends(text):
    shown = text('--- a.py\nA = A + A\nclass it: ...\nit.__doc__ = "Counts." + A\n--- book a.py: i$0t', PLAIN)
    assert "Counts." in shown.split("\n\n")


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.h", "class it {\n  void no();\n public:\n  void yes();\n  class N {\n   private:\n  };\n  int too;\n};"),
        ("a.java", "class it { private void no() {} public void yes() {} public int too; }"),
        ("a.rs", "struct it { pub too: u8, no: u8 }\nimpl it { pub fn yes() {} fn neither() {} }"),
        ("a.ts", "class it { private no() {} yes() {} too = 1 }"),
    ],
)
def test_only_public_members_are_listed(text, file, source):
    assert text(f"--- {file}\n{source}\n--- book {file}: i$0t", PLAIN).endswith("\n\nMembers: yes(), too")


def test_an_alias_shows_what_it_stands_for(text):
    shown = text("--- a.h\n\nstruct Egg {};\ntypedef Egg Ovum;\n--- book a.h: Ov$0um").split("\n\n")
    assert shown[0].startswith("alias `Ovum` · stands for struct [`Egg`](ROOT/a.h#L2,8) · ")
    assert shown[1] == "```cpp\ntypedef Egg Ovum\nstruct Egg\n```"


@pytest.mark.parametrize(("name", "line"), [("fire", 9), ("Kiln", 5)])
def test_the_docs_page_link_leads_to_the_heading(text, name, line):
    page = "# Documentation: `k.py`\n\n## Kiln\n\n### class `Kiln`\n\n#### `Oven.fire`\n\n#### `Kiln.fire()`\n"
    source = "class Kiln:\n    def fire(self): ...\n"
    shown = text(f"--- k.py\n{source}--- book k.py: $0{name}\n--- docs/k.py_docs.md\n{page}")
    assert f"[docs page](ROOT/docs/k.py_docs.md#L{line},12)" in shown


def test_a_long_comment_is_cut_to_about_forty_lines(text):
    comment = "Counts.\n\n" + "More of it.\n\n" * 200 + "Args:\n    n: How many.\n\nExample:\n" + "    >>> it()\n" * 99
    shown = text(f'--- a.py\ndef it(n):\n    """\n{comment}"""\n--- book a.py: i$0t')
    assert len(shown.split("\n")) <= 40
    assert "- `n`: How many." in shown


@pytest.mark.parametrize("name", ["f", "Word"])
def test_text_from_files_adds_no_link_image_or_html(text, name):
    attack = (
        "![i](http://a.example/i.png) [l](command:x) <img src=x> http://b.example ``` Word :func:`](command:x) <g>`"
    )
    shown = text(f'--- g.py\ndef g(): ...\ndef f(a="{attack}"):\n    """{attack}"""\n--- book g.py: $0{name}')
    html = pyromark.html(shown)
    assert "<img" not in html
    assert html.count("<a ") == html.count('<a href="ROOT/') > 0


def test_the_index_gives_the_same_hover_as_the_parser(make):
    fixture = make(KILN + "--- book pots/kiln.py: Ki$0ln")
    with fixture.workspace() as workspace:
        parsed = hover(workspace, *fixture.at_cursor())
        workspace.index.need(DECLARATIONS)
        workspace.new_revision()
        assert workspace.queries.indexed(fixture.path("pots/kiln.py"))
        assert hover(workspace, *fixture.at_cursor()) == parsed


@pytest.mark.parametrize(("comment", "shown"), [("/** Winds it. */", "Winds it."), ("// By a key.", "By a key.")])
def test_an_overload_documents_a_typescript_function_before_its_implementation(make, comment, shown):
    fixture = make(f"""
        --- clock.ts
        {comment}
        export function wind(key: string): void
        // implementation
        export function wind(key: unknown) {{}}
    """)
    with fixture.workspace() as workspace:
        implementation = workspace.outlines.named(fixture.path("clock.ts"), "wind")[-1]
        assert documentation(workspace, [implementation]).comment.first_sentence == shown


def test_a_namesake_in_another_module_lends_no_documentation(make):
    fixture = make("--- a.ts\nexport function wind() {}\n--- b.ts\n/** Blows. */\nexport function wind() {}\n")
    with fixture.workspace() as workspace:
        both = [workspace.outlines.named(fixture.path(file), "wind")[0] for file in ("a.ts", "b.ts")]
        assert documentation(workspace, both) is None
