"""Which files get pages."""

import os
import shutil
import subprocess

import pytest

from kwlsp.pages.omissions import UNREAD
from tests.generate.books import SHOP, contents, reasons

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links, pipes or a shell")

IGNORING = """
    --- .gitignore
    *.log
    /build/
    !
    docs/
    --- a.log
    --- build/a.py
    --- lib/.gitignore
    !kept.log
    /here.py
    out/
    --- lib/kept.log
    --- lib/here.py
    --- lib/out/a.py
    --- lib/build/here.py
    --- kwlsp.toml
    exclude = ["vendor/", "*.toml", ".gitignore"]
    --- vendor/a.py
    --- node_modules/a.js
"""


def git(fixture, *words):
    subprocess.run(["git", *words], cwd=fixture.folder, check=True, capture_output=True)


def documented(fixture, folder="docs"):
    return sorted(name.removesuffix("_docs.md") for name in contents(fixture, folder) if name.endswith("_docs.md"))


@pytest.mark.parametrize("how", ["no repository", "not git's .git", pytest.param("git", marks=needs_git)])
def test_leaves_out_what_is_ignored_or_excluded(make, kwlsp, how):
    fixture = make(IGNORING)
    if how == "git":
        git(fixture, "init")
    if how != "no repository":
        fixture.write(".git/info/exclude", "mine.py\n")
        fixture.write("mine.py", "")
    assert reasons(kwlsp(fixture, "generate", "--format", "json"), "skipped") == {"lib/kept.log": UNREAD}
    assert documented(fixture) == ["lib/build/here.py"]
    assert kwlsp(fixture, "generate", "--check").status == 0


@needs_git
def test_git_ignores_no_tracked_file(make, kwlsp):
    fixture = make(IGNORING)
    git(fixture, "init")
    git(fixture, "add", "--force", "build/a.py")
    kwlsp(fixture, "generate")
    assert "build/a.py" in documented(fixture)


@needs_git
@needs_posix
def test_runs_no_program_that_the_repository_names(make, kwlsp):
    fixture = make(SHOP)
    git(fixture, "init")
    git(fixture, "add", ".")
    git(fixture, "config", "core.fsmonitor", "touch ran; false")
    assert kwlsp(fixture, "generate").status == 0
    assert not (fixture.folder / "ran").exists()
    git(fixture, "ls-files", "--others")
    assert (fixture.folder / "ran").exists()


def test_says_what_it_skips(make, kwlsp):
    fixture = make("--- .env.example\nKEY=\n--- key.py\nSTART = '-----BEGIN PRIVATE KEY-----'")
    files = {".env": "", "a/.env.local": "", "id_rsa": ""}
    expected = dict.fromkeys(files, "it looks like a secret")
    files |= {"a.png": b"\x89PNG\0\0\0\1", "big.txt": "x" * 4_100_000, "Index.md/a.py": "", "inner/.git": ""}
    for name, text in files.items():
        fixture.write(name, text)
    ran = kwlsp(fixture, "generate", "--format", "json")
    assert reasons(ran, "skipped") == expected | {
        ".env.example": UNREAD,
        "a.png": "it is binary",
        "big.txt": "it is 4.1 MB, and the limit is 4.0 MB",
        "Index.md": "it is a folder with the name of a page",
        "inner": "it is another git repository",
    }
    assert (ran.status, documented(fixture)) == (0, ["key.py"])
    assert "skipped a.png: it is binary\n" in kwlsp(fixture, "generate").out


@needs_posix
def test_follows_no_link_and_opens_no_pipe(make, kwlsp, tmp_path):
    fixture = make("--- a.py\n--- .env\nKEY=1")
    (tmp_path / "outside.txt").write_text("outside")
    for name, target in {"out.txt": tmp_path / "outside.txt", "up": tmp_path, "env.txt": ".env"}.items():
        (fixture.folder / name).symlink_to(target)
    os.mkfifo(fixture.folder / "pipe")
    odd = ["line\nbreak", "back\\slash", "n" * 250]
    for name in odd:
        fixture.write(name, "")
    ran = kwlsp(fixture, "generate", "--format", "json")
    assert set(reasons(ran, "skipped")) == {".env", "out.txt", "up", "env.txt", "pipe", *odd}
    assert (ran.status, documented(fixture)) == (0, ["a.py"])


def test_never_documents_the_pages_of_a_book(make, kwlsp):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n--- docs/index.md\n--- docs/sub.md\n--- site/index.md\n# Home")
    fixture.write("docs/report.md", "# Generated too")
    fixture.write("notes/x_kw.md", "- stray")
    fixture.write("notes/b.md", "")
    for folder in ("one", "two/deep", "one"):
        assert kwlsp(fixture, "generate", "--out", folder).status == 0
        assert documented(fixture, folder) == ["a.py", "notes/b.md", "site/index.md"]


def test_nothing_to_document(make, kwlsp):
    fixture = make("--- .env\n")
    ran = kwlsp(fixture, "generate")
    assert (ran.status, "No file to document" in ran.out, contents(fixture)) == (1, True, {})
