import os

import pytest


def found(fixture):
    with fixture.workspace() as workspace:
        return sorted(map(workspace.relative, workspace.index.tree.files("_kw.md")))


def test_what_is_walked(make):
    kept = ["docs/.ci/a_kw.md", "ignored/a_kw.md", "old/keep_kw.md", "venv/a_kw.md"]
    skipped = [".git/a_kw.md", "web/node_modules/p/a_kw.md", "env/lib/a_kw.md", "old/a_kw.md", "x/tmp/a_kw.md"]
    others = '--- env/pyvenv.cfg\n--- .gitignore\nignored/\n--- kwlsp.toml\nexclude = ["old/*", "!keep_kw.md", "tmp/"]'
    fixture = make("".join(f"--- {name}\n" for name in kept + skipped) + others)
    assert found(fixture) == kept


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_each_file_is_found_once_whatever_the_symlinks(make):
    fixture = make("--- docs/a/x_kw.md\n")
    for name, target in (("docs/loop", ".."), ("alias", "docs/a"), ("docs/y_kw.md", "a/x_kw.md"), ("up", "..")):
        (fixture.folder / name).symlink_to(target)
    assert found(fixture) == ["docs/a/x_kw.md"]


def test_a_folder_page_is_one_anywhere_in_a_book_and_nowhere_else(make):
    fixture = make(
        "--- lib/g.py\n--- book lib/g.py: x\n--- docs/other/deep/index.md\n--- site/index.md\n--- index.md\n"
    )
    with fixture.workspace() as workspace:
        pages = [name for name in fixture.texts if name.endswith("index.md") and workspace.kind(fixture.path(name))]
    assert pages == ["docs/other/deep/index.md"]
