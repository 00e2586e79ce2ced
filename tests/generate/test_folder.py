"""Where the book goes, and what else is there."""

import os

import pytest

from kwlsp.generate.book import Book
from kwlsp.generate.folder import RefusedError, check_folder, configured_folder
from kwlsp.generate.subjects import LEFT
from kwlsp.server.generating import jobs_for_all_folders
from kwlsp.server.view import SessionView
from tests.generate.books import SHOP, afresh, contents, git, needs_git, read, reasons


def test_the_settings_are_remembered_and_flags_win(make, generate):
    fixture = make(
        SHOP + "    --- pyproject.toml\n    [tool.kwlsp.generate]\n    out = 'notes/book'\n    source = false\n"
    )
    assert (generate(fixture).json["book"], generate(fixture, "--check").status) == ("notes/book", 0)
    assert "Original Source" not in read(fixture, "notes/book/shop/cart.py_docs.md")
    generate(fixture, "--out", "other", "--source")
    assert "Original Source" in read(fixture, "other/shop/cart.py_docs.md")


@pytest.mark.parametrize(
    ("line", "message"),
    [("out = 3", "generate.out must be a path"), ("source = 'no'", "true or false"), ("ot = 'x'", "mean 'out'")],
)
def test_a_bad_setting_is_named(make, generate, line, message):
    assert message in generate(make(f"--- kwlsp.toml\n[generate]\n{line}\n")).err


def test_the_settings_cannot_put_the_book_outside_the_repository(make, generate, tmp_path):
    ran = generate(make("--- kwlsp.toml\n[generate]\nout = '../elsewhere'\n"))
    assert (ran.status, "outside the repository" in ran.err, (tmp_path / "elsewhere").exists()) == (2, True, False)


@pytest.mark.parametrize("folder", ["D:/book", "//server/share/book"])
def test_refuses_another_drive(make, folder):
    with make(SHOP).workspace() as workspace, pytest.raises(RefusedError, match="on another drive"):
        check_folder(workspace, Book("C:/shop", folder))


@pytest.mark.parametrize(
    ("config", "text", "site"),
    [
        ("docs/conf.py", "", "Sphinx"),
        ("docs/source/conf.py", "", "Sphinx"),
        ("mkdocs.yml", "site_name: Shop\n", "MkDocs"),
        ("mkdocs.yml", "docs_dir: './docs/' # here\n", "MkDocs"),
        ("mkdocs.yml", "docs_dir: manual\n", None),
        ("docusaurus.config.ts", "", "Docusaurus"),
        ("docs/docusaurus.config.js", "", "Docusaurus"),
        ("website/docusaurus.config.js", "docs: {\n  path: '../docs',\n}", "Docusaurus"),
        ("website/docusaurus.config.js", "", None),
    ],
)
def test_warns_of_a_documentation_site(make, generate, config, text, site):
    fixture = make("--- a.py\n")
    fixture.write(config, text)
    ran = generate(fixture)
    assert (ran.status, f"{site} site ({config})" in ran.err and "--out" in ran.err) == (0, bool(site))
    assert generate(fixture, "--out", "book").err == ""
    fixture.write("kwlsp.toml", "generate.out = 'docs'\n")
    assert generate(fixture).err == ""


def test_what_a_replaced_book_leaves_is_named_and_never_documented(make, generate, kwlsp):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n--- docs/report.md\n# Done\n--- docs/state/run,1.json\n{}\n")
    left = {"docs/report.md": LEFT, "docs/state/run,1.json": LEFT}
    assert reasons(generate(fixture, "--force"), "skipped") == left
    assert generate(fixture, "--check").status == 0
    fixture.write("docs/guide.md", "# Guide\n")
    assert reasons(generate(fixture), "skipped") == left
    assert [name for name in contents(fixture, "docs/docs") if name.endswith("_kw.md")] == ["guide.md_kw.md"]
    assert kwlsp(fixture, "check", "--format", "json").json == []
    assert [*reasons(generate(fixture, "--include", "report.md"), "skipped")] == ["docs/state/run,1.json"]


def respell(fixture, old, new):
    os.rename(fixture.folder / old, fixture.folder / "between")
    os.rename(fixture.folder / "between", fixture.folder / new)


def test_a_folder_that_keeps_the_wrong_case_is_named(make, generate, any_case, monkeypatch):
    fixture = make("--- Lib/a.py\nx = 1\n--- Lib/Deep/b.py\ny = 1\n")
    generate(fixture)
    fixture.write("docs/Lib/photo.png", b"\0")
    respell(fixture, "Lib", "lib")
    rename = os.rename

    def refuse(old, new):
        if str(new).endswith("lib"):
            raise OSError(16, "busy")
        rename(old, new)

    monkeypatch.setattr(os, "rename", refuse)
    ran = generate(fixture)
    assert (ran.status, reasons(ran, "kept")["docs/Lib"]) == (1, "links need it renamed to lib, which failed: busy")
    assert "Lib/photo.png" in contents(fixture)


@pytest.mark.parametrize("tracked", [False, pytest.param(True, marks=needs_git)])
@pytest.mark.parametrize("mine", [False, True])
def test_a_folder_that_is_renamed_to_another_case_gets_a_clean_book(make, generate, kwlsp, any_case, tracked, mine):
    """A file of the user's keeps the book's old folder alive."""
    fixture = make("--- Lib/a.py\nx = 1\n--- Lib/Deep/b.py\ny = 1\n--- main.py\n")
    generate(fixture)
    if mine:
        fixture.write("docs/Lib/photo.png", b"\0")
    if tracked:  # Where case is ignored, git goes on listing the old spelling, and only that.
        git(fixture, "init")
        git(fixture, "add", "-A")
        fixture.write(".git/info/exclude", "/lib/\n")
    respell(fixture, "Lib", "lib")
    assert (generate(fixture).status, generate(fixture, "--check").status) == (0, 0)
    assert kwlsp(fixture, "check", "--format", "json").json == []
    assert "lib/Deep/b.py_kw.md" in contents(fixture)
    assert {name: page for name, page in contents(fixture).items() if name.endswith(".md")} == afresh(fixture, kwlsp)


def test_an_existing_folder_in_another_case_is_the_default_one(make, generate, any_case):
    fixture = make("--- a.py\n--- Docs/guide.txt\n")
    with fixture.workspace() as workspace:
        [job] = jobs_for_all_folders(SessionView(workspaces={fixture.root: workspace}))
        assert job.book.folder == configured_folder(workspace) == fixture.path("Docs")
        check_folder(workspace, job.book)
    assert generate(fixture).json["book"] == "Docs"
