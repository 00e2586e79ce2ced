import os
import unicodedata

import pytest

from kwlsp.pages import reader
from tests.diagnostics.book import DOCS, PAGE, check_book

FILES = {
    "docs/lib/café op.md": "",
    "docs/lib/my op.md": "",
    "docs/lib/ops.md": "# Ops\n",
    "docs/lib/a(1).md": "",
    "docs/lib/100%.md": "",
    "docs/lib/paper.pdf": "text",
    unicodedata.normalize("NFD", "docs/lib/naïve.md"): "",
    "docs/guide/intro.md": "# Intro\n",
}


@pytest.mark.parametrize(
    "text",
    [
        "[a](caf%C3%A9%20op.md) [a](café%20op.md) [a](<café op.md>) [a](caf&eacute;%20op.md)",
        "[a](<my op.md>) [a](<my op.md> 'title') [a]( ops.md )",
        r"[a](a(1).md) [a](a\(1\).md) [a](a%281%29.md) [a](100%25.md) [a](naïve.md) [a](ops.md?plain=1#ops)",
        "[a](https://example.org/a%20b.md) [a](vscode://x/y) [a](mailto:a@example.org) [a](//example.org/x) <ftp://x>",
        "[a](/lib) [a](/lib/) [a](/lib/op.py) [a](/) [a](..) [a](.) [a](../guide/) [a]()",
        "## ⚙️ 設定\n[a](#%EF%B8%8F-設定)",
        "## `__init__`\n[a](#__init__)",
        "## Args\n## Args\n[a](#args-1) [a](#args) [a](#Args)",
        '<a id="k"></a>\n\n[a](#k)',
        '<a name="k">\n\n[a](#k)',
        "### K {#k}\n[a](#k) [a](#user-content-k)",
        "Setext\n---\n[a](#setext) [a](#) [a](#top) [a](#:~:text=x)",
        "[a](../../lib/op.py#L3) [a](../../lib/op.py#L1-L3) [a](ops.md#L1) [a](paper.pdf#page=2)",
        "<!-- [a](gone.md) -->\n\n```\nfns[i](x)\n```\n\n`[a](gone.md)` \\[a](gone.md)\n\n    [a](gone.md)",
        "- [x] port\n- [ ] other\n\nw[i] and w[i][j] and [^1]",
        "[a][r] [r] w[i]\n\n[r]: ops.md#ops",
    ],
)
def test_sound(book, text):
    assert book(text, **FILES).found() == []


def test_front_matter_has_no_links(book):
    sound = book("[r]: op.py_docs.md")
    assert sound.write(PAGE, "---\ntags: [gpu][x]\nsee: '[a](gone.md)'\n---\n" + sound.read()).found() == []


@pytest.mark.parametrize(
    ("text", "code", "marked", "safe", "unsafe"),
    [
        ("[a](gone.md)", "broken-link", "gone.md", None, "a"),
        ("[*a*](gone.md#x 't')", "broken-link", "gone.md#x", None, "*a*"),
        ("![a](gone.png)", "broken-link", "gone.png", None, "a"),
        ('<img src="gone.png">', "broken-link", "gone.png", None, None),
        ("[a][r] [r]\n\n[r]: gone.md\nx", "broken-link", "gone.md", None, "a r\n\nx"),
        ("[a][q]\n\n[r]: ops.md", "broken-link", "q", None, "a\n\n[r]: ops.md"),
        ("[a](opz.md)", "broken-link", "opz.md", None, "a"),
        ("[a](../../../../far.md)", "broken-link", "../../../../far.md", None, None),
        ("[a](guide/intro.md#intro)", "broken-link", "guide/intro.md#intro", "[a](../guide/intro.md#intro)", None),
        ("[a](../../../lib/op.py#L2)", "broken-link", "../../../lib/op.py#L2", "[a](../../lib/op.py#L2)", None),
        ("[a](op.py)", "broken-link", "op.py", "[a](../../lib/op.py)", None),
        ("[a](docs/op.py_docs.md)", "broken-link", "docs/op.py_docs.md", "[a](op.py_docs.md)", None),
        ("[a](../ops.md#no)", "broken-link", "../ops.md#no", "[a](ops.md#no)", "[a](ops.md)"),
        ("[a](Ops.md)", "case-mismatch", "Ops.md", "[a](ops.md)", None),
        ("[a](<./My Op.md>)", "case-mismatch", "./My Op.md", "[a](<./my%20op.md>)", None),
        ("[a](/LIB/)", "case-mismatch", "/LIB/", "[a](/lib/)", None),
        (
            "[a](../Guide/intro.md#intro)",
            "case-mismatch",
            "../Guide/intro.md#intro",
            "[a](../guide/intro.md#intro)",
            None,
        ),
        ("[a](ops.md#no)", "broken-anchor", "ops.md#no", None, "[a](ops.md)"),
        ("[a](#notes-1)", "broken-anchor", "#notes-1", None, "a"),
        ("[a](/lib/op.py#L4)", "broken-anchor", "/lib/op.py#L4", None, "[a](/lib/op.py)"),
    ],
)
def test_faults_and_their_fixes(book, text, code, marked, safe, unsafe):
    broken = book(text, **FILES)
    assert broken.found() == [(code, marked)]
    assert broken.notes() == (safe or text)
    assert broken.notes(unsafe=True) == (unsafe or safe or text)


