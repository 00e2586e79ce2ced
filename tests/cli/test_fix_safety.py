"""`--fix` and `--update-baseline` lose nothing, whatever the file."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.base import paths
from kwlsp.cli.main import main
from kwlsp.diagnostics.engine import findings
from kwlsp.workspace.workspace import Workspace
from tests.diagnostics.book import CODES, PAGE, Book
from tests.fixture import build

HAS_SYMLINKS = os.name != "nt"
needs_symlinks = pytest.mark.skipif(not HAS_SYMLINKS, reason="symlinks need a privilege")

WRONG_CASE = "[a](Op.py_docs.md)"
NOTES = "docs/lib/index.md"


@pytest.fixture
def book(make):
    book = Book(make, "", {})
    (book.fixture.folder / ".git").mkdir(exist_ok=True)
    return book


@pytest.fixture
def check(kwlsp, book):
    return lambda *words: kwlsp(book.fixture, "check", *words)


def data(book, name=NOTES):
    return (book.fixture.folder / name).read_bytes()


def run_patched(book, setup, *words):
    """Run the command line in a process of its own, after the statements `setup`."""
    program = f"import os, sys\nfrom kwlsp.cli.main import main\n{setup}\nsys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-P", "-c", program, *words]
    return subprocess.run(command, cwd=book.fixture.folder, capture_output=True, text=True)


@pytest.mark.parametrize("names", [[], ["docs/index.md"]])
@needs_symlinks
def test_a_page_is_not_fixed_through_a_symlink(check, book, names):
    text = "[src](a.py) [gone](gone.md) â†’\n"
    book.write("README.md", text).write("a.py", "")
    (book.fixture.folder / "docs/index.md").symlink_to("../README.md")
    found = check("--unsafe-fixes", "--format", "json", *names).json
    assert book.read("README.md") == text
    assert [(finding["target"], finding["fix"]) for finding in found] == [("gone.md", None), ("â†’", None)]
    assert "symbolic link to 'README.md'" in found[0]["message"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("登录 路径", "gbk"), ("Він пішов.", "cp1251"), ("[a](файл.md) [表](x.md)", "shift_jis")]
)
def test_another_encoding_is_left_alone(check, book, text, encoding):
    book.write(NOTES, text.encode(encoding))
    check("--unsafe-fixes")
    assert data(book) == text.encode(encoding)


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("name", ["José", "設定です"])
def test_a_cut_character_is_reported_where_it_is(check, book, bom, name):
    before = bom + f"# {name}\r\n[a]({name}.md)\r\nend ".encode() + b"\xe2\x86"
    book.write(NOTES, before).write(f"docs/lib/{name}.md", f"[back](index.md#{name.lower()})")
    (finding,) = check("--unsafe-fixes", "--format", "json", NOTES, f"docs/lib/{name}.md").json
    assert data(book) == before
    assert (finding["code"], finding["line"], finding["column"]) == ("unreadable-file", 3, 5)
    assert f"not valid UTF-8 at line 3 (byte 0xE2 at offset {len(before) - 2})" in finding["message"]


def test_a_cut_character_in_the_subject_makes_no_entry_stale(book):
    book.replace("`limit`", "`größe`").write("lib/op.py", "Limit start_backtest größe ".encode() + b"\xc3")
    assert book.found() == []


def test_windows_1252_gets_only_ascii_fixes(check, book):
    text = f"café {WRONG_CASE} [b](Thé.md)\n"
    book.write(NOTES, text.encode("cp1252")).write("docs/lib/thé.md", "")
    diff = subprocess.run(
        [sys.executable, "-m", "kwlsp", "check", "--diff"], cwd=book.fixture.folder, capture_output=True
    )
    assert b"+" + text.replace("Op", "op").encode("cp1252") in diff.stdout
    (finding,) = check("--fix", "--format", "json").json
    assert (finding["target"], finding["fix"]) == ("Thé.md", None)
    assert data(book) == text.replace("Op", "op").encode("cp1252")


def test_utf16_without_a_mark_gets_the_cause_and_the_remedy(check, book):
    book.write(NOTES, WRONG_CASE.encode("utf-16-le"))
    (finding,) = check("--fix", "--format", "json").json
    assert finding["code"] == "unreadable-file"
    assert "UTF-16 without a byte order mark, which must be saved as UTF-8" in finding["message"]


@pytest.mark.parametrize(
    "form", ["`{}`", "```py\n{}\n```", "> ~~~\n> {}\n> ~~~", "    {}", "a <code>{}</code>", "<pre>\n\n{}\n\n</pre>"]
)
def test_code_is_left_as_written(check, book, form):
    code = form.format("assert mend('Ã©') == 'é'")
    book.write(NOTES, f"cafÃ©\n\n{code}\n\ncafÃ©\n")
    assert check("--fix").status == 0
    assert book.read(NOTES) == f"café\n\n{code}\n\ncafé\n"


def test_a_leading_slash_is_the_repository(check, book):
    book.write(NOTES, "[p](/docs/lib/op.py_docs.md) [q](/lib/op.py_docs.md)")
    assert check("--fix", "--root", "docs").status == 0
    assert book.read(NOTES) == "[p](/docs/lib/op.py_docs.md) [q](/docs/lib/op.py_docs.md)"


def test_a_leading_slash_in_a_submodule_is_the_submodule(check, book):
    book.write("vendor/.git", "gitdir: x").write("vendor/a.md", "").write("vendor/README.md", "[a](/a.md)")
    assert check("--fix", "vendor/README.md").status == 0
    assert book.read("vendor/README.md") == "[a](/a.md)"


def test_a_link_that_works_outside_the_workspace_is_kept(check, book):
    book.write(NOTES, "[a](../../../LICENSE)").write("LICENSE", "")
    assert check("--format", "json").json[0]["fix"] == "safe"
    (book.fixture.folder.parent / "LICENSE").write_text("another")
    check("--unsafe-fixes")
    assert book.read(NOTES) == "[a](../../../LICENSE)"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of a process's files")
def test_the_baseline_survives_a_full_disk(check, book):
    update = "--baseline", "accepted.json", "--update-baseline"
    check(*update)
    before = data(book, "accepted.json")
    book.write(NOTES, "".join(f"[a](gone{number}.md)\n" for number in range(50)))
    limit = """
