"""A book over time: it follows its sources, and loses nothing that a person wrote."""

import os
import shutil

import pytest

from kwlsp.generate import run, updating
from kwlsp.vfs import writing
from tests.generate.books import SHOP, afresh, append, contents, read, reasons

CART_PAGES = ["docs/shop/cart.py_docs.md", "docs/shop/cart.py_kw.md"]


def codes(kwlsp, fixture):
    return [finding["code"] for finding in kwlsp(fixture, "check", "--format", "json").json]


def times(fixture):
    return {file: file.stat().st_mtime_ns for file in fixture.folder.rglob("*")}


@pytest.mark.parametrize("cached", ["whole", "gone", "damaged"])
def test_a_second_run_touches_nothing(shop, generate, cache, cached):
    for file in cache.iterdir():
        if cached == "gone":
            file.unlink()
        elif cached == "damaged":
            file.write_bytes(b"nonsense!")
    before = times(shop)
    assert (generate(shop, "--check").status, generate(shop).json["written"], times(shop)) == (0, [], before)


def test_a_clone_with_other_line_ends_is_up_to_date(shop, generate):
    for name, data in contents(shop, ".").items():
        shop.write(name, data.replace(b"\n", b"\r\n"))
    assert generate(shop, "--check").status == 0
    append(shop, "shop/cart.py", "x = 1\n")
    assert generate(shop).status == 0


def test_rewrites_only_what_changed_and_check_foretells_it(shop, generate, kwlsp):
    shop.write("shop/till.py", "import shop.prices\n")
    before, foretold = times(shop), generate(shop, "--check")
    assert (foretold.status, times(shop)) == (1, before)
    assert generate(shop).json == foretold.json
    names = ("index.md", "prices.py_docs.md", "till.py_docs.md", "till.py_kw.md")
    assert foretold.json["written"] == [f"docs/shop/{name}" for name in names]
    assert contents(shop) == afresh(shop, kwlsp)


@pytest.mark.parametrize("change", ["deleted", "ignored", "filtered"])
def test_removes_the_pages_of_a_subject_that_is_gone(shop, generate, kwlsp, change):
    if change == "deleted":
        (shop.folder / "shop/cart.py").unlink()
    elif change == "ignored":
        shop.write(".gitignore", "cart.py\n")
    else:
        shop.write(".gitattributes", "cart.py filter=git-crypt\n")
    assert generate(shop).json["removed"] == CART_PAGES
    assert not any(b"Basket" in page for page in contents(shop).values())
    assert contents(shop) == afresh(shop, kwlsp)


def test_removes_emptied_folders_and_restores_deleted_pages(shop, generate):
    shutil.rmtree(shop.folder / "shop")
    generate(shop)
    assert not (shop.folder / "docs/shop").exists()
    (shop.folder / "docs/README.md_kw.md").unlink()
    assert generate(shop).json["written"] == ["docs/README.md_kw.md"]


def test_an_edited_page_is_kept_and_links_to_it_stay_alive(shop, generate, kwlsp):
    append(shop, CART_PAGES[0], "Mine.\n")
    mine, ran = read(shop, CART_PAGES[0]), generate(shop)
    assert (ran.status, ran.json["written"], reasons(ran, "kept")) == (1, [], {CART_PAGES[0]: updating.EDITED})
    append(shop, "shop/cart.py", "def checkout(): ...\n")
    assert generate(shop).status == generate(shop, "--check").status == 1
    assert "[`checkout`](./cart.py_docs.md)" in read(shop, CART_PAGES[1])
    assert codes(kwlsp, shop) == ["outdated-page"]
    assert read(shop, CART_PAGES[0]) == mine
    assert generate(shop, "--force").status == 0
    assert contents(shop) == afresh(shop, kwlsp)


def test_an_edited_page_outlives_its_subject(shop, generate):
    append(shop, CART_PAGES[0], "Mine.\n")
    (shop.folder / "shop/cart.py").unlink()
    ran = generate(shop)
    assert (ran.status, ran.json["removed"], [*reasons(ran, "kept")]) == (1, CART_PAGES[1:], CART_PAGES[:1])
    assert generate(shop, "--force").json["removed"] == CART_PAGES[:1]


@pytest.mark.parametrize("home", ["docs/index.md", "docs/Index.md"])
def test_hand_written_docs_stay(make, generate, kwlsp, home):
    fixture = make(SHOP)
    mine = [home, "docs/guide.md", "docs/howto/index.md", "docs/api_docs.md"]
    for name in mine:
        fixture.write(name, "# Mine\n")
    for _ in range(2):
        ran = generate(fixture)
        assert (ran.status, reasons(ran, "kept")) == (1, {home: updating.FOREIGN})
    assert "Cart" in read(fixture, CART_PAGES[1])
    assert kwlsp(fixture, "check", "--format", "json").json == []
    assert "--force" in kwlsp(fixture, "generate").out
    generate(fixture, "--force")
    assert [name for name in mine if read(fixture, name) != "# Mine\n"] == [home]
    assert generate(fixture, "--check").status == 0