@pytest.mark.parametrize(
    ("headings", "fragment", "meant"),
    [
        ("## Class: `Limit`", "limit", "class-limit"),
        ("## `book::Limit` struct", "limit", "booklimit-struct"),
        ("## def run(a, b)", "run", "def-runa-b"),
        ("## 2. Setup", "setup", "2-setup"),
        ("## Method: `__init__`", "__init__", "method-__init__"),
        ("## Using `Limit`", "limit", None),
        ("## Include Directives", "directives", None),
        ("## File: `order.h`", "h", None),
        ("## Class: `LimitPool`", "limit", None),
        ("## Function: `stop_backtest`", "start_backtest", None),
        ("## Function: `add`\n## Function: `add`", "add", None),
    ],
)
def test_an_anchor_is_only_moved_to_its_own_name(book, headings, fragment, meant):
    broken = book(f"[a](h.md#{fragment})", **{"docs/lib/h.md": headings})
    assert broken.notes() == f"[a](h.md#{meant or fragment})"


def test_an_entry_tells_the_case_of_its_anchor(book):
    broken = book().replace("## Architecture", "## Class: `Limit`\n## Architecture", DOCS)
    for name in ("Limit", "limit"):
        broken.replace(f"`{name}`**: [op.py_docs.md](./op.py_docs.md", f"`{name}`**: [{name}](./op.py_docs.md#limit")
    assert "[Limit](./op.py_docs.md#class-limit)" in broken.fixed()
    assert "[limit](../../lib/op.py#L3)" in broken.read()


@pytest.mark.parametrize(("target", "namesake"), [("x.py_docs.md", "docs/x.py_docs.md"), ("../../a/", "docs/a/x.md")])
def test_a_namesake_does_not_replace_what_is_gone(book, target, namesake):
    assert book(f"[a]({target})", **{namesake: ""}).notes() == f"[a]({target})"


def test_a_missing_page_is_a_broken_link_and_nothing_more(book):
    broken = book("[a](op.py_docs.md#x)", **{"docs/op.py_docs.md": "# Another\n"})
    for name in (DOCS, "lib/op.py"):
        (broken.fixture.folder / name).unlink()
    assert {(each.code, each.fix.safe) for each in broken.findings()} == {("broken-link", False)}


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_file_beside_the_workspace_is_neither_read_nor_written(book, tmp_path):
    outside = tmp_path / "secret_kw.md"
    outside.write_text("# secret [a](gone.md)\n")
    broken = book("[a](out_kw.md#x)")
    (broken.fixture.folder / "docs/lib/out_kw.md").symlink_to(outside)
    assert broken.found() == [("broken-link", "out_kw.md#x")]
    assert broken.found("docs/lib/out_kw.md") == [("unreadable-file", "")]
    broken.fixed(unsafe=True)
    assert outside.read_text() == "# secret [a](gone.md)\n"