import resource, kwlsp.cli.check_baseline as module
write = module.write
module.write = lambda *given: (resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)), write(*given))"""
    ran = run_patched(book, limit, "check", *update)
    assert (ran.returncode, "cannot write the baseline" in ran.stderr) == (2, True)
    assert data(book, "accepted.json") == before
    assert not list(book.fixture.folder.glob(".*tmp"))


@pytest.mark.parametrize(("link", "target", "name"), [("b.json", "b.json", "b.json"), ("out", "", "out/b.json")])
@needs_symlinks
def test_a_symlink_does_not_lead_the_baseline_outside(check, book, tmp_path, link, target, name):
    (book.fixture.folder / link).symlink_to(tmp_path / target)
    ran = check("--baseline", name, "--update-baseline")
    assert (ran.status, "outside the workspace" in ran.err) == (2, True)
    assert not (tmp_path / "b.json").exists()


def test_a_baseline_may_be_named_outside(check, book, tmp_path):
    book.write(NOTES, WRONG_CASE)
    assert check("--baseline", tmp_path / "b.json", "--update-baseline").status == 0
    assert check("--baseline", tmp_path / "b.json").status == 0


def test_hard_links_are_not_split(check, book):
    book.write(NOTES, WRONG_CASE)
    (book.fixture.folder / "twin.txt").hardlink_to(book.fixture.folder / NOTES)
    assert "was not fixed: it has 2 hard links" in check("--fix").err
    assert book.read(NOTES) == WRONG_CASE
    assert (book.fixture.folder / NOTES).samefile(book.fixture.folder / "twin.txt")


def test_extended_attributes_are_kept(check, book):
    file = book.write(NOTES, WRONG_CASE).fixture.folder / NOTES
    try:
        os.setxattr(file, "user.tag", b"red")
    except (AttributeError, OSError):
        pytest.skip("needs a Linux file system with extended attributes")
    with patch("os.setxattr", side_effect=PermissionError(1, "Operation not permitted")):
        assert "extended attributes cannot be kept" in check("--fix").err
    assert book.read(NOTES) == WRONG_CASE
    assert check("--fix").status == 0
    assert (book.read(NOTES), os.getxattr(file, "user.tag")) == (WRONG_CASE.lower(), b"red")


@pytest.mark.parametrize("names", [[], [NOTES]])
def test_the_next_run_removes_what_a_killed_one_left(check, book, names):
    book.write(NOTES, WRONG_CASE)
    assert run_patched(book, "os.replace = lambda *_: os._exit(9)", "check", "--fix").returncode == 9
    assert len(list(book.fixture.folder.rglob("*.kwlsp-tmp"))) == 1
    assert book.read(NOTES) == WRONG_CASE
    assert check("--fix", *names).status == 0
    assert not list(book.fixture.folder.rglob("*.kwlsp-tmp"))


def test_a_second_generate_waits_for_the_first(make, kwlsp, tmp_path, monkeypatch):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    fixture = make("--- a.py\ndef alpha(): ...\n--- b.py\ndef beta(): ...\n")
    command = [sys.executable, "-P", "-m", "kwlsp", "generate"]
    replace, second = os.replace, []

    def start_second_during_a_write(source, target):
        if not second:
            second.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
            assert "waiting for another kwlsp" in second[0].stderr.readline()
        replace(source, target)

    with patch("os.replace", start_second_during_a_write):
        assert kwlsp(fixture, "generate").status == 0
    assert "up to date" in second[0].communicate()[0]
    assert (second[0].returncode, list(temporary.iterdir())) == (0, [])


def test_the_documented_command_runs_nothing_from_the_folder(book):
    assert "`python -P -m kwlsp`" in (Path(__file__).parents[2] / "docs/cli.md").read_text(encoding="utf-8")
    book.write("types.py", "raise SystemExit(9)")
    command = [sys.executable, "-P", "-m", "kwlsp", "check", PAGE]
    assert subprocess.run(command, cwd=book.fixture.folder, capture_output=True).returncode == 0


# The page of the property is a list of these. A link's text is its number, so that it can be found again.
TARGETS = [
    *("op.py_docs.md", "Op.py_docs.md", "op.py", "lib/op.py", "../lib/op.py", "../../lib/op.py", "gone.md", "café.md"),
    *("Café.md", "thÃ©.md", "/docs/lib/op.py_docs.md", "/lib/op.py", "/lib/op.py_docs.md", "../../../lib/op.py"),
]
PROSE = ["cafÃ©", "â†’", "José", "登录 路径", "Він пішов.", "😀", "`Ã©`", "\n```\nÃ©\n```", "\tend  "]
LINES = st.lists(st.tuples(st.sampled_from(TARGETS + PROSE), st.sampled_from(["\n", "\r\n", "\r", " "])), max_size=12)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "cp1251", "gbk"]
# Each is where the file really is, and a symlink with its target.
PLACES = [
    *[(NOTES, None, None)] * 3,
    ("README.md", NOTES, "../../README.md"),
    ("lib/notes.md", NOTES, "../../lib/notes.md"),
    ("lib/index.md", "docs/lib/more", "../../lib"),
]
ROOTS = ["repo", "repo/docs", "repo/docs/lib", "alias", "repo/shortcut"]
if not HAS_SYMLINKS:
    PLACES, ROOTS = PLACES[:1], ROOTS[:3]


def reached(top, file, target):
    path = top / target[1:] if target.startswith("/") else file.parent / target
    return path.resolve() if path.exists() else None


def reported_changes(root, path):
    with Workspace(paths.absolute(root)) as workspace:
        fixes = [finding.fix for finding in findings(workspace, paths.absolute(path), CODES)] if path.exists() else []
    return sorted(change for fix in fixes if fix and fix.safe for change in fix.changes)


def with_changes(before, encoding, changes):
    """Splice the changes into the bytes, without kwlsp's decoder. In their offsets, CR LF is one character."""
    if not changes:
        return before
    codec = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(encoding, encoding)
    try:
        text = before.decode(codec if codec.startswith("utf") else "utf-8")
        codec = codec if codec.startswith("utf") else "utf-8"
    except UnicodeDecodeError:
        text, codec = before.decode("latin-1"), "latin-1"
    bom = next((mark for mark in ("\ufeff", "ï»¿") if text.startswith(mark)), "")
    units = ["\r\n" if unit == "\0" else unit for unit in text[len(bom) :].replace("\r\n", "\0")]
    for start, end, new in reversed(changes):
        units[start:end] = [new]
    return (bom + "".join(units)).encode(codec)