def test_another_generators_book(make, generate, kwlsp):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n--- book old/b.py: y\n--- docs/doc.md\n--- docs/art.svg\n")
    before, ran = times(fixture), kwlsp(fixture, "generate")
    assert (ran.status, "--out" in ran.err, "--force" in ran.err, times(fixture)) == (2, True, True, before)
    removed = generate(fixture, "--force").json["removed"]
    assert removed == ["docs/doc.md", "docs/old/b.py_docs.md", "docs/old/b.py_kw.md"]
    assert generate(fixture, "--check").status == 0


def test_a_book_inside_the_book_and_a_copied_page_are_left_alone(shop, generate):
    generate(shop, "--out", "docs/api")
    shutil.copy(shop.folder / CART_PAGES[0], shop.folder / "docs/saved_docs.md")
    inner = contents(shop, "docs/api")
    assert generate(shop, "--force").json["removed"] == []
    shop.write("api/a.py", "")
    assert reasons(generate(shop), "kept")["docs/api/index.md"] == "it belongs to another book"
    assert inner.items() <= contents(shop, "docs/api").items()


def test_a_moved_book_is_still_its_own(shop, generate):
    (shop.folder / "docs").rename(shop.folder / "book")
    assert generate(shop, "--out", "book", "--check").status == 0


def test_paths_limit_a_run(make, generate, kwlsp):
    fixture = make(SHOP)
    generate(fixture, "shop/cart.py")
    assert [name for name in contents(fixture) if name.endswith("_kw.md")] == ["shop/cart.py_kw.md"]
    assert codes(kwlsp, fixture) == ["undocumented-file"] * 2
    generate(fixture, ".")
    append(fixture, "shop/cart.py", "def checkout(): ...\n")
    append(fixture, "README.md", "## More\n")
    assert not any("shop" in name for name in generate(fixture, "README.md").json["written"])
    assert codes(kwlsp, fixture) == ["outdated-page"]
    assert generate(fixture, "README.md", "--check").status == 0
    assert generate(fixture, "shop", "--check").status == 1
    generate(fixture, CART_PAGES[1])
    assert contents(fixture) == afresh(fixture, kwlsp)


def test_an_interrupted_run_resumes(make, generate, kwlsp, monkeypatch):
    fixture, write, written = make(SHOP), writing.write, []

    def interrupted(*given):
        if len(written) == 3:
            raise KeyboardInterrupt
        written.append(write(*given))

    with monkeypatch.context() as patch:
        patch.setattr(writing, "write", interrupted)
        assert generate(fixture).status == 130
    fixture.write("docs/shop/.0123456789ab.kwlsp-tmp", "half a pa")
    assert len(generate(fixture).json["written"]) == 9
    assert contents(fixture) == afresh(fixture, kwlsp)


def test_workers_write_the_same_book(shop, kwlsp, monkeypatch):
    monkeypatch.setattr(run, "_WORTH_WORKERS", 0)
    assert contents(shop) == afresh(shop, kwlsp)


def test_a_page_that_cannot_be_written_is_named(make, generate):
    fixture = make(SHOP)
    fixture.write("docs/shop", "a file where a folder should be")
    for _ in range(2):
        ran = generate(fixture)
        assert (ran.status, set(CART_PAGES) <= reasons(ran, "kept").keys()) == (1, True)


def test_a_book_outside_the_root(make, generate, tmp_path):
    fixture = make(SHOP)
    assert generate(fixture, "--out", tmp_path / "elsewhere").status == 0
    assert "(../workspace/README.md)" in read(fixture, "../elsewhere/README.md_kw.md")
    assert generate(fixture, "--out", "../elsewhere", "--check").status == 0


@pytest.mark.parametrize("out", [".", "..", "README.md", ".git/book"])
def test_refuses_a_place_that_cannot_hold_a_book(make, generate, out):
    fixture = make(SHOP)
    before, ran = times(fixture), generate(fixture, "--out", out)
    assert (ran.status, "--out" in ran.err, times(fixture)) == (2, True, before)


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_writes_through_no_link(make, generate, tmp_path):
    fixture, outside = make(SHOP), tmp_path / "outside"
    outside.mkdir()
    (fixture.folder / "docs").symlink_to(outside)
    assert generate(fixture).status == 2
    (fixture.folder / "docs").unlink()
    (fixture.folder / "docs").mkdir()
    (fixture.folder / "docs/shop").symlink_to(outside)
    (fixture.folder / "docs/index.md").symlink_to("../README.md")
    assert generate(fixture, "--force").status == 1
    assert (list(outside.iterdir()), read(fixture, "README.md")) == ([], fixture.texts["README.md"])
