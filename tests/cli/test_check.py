import os
import shutil
import subprocess

import pytest

from kwlsp.diagnostics.fixing import fix_all
from tests.diagnostics.book import DOCS, PAGE, Book, check_book

FAULTS = "[a](Op.py_docs.md) [b](gone.md) â†’"


@pytest.fixture
def book(make):
    return Book(make, FAULTS, {})


@pytest.fixture
def check(kwlsp, book):
    return lambda *words: kwlsp(book.fixture, "check", *words)


@pytest.fixture
def codes(check):
    return lambda *words: [each["code"] for each in check("--format", "json", *words).json]


def test_text(check, book):
    ran, line = check(), book.read().count("\n")
    assert ran.status == 1
    assert f"{PAGE}:{line}:24: warning[broken-link] 'gone.md' does not exist" in ran.out
    assert f"{line:>6} | {FAULTS}\n       | {' ' * 23}^^^^^^^\n" in ran.out
    assert ran.out.endswith(
        "3 findings in 1 of 2 pages:\n"
        "       1  case-mismatch      1 fixable with --fix\n"
        "       1  broken-link        1 fixable with --unsafe-fixes\n"
        "       1  mojibake           1 fixable with --fix\n"
    )
    assert check() == ran  # from the cache


def test_json_keeps_every_occurrence(check, book):
    book.replace(FAULTS, "[b](gone.md#x) " * 12)
    found = check("--format", "json").json
    assert len(found) == 12
    expected = {
        "path": PAGE,
        "line": book.read().count("\n"),
        "column": 5,
        "severity": "warning",
        "target": "gone.md#x",
    }
    assert expected.items() <= found[0].items()
    assert check().out.count("warning[") == 1


def test_github_and_sarif(check, book):
    line = book.read().count("\n")
    lines = check("--format", "github").out.splitlines()
    assert lines[1].startswith(
        f"::warning file={PAGE},line={line},endLine={line},col=24,endColumn=31,title=broken-link::"
    )
    assert lines[2].startswith("::notice ")
    (run,) = check("--format", "sarif").json["runs"]
    assert len(run["tool"]["driver"]["rules"]) == 13
    assert [each["level"] for each in run["results"]] == ["warning", "warning", "note"]
    where = run["results"][1]["locations"][0]["physicalLocation"]
    assert (where["artifactLocation"]["uri"], where["region"]["startColumn"]) == (PAGE, 24)


def test_choosing_codes(check, codes, book):
    assert codes("--select", "mojibake,broken-link") == ["broken-link", "mojibake"]
    assert codes("--ignore", "mojibake", "--ignore", "broken-link") == ["case-mismatch"]
    assert check("--select", "mojibake").status == 0
    book.write("kwlsp.toml", '[severity]\nmojibake = "error"\nbroken-link = "off"')
    assert codes() == ["case-mismatch", "mojibake"]
    assert check("--select", "mojibake").status == 1
    assert codes("--select", "broken-link") == ["broken-link"]


def test_paths(codes, book):
    for name in ("README.md", "index.md", "docs/lib/other/index.md"):
        book.write(name, "[a](#none)")
    assert codes("README.md", "lib/op.py", DOCS) == codes("docs/lib/other") == codes("index.md") == ["broken-anchor"]
    assert len(codes()) == len(codes("docs")) == len(codes(".", PAGE)) == 4
    book.write("kwlsp.toml", 'exclude = ["docs/lib/other/"]')
    assert codes("docs/lib/other/index.md") == []