@settings(max_examples=120)
@given(
    LINES,
    st.sampled_from(ENCODINGS),
    st.sampled_from([b"", b"", b"", b"\xc3"]),
    st.sampled_from(PLACES),
    st.sampled_from(ROOTS),
    st.booleans(),
)
def test_fix_changes_only_what_it_reports(lines, encoding, cut, place, root_name, has_git):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        top, root = folder / "repo", folder / root_name
        fixture = build(
            top, "--- lib/op.py\nx = 1\n--- book lib/op.py: x\n--- docs/lib/café.md\n--- docs/lib/thÃ©.md\n"
        )
        if has_git:
            (top / ".git").mkdir()
        if HAS_SYMLINKS:
            (folder / "alias").symlink_to("repo/docs")
            (top / "shortcut").symlink_to("docs/lib")
        text = "".join((f"[{n}]({it})" if it in TARGETS else it) + end for n, (it, end) in enumerate(lines))
        before = ("\ufeff" * (encoding == "utf-16-be") + f"# Notes\n\n{text}").encode(encoding, "ignore") + cut
        real, symlink, symlink_target = place
        file = top / real
        fixture.write(real, before)
        if symlink:
            (top / symlink).symlink_to(symlink_target)
        seen_as = top / "docs/lib/more/index.md" if symlink and symlink != NOTES else top / NOTES
        changes = reported_changes(root, root / seen_as.relative_to(root.resolve()))

        assert main(["check", "--fix", "--root", str(root)]) in (0, 1)
        after = file.read_bytes()
        assert after == with_changes(before, encoding, changes)
        old, new = (content.decode(encoding, "replace") for content in (before, after))
        for number, (target, _) in enumerate(lines):
            if f"[{number}]({target})" in old and (destination := reached(top, file, target)):
                written = new.partition(f"[{number}](")[2].partition(")")[0]
                assert reached(top, file, unquote(written)) == destination
        main(["check", "--fix", "--root", str(root)])
        assert file.read_bytes() == after
