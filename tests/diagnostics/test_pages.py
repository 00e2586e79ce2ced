"""The codes that are not about links, silencing, and folding."""

import pytest

from kwlsp.diagnostics.grouping import folded
from kwlsp.diagnostics.misreading import repaired
from tests.diagnostics.book import DOCS, PAGE, check_book
from tests.fixture import Fixture
from tests.page_templates import docs_page, keyword_page
from tests.reference import reference

FENCED = "x = 1\n```\n[a](gone.md) â†’ <!-- kwlsp: ignore-file broken-fence -->\n````\n"


def test_a_broken_fence_is_one_finding_and_one_run_mends_the_page_about_the_page(book):
    outer, inner = f"docs/{DOCS}_docs.md", docs_page("lib/op.py", FENCED)
    broken = book(**{"lib/op.py": FENCED, DOCS: inner, outer: docs_page(DOCS, inner)})
    broken.write(f"docs/{DOCS}_kw.md", keyword_page(DOCS, []))
    for name in (DOCS, outer):
        assert broken.found(name) == [("broken-fence", "```")]
    assert broken.fixed(name=DOCS) == inner.replace(f"```\n{FENCED}\n```", f"`````\n{FENCED}\n`````")
    assert f"`````\n{inner}\n`````\n" in broken.read(outer)
    assert broken.found(DOCS) == broken.found(outer) == []


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("Index: `lib/op.py`", "Index: `lib/other.py`", "lib/other.py"),
        ("Index: `lib/op.py`", "Index: `src/op.py`", "src/op.py"),
        ("[lib/op.py]", "[lib/other.py]", "lib/other.py"),
        ("[lib/op.py](../../lib/op.py)", "[lib/gone.py](../../lib/gone.py)", "lib/gone.py"),
        ("(../../lib/op.py)", "(../../lib/other.py)", "../../lib/other.py"),
        ("**Folder**: `lib`", "**Folder**: `src`", "src"),
    ],
)
def test_the_majority_corrects_a_header(book, old, new, marked):
    broken = book(**{"lib/other.py": ""})
    sound = broken.read()
    assert broken.replace(old, new).found() == [("subject-mismatch", marked)]
    assert broken.fixed() != sound
    assert broken.fixed(unsafe=True) == sound


@pytest.mark.parametrize("name", ["docs/lib/other.py_kw.md", "docs/src/op.py_kw.md"])
def test_a_page_in_the_wrong_place_is_not_rewritten(book, name):
    broken = book(**{name: keyword_page("lib/op.py", ["Limit"])})
    assert [each.fix for each in broken.findings(name) if each.code == "subject-mismatch"] == [None]


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("docs/lib/op_py_kw.md", "# Keywords: op.py\n\n**File**: `lib/op.py`"),
        ("docs/lib/op_kw.md", "# Keywords: `lib/op.py`\n\n**Folder**: `docs/lib/`"),
        ("docs/root/top.py_kw.md", "# Keywords: top.py\n\n**File**: `./top.py`\n**Folder**: `root`"),
        ("docs/lib/op.py_kw.md", "# Keywords: op.py\n\n**File**: `/home/me/project/lib/op.py`"),
        ("docs/lib/op.py_kw.md", "# Keywords: op.py\n\n**File**: `lib\\op.py`"),
        ("docs/lib_op.py_kw.md", "# Keywords: lib/op.py"),
        ("docs/lib/api_docs.md", "# API Documentation"),
    ],
)
def test_other_ways_to_name_the_same_file(book, name, header):
    assert book(**{name: f"{header}\n\n## Keywords\n\n- `Limit`\n", "top.py": "Limit"}).found(name) == []


def test_missing_section(book):
    broken = book().replace("## Architecture & Design", "## 🏗 Architecture & Design", DOCS)
    assert broken.found() == []
    broken.replace("## 🏗 Architecture & Design", "## Plan", DOCS)
    broken.replace("limit = 1\n", "limit = 1\n## Architecture & Design\n", DOCS)
    assert broken.found() == [("missing-section", "Architecture & Design")]
    assert "Architecture" in broken.fixed()
    assert "Architecture" not in broken.fixed(unsafe=True)


def test_stale_and_repeated_entries(book):
    broken = book(**{PAGE: keyword_page("lib/op.py", ["LIMIT", "backtest", "lib", "Gone", "backtest", "Gone"])})
    repeats = [("duplicate-keyword", "backtest"), ("duplicate-keyword", "Gone")]
    assert broken.found() == [("stale-keyword", "Gone"), *repeats, ("stale-keyword", "Gone")]
    assert broken.fixed(unsafe=True) == keyword_page("lib/op.py", ["LIMIT", "backtest", "lib"])