def test_a_line_of_brackets(book):
    assert book("[" * 50_000 + "[a](gone.md)").found() == [("broken-link", "gone.md")]


def test_a_page_that_many_indexes_link_into_is_parsed_once(book, monkeypatch):
    monkeypatch.setattr("kwlsp.vfs.files._CACHED_CHARACTERS", 0)
    notes = {f"docs/note{n}.md": f"# Note {n}\n" for n in range(10)}
    links = "".join(f"- [note](../note{n}.md#note-{n})\n" for n in range(10))
    indexes = {f"docs/{letter}/keywords.md": links for letter in "abc"}
    parsed, parse = [], reader.parse
    monkeypatch.setattr(reader, "parse", lambda string, *options: parsed.append(string) or parse(string, *options))
    with book(**notes, **indexes).fixture.workspace() as workspace:
        assert [finding for finding in check_book(workspace).findings if finding.code == "broken-anchor"] == []
    assert [parsed.count(text) for text in notes.values()] == [1] * 10


def test_a_renamed_heading_breaks_its_links_in_the_next_revision(book):
    renamed = book("[a](ops.md#ops)", **FILES)
    with renamed.fixture.workspace() as workspace:
        assert list(check_book(workspace).findings) == []
        renamed.write("docs/lib/ops.md", "# Operators\n")
        assert [finding.code for finding in check_book(workspace).findings] == ["broken-anchor"]


@pytest.mark.parametrize("pages", ["", "--- book pkg/sub/a.py: a\n"], ids=["no book", "book"])
@pytest.mark.parametrize(
    ("written", "existing", "fixed"),
    [
        ("README.md", "pkg/sub/README.md", "../../../pkg/sub/README.md"),
        ("./README.md", "pkg/sub/readme.md", "../../../pkg/sub/readme.md"),
        ("../README.md", "pkg/README.md", "../../../pkg/README.md"),
        ("../README.md", "pkg/sub/README.md", None),
        ("README.md", "pkg/README.md", None),
        ("README.md", "other/README.md", None),
    ],
)
def test_a_folders_page_is_not_sent_to_another_folders_readme(make, kwlsp, pages, written, existing, fixed):
    page = "docs/pkg/sub/index.md"
    fixture = make(f"--- README.md\n--- {existing}\n--- pkg/sub/a.py\na = 1\n{pages}--- {page}\n[readme]({written})")
    kwlsp(fixture, "check", page, "--fix")
    assert (fixture.folder / page).read_text() == f"[readme]({fixed or written})"


@pytest.mark.parametrize(
    ("target", "files", "safe", "unsafe"),
    [
        ("../db.h#L1", ["include/db.h"], "[a](../../include/db.h#L1)", None),
        ("../../db.h", ["include/db.h", "build/db.h", "node_modules/x/db.h"], "[a](../../include/db.h)", None),
        ("../net/db.h", ["include/net/db.h", "include/db.h"], "[a](../../include/net/db.h)", None),
        ("logo.png", ["web/logo.png"], None, "[a](../../web/logo.png)"),
        ("../db.h", ["include/db.h", "tests/db.h"], None, "a"),
        ("../db.h", ["build/db.h"], None, "a"),
        ("../net/db.h", ["include/db.h"], None, "a"),
        ("../../lib/db.h", ["include/db.h", "docs/lib/db.h_docs.md"], None, "a"),
    ],
)
def test_a_link_goes_to_the_only_file_of_its_name(book, target, files, safe, unsafe):
    broken = book(f"[a]({target})", **dict.fromkeys(files, "\n")).write(".gitignore", "build/\n")
    assert broken.notes() == (safe or f"[a]({target})")
    assert broken.notes(unsafe=True) == (unsafe or safe)


def test_a_cached_repair_is_withdrawn_when_a_namesake_appears(book, kwlsp):
    broken = book("[a](../db.h)", **{"include/db.h": "", "tests/deep/other.h": ""})
    assert [finding["fix"] for finding in kwlsp(broken.fixture, "check", "--format", "json").json] == ["safe"]
    broken.write("tests/deep/db.h", "")
    assert [finding["fix"] for finding in kwlsp(broken.fixture, "check", "--format", "json").json] == ["unsafe"]
