import pyromark
import pytest

from kwlsp.features.hover import hover
from kwlsp.markdown.markup import PLAIN

SOURCE = '''
--- lab/g.py
"""Gauges for the lab."""
from decimal import Decimal

class Gauge(Base):
    """Reads one
    pressure.

    More detail.
    """
    def read(self, scale):
        # Because it drifts.
        return scale.apply("Units")
def helper(): ...
--- book lab/g.py: Gauge
'''


@pytest.fixture
def text(make):
    def text(workspace, *style):
        fixture = make(workspace)
        with fixture.workspace() as opened:
            return hover(opened, *fixture.at_cursor(), *style).text.replace(fixture.uri(""), "ROOT")

    return text


def test_a_declaration(text):
    assert text(SOURCE + "--- book docs/lab/g.py_docs.md: Ga$0uge").split("\n\n") == [
        "```python\nclass Gauge(Base)\n```",
        "class `lab.g.Gauge`",
        "Reads one pressure.",
        "[lab/g.py:4](ROOT/lab/g.py#L4) · [docs page](ROOT/docs/lab/g.py_docs.md) · listed in 2 keyword files",
    ]


@pytest.mark.parametrize(
    ("word", "verdict", "quoted"),
    [
        ("Architecture", "a template word", "## Architecture & Design"),
        ("Because", "a word in a comment", "# Because it drifts."),
        ("Units", "a word in a string", 'return scale.apply("Units")'),
        ("return", "a language keyword", 'return scale.apply("Units")'),
        ("scale", "a local", "def read(self, scale):"),
        ("apply", "a member", 'return scale.apply("Units")'),
        ("Decimal", "imported from outside the workspace", "from decimal import Decimal"),
        ("Base", "used in the code", "class Gauge(Base):"),
        ("Vanished", "listed here, but not a word of lab/g.py", ""),
    ],
)
def test_a_mere_word(text, word, verdict, quoted):
    shown = text(SOURCE + f"--- book docs/lab/g.py_docs.md: $0{word}", PLAIN)
    assert shown.startswith(f"{word} is {verdict}")
    assert quoted in shown


def test_a_link_tells_of_the_origin_and_not_what_the_page_says(text):
    shown = text(SOURCE + "--- notes.md\n[pa$0ge](docs/lab/g.py_docs.md)", PLAIN)
    assert shown.startswith("docs/lab/g.py_docs.md · docs page · ")
    assert shown.endswith("About lab/g.py (Python).\n\nGauges for the lab.\n\nDeclares Gauge, helper.")


def test_a_doc_comments_tags_end_its_first_paragraph(text):
    source = "--- g.js\n/**\n * Reads it.\n * @param {number} a The first.\n */\nfunction read(a) {}\n"
    assert text(source + "--- book g.js: re$0ad", PLAIN).split("\n\n")[2] == "Reads it."


def test_a_name_of_the_standard_library(text):
    shown = text("--- g.h\nstd::vector<int> all();\n--- book g.h: vec$0tor", PLAIN)
    assert shown.startswith("vector is imported from outside the workspace")


def test_a_title(text):
    shown = text(SOURCE + "--- docs/lab/g.py_kw.md\n# Key$0words: `lab/g.py`", PLAIN)
    assert shown.startswith("lab/g.py · Python · 241 bytes · 13 lines\n\nGauges for the lab.")


def test_a_page_is_quoted_only_where_there_is_no_origin(text):
    page = "--- docs/g.py_docs.md\n# Documentation: `g.py`\n\nIt measures.\n--- docs/g.py_kw.md\n# Keywords: g.py\n"
    shown = text(page + "--- notes.md\n[pa$0ge](docs/g.py_docs.md)", PLAIN)
    assert shown.endswith("About g.py, which is missing.\n\nThe page says: “It measures.”")


def test_an_entry_without_its_origin_says_what_is_missing(text):
    page = "# Keyword Index: `docs/g.h_docs.md`\n\n### Classes\n\n- **`Ga$0uge`**: [docs](./g.h_docs.md_docs.md)\n"
    shown = text("--- docs/docs/g.h_docs.md_kw.md\n" + page, PLAIN)
    assert "Gauge is listed for g.h." in shown
    assert "Missing from the workspace: g.h, docs/g.h_docs.md." in shown


@pytest.mark.parametrize("name", ["f", "Word"])
def test_text_from_files_adds_no_link_image_or_html(text, name):
    attack = "![i](http://a.example/i.png) [l](command:x) <img src=x> http://b.example ``` Word"
    shown = text(f'--- g.py\ndef f(a="{attack}"):\n    """{attack}"""\n--- book g.py: $0{name}')
    html = pyromark.html(shown)
    assert "<img" not in html
    assert html.count("<a ") == html.count('<a href="ROOT/') > 0