def test_a_long_list_is_judged_like_a_short_one(book):
    names = [f"Name{number}" for number in range(1000, 1700)]
    files = {PAGE: keyword_page("lib/op.py", names), "lib/op.py": "_".join(names[1:]).lower()}
    assert book(**files).found() == [("stale-keyword", "Name1000")]


def test_two_groups_may_list_one_name(book):
    assert book().replace("### Identifiers", "### Classes\n\n- **`Limit`**: x\n\n### Identifiers").found() == []


def test_removing_an_entry_reaches_the_page_about_the_page(book):
    outer = f"docs/{PAGE}_kw.md"
    files = {PAGE: keyword_page("lib/op.py", ["Limit", "Gone"]), outer: keyword_page(PAGE, ["Limit", "Gone"])}
    broken = book(**files, **{f"docs/{PAGE}_docs.md": docs_page(PAGE, files[PAGE])})
    assert broken.fixed(unsafe=True, name=outer) == keyword_page(PAGE, ["Limit"])


@pytest.mark.parametrize("text", ["a → b", "café", "it’s", "設定", "😀", "привет", "voilà tout", "⚙️", "É", "Żółć", "π"])
def test_mojibake_is_undone_however_often_it_happened(text):
    def misread(text):
        return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())

    assert repaired(misread(text)) == repaired(misread(misread(text))) == text


@pytest.mark.parametrize("text", ["«CAFÉ»", "„groß“", "3×½", "“IRMÃ”", "café…”", "váš…", "“Å”", "Úštěk", "à\xa0: é"])
def test_honest_text_is_no_mojibake(text):
    assert repaired(text) == text


def test_mojibake_is_the_one_cause(book):
    broken = book("[a](cafÃ©.md) [b](thÃ©.md)", **{"docs/lib/café.md": "", "docs/lib/thÃ©.md": ""})
    broken.write("lib/op.py", broken.read("lib/op.py") + "naïve = fiancÃ©e")
    broken.replace("`limit`", "`naÃ¯ve`").replace("`start_backtest`", "`fiancÃ©e`")
    assert broken.found() == [("mojibake", "Ã©")]
    assert broken.notes() == "[a](café.md) [b](thÃ©.md)"
    assert broken.found() == []


@pytest.mark.parametrize("content", [b"\0\1\2" * 50, b"Once upon a time there was prose.\n"])
def test_unreadable(book, content):
    assert [each.code for each in book(**{PAGE: content}).findings()] == ["unreadable-file"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("<!-- kwlsp: ignore broken-link -->\n[a](x.md)\n[a](y.md)", ["y.md"]),
        ("<!--kwlsp:ignore broken-link-->\n\n[a](x.md) [a](#y)", ["#y"]),
        ("<!-- kwlsp: ignore broken-link, broken-anchor -- built later -->\n[a](x.md) [a](#y)", []),
        ("<!-- kwlsp: ignore broken-link -->\n<!-- kwlsp: ignore broken-anchor -->\n[a](x.md) [a](#y)", []),
        ("[a](x.md) [a](#y)\n\n<!-- kwlsp: ignore-file broken-link -->", ["#y"]),
        ("`<!-- kwlsp: ignore-file broken-link -->`\n[a](x.md)", ["x.md"]),
        ("<!-- kwlsp: ignor broken-link -->\n[a](x.md)", ["ignor", "x.md"]),
        ("<!-- kwlsp: ignore -->\n[a](x.md)", ["ignore", "x.md"]),
    ],
)
def test_comments_silence(book, text, left):
    assert [marked for _, marked in book(text).found()] == left


@pytest.mark.parametrize(("count", "shown"), [(10, 11), (11, 2)])
def test_more_than_ten_to_one_file_fold(book, count, shown):
    assert len(folded(book("[a](x.md) " * count + "[a](y.md)").findings())) == shown


def test_a_file_shows_a_thousand(book):
    shown = folded(book("".join(f"[a](x{n}.md)\n" for n in range(1200))).findings())
    assert len(shown) == 1000
    assert "200 more" in shown[-1].finding.message


def test_no_dialect_has_a_false_alarm():
    for folder in filter(lambda each: each.is_dir(), reference("dialects").iterdir()):
        with Fixture(folder).workspace() as workspace:  # each is one file, without what it links to
            assert {each.code for each in check_book(workspace).findings} <= {"broken-link", "duplicate-keyword"}


def test_each_missing_page_of_a_sample_is_reported_once():
    with Fixture(reference("samples")).workspace() as workspace:
        found = check_book(workspace).findings
    pages = {each.location.path for each in found}
    assert len(pages) == 5
    for page in pages:
        shown = folded([each for each in found if each.location.path == page])
        assert [each.finding.code for each in shown] == ["broken-link", "broken-link", "mojibake"]
