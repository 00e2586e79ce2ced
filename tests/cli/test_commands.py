import subprocess
import sys

import pytest

from kwlsp import __version__

BOOK = """
--- lab/g.py
class Gauge:
    '''Reads a pressure.'''
    def read(self): ...
--- book lab/g.py: Gauge Wobble
--- book docs/lab/g.py_docs.md: Architecture Gauge
"""
PAGE = "docs/docs/lab/g.py_docs.md_kw.md"


def test_symbols(make, kwlsp):
    fixture = make(BOOK)
    assert kwlsp(fixture, "symbols", "g.Gauge", "--format", "json").json == [
        {"name": "Gauge", "kind": "class", "container": "lab.g", "path": "lab/g.py", "line": 1, "column": 7}
        | {"signature": "class Gauge", "summary": "Reads a pressure."}
    ]
    assert kwlsp(fixture, "symbols", "read").out.splitlines() == [
        "read   method  lab.g.Gauge  lab/g.py:3:9",
        "Gauge  class   lab.g        lab/g.py:1:7  Reads a pressure.",
    ]
    assert kwlsp(fixture, "symbols", "zzzzz", "--format", "json")[:2] == (1, "[]\n")


@pytest.mark.parametrize("where", [[], ["--in", PAGE]])
def test_show(make, kwlsp, where):
    shown = kwlsp(make(BOOK), "show", "Gauge", *where, "--format", "json").json
    [definition] = shown["definitions"]
    assert (shown["name"], definition["path"], definition["line"], definition["column"]) == ("Gauge", "lab/g.py", 1, 7)
    assert "Reads a pressure." in shown["hover"]


def test_show_finds_a_name_that_the_list_cut_off(make, kwlsp):
    assert kwlsp(make(BOOK), "show", "read", "--in", PAGE).out.endswith("\nlab/g.py:3:9\n")


def test_show_of_an_unknown_name(make, kwlsp):
    ran = kwlsp(make(BOOK), "show", "Nothing", "--format", "json")
    assert (ran.status, ran.json["definitions"]) == (1, [])


def test_inspect(make, kwlsp):
    assert kwlsp(make(BOOK), "inspect", PAGE, "--format", "json").json == {
        "subject": "docs/lab/g.py_docs.md",
        "docs_page": "docs/docs/lab/g.py_docs.md_docs.md",
        "origin": "lab/g.py",
        "missing": [],
        "entries": [
            {"name": "Architecture", "kind": "identifier", "line": 13},
            {"name": "Gauge", "kind": "identifier", "line": 14},
        ],
    }


@pytest.mark.parametrize("flags", [[], ["--rebuild"]])
def test_index(make, kwlsp, flags):
    fixture = make(BOOK)
    kwlsp(fixture, "index")
    report = kwlsp(fixture, "index", *flags, "--format", "json").json
    assert report["books"] == [{"root": "docs", "keyword_files": 2, "entries": 4}]
    assert (report["declared_entries"], report["sources"], report["declarations"]) == (2, 1, 2)
    assert "2 of the entries (50%)" in kwlsp(fixture, "index").out


def test_the_root_is_the_enclosing_repository(make, kwlsp):
    fixture = make(BOOK + "--- .git/HEAD\n")
    fixture.folder /= "docs"
    assert kwlsp(fixture, "symbols", "Gauge", "--format", "json").json[0]["path"] == "lab/g.py"


def test_a_book_that_is_the_root_finds_its_sources_in_the_repository(make, kwlsp):
    found = kwlsp(make(BOOK + "--- .git/HEAD\n"), "symbols", "Gauge", "--root", "docs", "--format", "json").json
    assert found[0]["path"] == "../lab/g.py"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["simbols", "x"], "did you mean 'symbols'?"),
        (["symbols"], "see `kwlsp symbols --help`"),
        (["symbols", "x", "--format", "xml"], "invalid choice"),
        (["--wat"], "unrecognized arguments: --wat"),
        (["symbols", "x", "--root", "nowhere"], "nowhere does not exist"),
        (["symbols", "x", "--root", "lab/g.py"], "is not a folder"),
        (["check", "--root", "lab"], "kwlsp generate"),
        (["inspect", "gone_kw.md"], "does not exist"),
        (["inspect", "lab/g.py"], "is not a keyword file"),
        (["inspect", "docs"], "cannot be read"),
        (["inspect", PAGE, "--root", "lab"], "is outside the workspace"),
        (["index", "--log-file", "no/such/folder/log"], "cannot write the log"),
    ],
)
def test_what_cannot_run_gets_one_line(make, kwlsp, words, said):
    ran = kwlsp(make(BOOK), *words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert said in ran.err


def test_one_bad_file_does_not_stop_the_rest(make, kwlsp):
    fixture = make(BOOK)
    fixture.write("docs/blob_kw.md", bytes(range(256)))
    ran = kwlsp(fixture, "symbols", "Gauge", "--format", "json")
    assert (ran.status, ran.json[0]["path"]) == (0, "lab/g.py")


def test_names_cannot_drive_the_terminal(make, kwlsp, monkeypatch):
    fixture = make("--- g.py\ndef f():\n    '''\x1b]0;x\x07'''\n--- book g.py: f Red\x1b[31m")
    for words in (["symbols", "Red"], ["show", "f"], ["inspect", "docs/g.py_kw.md"]):
        out = kwlsp(fixture, *words).out
        assert "\x1b" not in out
        assert "\\x1b" in out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert kwlsp(fixture, "symbols", "f").out.startswith("\x1b[1mf\x1b[0m")


def test_the_log_goes_to_a_file(make, kwlsp):
    fixture = make(BOOK)
    kwlsp(fixture, "index", "--log-level", "info", "--log-file", "log.txt")
    assert "keywords: read 2 of 2 files" in (fixture.folder / "log.txt").read_text()


def test_python_dash_m_imports_neither_lsprotocol_nor_the_workspace(make):
    fixture = make(BOOK + "--- argparse.py\nraise SystemExit('ran')\n--- lsprotocol.py\nraise SystemExit('ran')")
    command = [sys.executable, "-X", "importtime", "-m", "kwlsp", "symbols", "Gauge"]
    ran = subprocess.run(command, cwd=fixture.folder, capture_output=True, text=True)
    assert ran.stdout.startswith("Gauge")
    assert "lsprotocol" not in ran.stderr


def test_check_imports_no_source_parser(make):
    command = [sys.executable, "-X", "importtime", "-m", "kwlsp", "check"]
    ran = subprocess.run(command, cwd=make(BOOK).folder, capture_output=True, text=True)
    assert "page" in ran.stdout
    assert [name for name in ("kwlsp.source.source", "_outline", "tree_sitter") if name in ran.stderr] == []


def test_version_and_help(make, kwlsp):
    fixture = make("")
    assert kwlsp(fixture, "--version") == (0, f"kwlsp {__version__}\n", "")
    assert "\n  generate " in kwlsp(fixture, "--help").out
