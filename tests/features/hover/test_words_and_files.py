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


@pytest.mark.parametrize(
    ("file", "source", "verdict"),
    [
        ("a.h", "#include <Lab/gauge.h>", "part of the path in the include of Lab/gauge.h."),
        (
            "a.h",
            "#include <Lab/gone.h>",
            "part of the path in the include of Lab/gone.h, which is not in the workspace.",
        ),
        ("p/a.py", "from .gone import Lab", "imported from .gone, but p/gone.py is missing."),
        ("a.py", "from p.gone import Lab", "imported from p.gone, but p/gone.py is missing."),
        ("a.py", "from p import Lab", "imported from p/__init__.py, where no declaration of it is found."),
        ("a.py", "from elsewhere.deep import Lab", "imported from outside the workspace, from elsewhere.deep."),
    ],
)
def test_a_word_of_an_import(text, file, source, verdict):
    shown = text(f"--- Lab/gauge.h\n--- p/__init__.py\n--- {file}\n{source}\n--- book {file}: L$0ab", PLAIN)
    assert shown.startswith(f"Lab is {verdict}\n")


OTHERS = "--- far/tank.h\n/// Holds water.\nstruct WaterTank {};\nstruct Water {};\n--- book far/tank.h: Water\n"


def test_a_word_in_a_comment_gets_a_guess(text):
    shown = text(OTHERS + "--- a.h\n// Fills a WaterTank.\n--- book a.h: Water$0Tank", PLAIN)
    assert shown.startswith("WaterTank is a word in a comment.")
    assert "A guess: it probably means this, from far/tank.h:2.\n\nstruct WaterTank" in shown
    assert "Holds water." in shown


def test_an_english_word_gets_no_guess(text):
    assert "guess" not in text(OTHERS + "--- a.h\n// Water flows.\n--- book a.h: Wa$0ter", PLAIN)


@pytest.mark.parametrize(("name", "place"), [("Pump", "pump.h:1"), ("WaterTank", "far/tank.h:2")])
def test_an_entry_of_a_missing_file_gets_a_guess(text, name, place):
    page = f"--- docs/pump.cpp_kw.md\n# Keyword Index: `pump.cpp`\n\n- **`$0{name}`**: x\n"
    shown = text(OTHERS + "--- pump.h\nclass Pump {};\n" + page, PLAIN)
    assert f"A guess: it probably means this, from {place}." in shown


def test_the_title_of_a_keyword_file_judges_its_list(make):
    fixture = make(SOURCE + "--- book lab/g.py: helper Because Architecture")
    with fixture.workspace() as workspace:
        shown = hover(workspace, fixture.path("docs/lab/g.py_kw.md"), 4, PLAIN).text
    assert shown.endswith("Of this page's 3 entries, 1 leads to a declaration.\n\nIt does not list Gauge.")