@pytest.mark.parametrize("many_files", [0, 1000])
def test_the_cache_follows_what_a_page_depends_on(codes, book, monkeypatch, many_files):
    monkeypatch.setattr(
        "kwlsp.index.batches._MANY_FILES", many_files
    )  # from there on, workers compare fingerprints too
    assert "broken-link" in codes()
    book.write("docs/lib/gone.md", "").replace("limit = 1", "", "lib/op.py").replace("Limit", "X", "lib/op.py")
    assert codes() == ["outdated-page", "stale-keyword", "stale-keyword", "case-mismatch", "mojibake"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--select", "broken-lnik"], "did you mean 'broken-link'?"),
        (["none.md"], "does not exist"),
        (["lib/op.py"], "not a Markdown file"),
        (["--root", "lib"], "has no keyword file"),
        (["--update-baseline"], "needs --baseline"),
        (["--baseline", "none.json"], "--update-baseline writes"),
        (["--baseline", "lib/op.py", "--update-baseline"], "not a kwlsp baseline"),
        (["--diff", "--format", "json"], "prints a patch"),
    ],
)
def test_what_cannot_run_gets_one_line(check, words, message):
    ran = check(*words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_a_misspelt_comment_gets_the_nearest_code(check, book):
    book.replace(FAULTS, "<!-- kwlsp: ignore mojibak -->")
    ran = check("--format", "json")
    assert (ran.status, ran.json) == (0, [])
    assert "did you mean 'mojibake'?" in ran.err


def test_a_book_without_its_sources_suggests_root(check, book):
    assert "--root" not in check().out
    before = book.read()
    assert "--root" in check("--root", "docs", "--unsafe-fixes", "--select", "broken-link").out
    assert book.read() == before.replace("[b](gone.md)", "b")


def test_baseline(check, codes, book):
    accept = "--baseline", "accepted.json"
    assert check(*accept, "--update-baseline").status == 0
    book.replace("## Notes", "Moved\n\ndown.\n\n## Notes")
    assert check(*accept) == (0, "No findings in 2 pages, besides 3 in the baseline.\n", "")
    book.replace("â†’", "â†’ [again](gone.md)")
    assert codes(*accept) == ["broken-link"]
    check(*accept, "--update-baseline", DOCS)  # keeps what it holds for other files
    assert codes(*accept) == ["broken-link"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_fix_changes_no_other_byte(check, book, encoding):
    text = book.read().replace("\n", "\r\n", 5).replace("\n\n", "\r\r", 1).rstrip() + " 😀\f\u2028  "
    book.write(PAGE, text.encode(encoding))
    ran = check("--fix")
    assert (ran.status, "Fixed 2 findings in 1 file." in ran.out) == (1, True)
    fixed = text.replace("(Op", "(op").replace("â†’", "→")
    assert (book.fixture.folder / PAGE).read_bytes() == fixed.encode(encoding)


def test_fix_keeps_the_mode_and_windows_1252(check, book):
    text = book.read().replace("â†’", "é").replace("→", "-")
    book.write(PAGE, text.encode("cp1252"))
    file = book.fixture.folder / PAGE
    file.chmod(0o640)
    mode = file.stat().st_mode
    assert check("--fix", "--unsafe-fixes").status == 0
    assert file.read_bytes() == text.replace("(Op", "(op").replace("[b](gone.md)", "b").encode("cp1252")
    assert file.stat().st_mode == mode


def test_fix_skips_a_file_that_changed_since_it_was_read(book):
    with book.fixture.workspace() as workspace:
        found, edited = check_book(workspace), "New\n" + book.read()
        book.write(PAGE, edited)
        assert list(fix_all(workspace, lambda: found, False).skipped.values()) == ["it changed since it was read"]
    assert book.read() == edited


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_is_the_patch_that_fix_makes(check, book):
    before = "\ufeff" + book.read().replace("(Op.py_docs.md", "(Op.py_docs.md#no").replace("\n", "\r\n").rstrip()
    book.write(PAGE, before)
    ran = check("--diff", "--unsafe-fixes")
    assert (ran.status, book.read()) == (1, before)
    subprocess.run(["git", "apply"], input=ran.out.encode(), cwd=book.fixture.folder, check=True, capture_output=True)
    assert book.read() == book.write(PAGE, before).fixed(unsafe=True) != before
    assert check("--diff", "--unsafe-fixes")[:2] == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file names with control characters")
@pytest.mark.parametrize("words", [[], ["--diff"], *(["--format", each] for each in ("json", "github", "sarif"))])
def test_names_stay_text(check, book, words):
    book.write("::stop,\x1b[2J\n::error::x_kw.md", "- `a` \x1b[31m ##[error]x [a](%1B%0A::error::%25.md) â†’\n")
    lines = check(*words).out.split("\n")
    assert not any("\x1b" in line or line.lstrip().startswith(("::error", "::stop")) for line in lines)
    assert any("stop" in line for line in lines)
