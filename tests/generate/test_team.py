"""A book in a repository that several people change: branches, merges and renames."""

import re
from pathlib import Path

import pytest

from kwlsp.features.moves import edits_for_moves
from kwlsp.features.rename import rename
from kwlsp.generate.subjects import RENAMED
from kwlsp.generate.updating import EDITED
from tests.generate.books import afresh, append, apply_edits, contents, git, needs_git, read, reasons

pytestmark = needs_git


@pytest.fixture
def repository(shop, kwlsp):
    shop.write("shop/shelf.py", "def restock(): ...\n")
    shop.write("shop/wares.py", "import shop.prices\n\n\ndef weigh(): ...\n")
    kwlsp(shop, "generate")
    git(shop, "init", "-b", "main")
    commit(shop)
    return shop


@pytest.fixture
def branch(repository, kwlsp):
    """Make a branch off main that appends to some files, regenerates, and then appends to some pages."""

    def branch(name, sources, pages=None):
        git(repository, "checkout", "-b", name, "main")
        for path, text in sources.items():
            repository.write(path, (read(repository, path) if (repository.folder / path).exists() else "") + text)
        assert kwlsp(repository, "generate").status == 0
        for path, text in (pages or {}).items():
            repository.write(path, read(repository, path).replace("\n\n", f"\n\n{text}\n\n", 1))
        commit(repository)

    return branch


def commit(fixture):
    git(fixture, "add", "-A")
    git(fixture, "commit", "-m", "Change")


def unmerged(fixture):
    return git(fixture, "diff", "--name-only", "--diff-filter=U").split()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"shop/cart.py": "def add(): ...\n"}, {"shop/wares.py": "def zero(): ...\n"}),
        ({"shop/aisle.py": "def browse(): ...\n"}, {"shop/yard.py": "def unload(): ...\n"}),
        ({"shop/prices.py": "def net(): ...\n"}, {"shop/aisle.py": "import shop.prices\n"}),
        ({"shop/shelf.py": "# Tidy.\n"}, {"shop/aisle.py": "import shop.shelf\n"}),
        ({"shop/aisle.py": "import shop.prices\n"}, {"shop/yard.py": "import shop.prices\n"}),
        ({"shop/aisle.py": "from shop.prices import TAX\n"}, {"shop/yard.py": "from shop.prices import TAX\n"}),
    ],
)
def test_branches_that_change_different_files_merge_to_a_current_book(repository, branch, generate, ours, theirs):
    branch("theirs", theirs)
    branch("ours", ours)
    git(repository, "merge", "theirs")
    assert generate(repository, "--check").status == 0
    repository.write("shop/cart.py", "")
    assert generate(repository).status == 0


def test_branches_that_change_different_manifests_merge_to_a_current_book(repository, branch, generate):
    for name in "abcdef":
        repository.write(f"crates/{name}/src/lib.rs", "")
        needed = "" if name == "a" else 'a = { path = "../a" }\n'
        repository.write(f"crates/{name}/Cargo.toml", f'[package]\nname = "{name}"\n[dependencies]\n{needed}')
    generate(repository)
    commit(repository)
    branch("theirs", {"crates/c/Cargo.toml": 'b = { path = "../b" }\n'})
    branch("ours", {"crates/f/Cargo.toml": 'e = { path = "../e" }\n'})
    git(repository, "merge", "theirs")
    assert generate(repository, "--check").status == 0


def conflict(repository, branch, *how, pages=None):
    """Both branches add a function to the end of one file, and the source is resolved to a third."""
    original = read(repository, "shop/cart.py")
    branch("theirs", {"shop/cart.py": "\n\ndef pay(): ...\n", "shop/shelf.py": "def zero(): ...\n"}, pages)
    branch("ours", {"shop/cart.py": "def pack(): ...\n"})
    git(repository, *how, "theirs", check=False)
    assert {"docs/keywords.md", "docs/shop/cart.py_docs.md"} <= set(unmerged(repository))
    repository.write("shop/cart.py", original + "def park(): ...\n")


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    "how", [["merge"], ["-c", "merge.conflictStyle=diff3", "merge"], ["rebase"], ["cherry-pick"], ["merge", "--squash"]]
)
def test_conflicts_are_repaired(repository, branch, generate, kwlsp, how, committed):
    conflict(repository, branch, *how)
    if committed:
        commit(repository)
    assert generate(repository).json["kept"] == []
    assert contents(repository) == afresh(repository, kwlsp)


def test_conflicts_that_were_resolved_by_taking_both_sides_are_repaired(repository, branch, generate, kwlsp):
    conflict(repository, branch, "merge")
    for page in unmerged(repository):
        lines = read(repository, page).splitlines(keepends=True)
        repository.write(page, "".join(line for line in lines if not line.startswith(("<<<<", "====", ">>>>"))))
    commit(repository)
    assert generate(repository).json["kept"] == []
    assert contents(repository) == afresh(repository, kwlsp)


def test_a_conflicted_page_with_a_persons_words_is_kept(repository, branch, generate):
    committed = {"docs/keywords.md": "Ask in the shop.", "docs/shop/cart.py_kw.md": "Carts are going away."}
    conflict(repository, branch, "merge", pages=committed)
    typed = "docs/shop/cart.py_docs.md"
    repository.write(typed, read(repository, typed).replace("=======\n", "=======\nWhich is right?\n", 1))
    before = [read(repository, page) for page in (*committed, typed)]
    assert reasons(generate(repository), "kept") == dict.fromkeys([*committed, typed], EDITED)
    assert [read(repository, page) for page in (*committed, typed)] == before


def test_a_conflict_between_whole_pages_is_repaired_without_git(shop, generate, kwlsp):
    page, ours = "docs/shop/prices.py_docs.md", read(shop, "docs/shop/prices.py_docs.md")
    append(shop, "shop/prices.py", "def net(): ...\n")
    generate(shop)
    shop.write(page, f"<<<<<<< ours\n{ours}=======\n{read(shop, page)}>>>>>>> theirs\n")
    shop.write("shop/prices.py", "def gross(): ...\n")
    assert generate(shop).status == 0
    assert contents(shop) == afresh(shop, kwlsp)


def test_deleting_lines_of_a_page_is_an_edit(repository, generate):
    page = "docs/shop/cart.py_docs.md"
    repository.write(page, read(repository, page).replace("## Overview\n", ""))
    assert reasons(generate(repository), "kept") == {page: EDITED}


@pytest.mark.parametrize(
    ("old", "new"), [("shop/cart.py", "shop/trolley.py"), ("shop", "store"), ("docs/shop", "docs/x")]
)
def test_the_edits_of_a_rename_are_not_a_persons(shop, generate, kwlsp, old, new):
    with shop.workspace() as workspace:
        edits = edits_for_moves(workspace, {shop.path(old): shop.path(new)})
    assert edits
    apply_edits(edits)
    (shop.folder / old).rename(shop.folder / new)
    assert generate(shop).status == 0
    assert {name: page for name, page in contents(shop).items() if not name.startswith("x/")} == afresh(shop, kwlsp)


@pytest.mark.parametrize("heading", ["### class [`Cart", "## Declarations"])
def test_renaming_a_heading_edits_only_its_page(shop, generate, heading):
    with shop.workspace() as workspace:
        page = workspace.files.read(shop.path("docs/shop/cart.py_docs.md"))
        edits = rename(workspace, page, page.string.index(heading) + len("### c"), "Trolleys")
    assert len({edit.location.path for edit in edits}) > 1
    apply_edits(edits)
    assert reasons(generate(shop), "kept") == {"docs/shop/cart.py_docs.md": EDITED}


@pytest.mark.parametrize("name", ["notes.md", "cart.txt", "old/README.md"])
def test_a_renamed_page_is_not_documented(shop, generate, name):
    (shop.folder / "docs/old").mkdir()
    (shop.folder / "docs/shop/cart.py_docs.md").rename(shop.folder / "docs" / name)
    ran = generate(shop)
    assert (ran.json["written"], reasons(ran, "skipped")) == (["docs/shop/cart.py_docs.md"], {f"docs/{name}": RENAMED})
    assert name in contents(shop)


def test_warns_of_pages_that_git_ignores(repository, kwlsp):
    assert kwlsp(repository, "generate").err == ""
    repository.write(".gitignore", "local*\n!local.py\n")
    repository.write("local.py", "x = 1\n")
    for words in (["generate"], ["generate"], ["generate", "--check"]):
        ran = kwlsp(repository, *words)
        assert (ran.status, "git ignores 2 pages of the book, such as docs/local.py_docs.md" in ran.err) == (0, True)


def test_warns_only_once_of_a_book_that_git_ignores_whole(repository, kwlsp):
    repository.write(".gitignore", "/book\n")
    assert "git ignores" in kwlsp(repository, "generate", "--out", "book").err
    assert kwlsp(repository, "generate", "--out", "book").err == ""


def test_diff_is_a_patch_that_does_what_a_run_would(repository, kwlsp):
    assert kwlsp(repository, "generate", "--diff")[:2] == (0, "")
    append(repository, "shop/cart.py", "def tab():\n\treturn 'é'\n")
    repository.write("shop/new shelf.py", "x = 1\n")
    (repository.folder / "shop/shelf.py").unlink()
    before, ran = contents(repository), kwlsp(repository, "generate", "--diff")
    assert (ran.status, contents(repository), "2 pages to remove" in ran.err) == (1, before, True)
    repository.write("../book.patch", ran.out)
    git(repository, "apply", "../book.patch")
    assert contents(repository) == afresh(repository, kwlsp)
    assert kwlsp(repository, "generate", "--diff", "--format", "json").status == 2


def test_the_hook_documents_what_is_staged_and_fails_until_its_pages_are(repository, kwlsp):
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    hook = re.search(r"entry: kwlsp (generate.*)", hooks)[1].split()
    repository.write("scratch.py", "x = 1\n")
    assert kwlsp(repository, *hook).status == 0
    repository.write("shop/till.py", "x = 1\n")
    git(repository, "add", "shop/till.py")
    for _ in range(2):
        ran = kwlsp(repository, *hook)
        assert (ran.status, "2 pages of the book yet; run `git add docs`" in ran.err) == (1, True)
    git(repository, "add", "docs")
    assert (kwlsp(repository, *hook).status, "scratch.py_kw.md" in contents(repository)) == (0, False)
