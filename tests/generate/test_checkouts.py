"""Checkouts that lack files, or have them in an old encoding."""

import pytest

from tests.generate.books import afresh, append, contents, git, needs_git, read, reasons


@pytest.fixture
def committed(shop, kwlsp):
    shop.write("tool/run.py", "from shop import cart\nfrom shop.prices import TAX\n")
    shop.write("art/logo.svg", "<svg/>\n")
    kwlsp(shop, "generate")
    git(shop, "init")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Start")
    return shop


@needs_git
@pytest.mark.parametrize("folders", [["docs"], ["docs", "shop"], ["docs", "shop", "tool"], ["shop"]])
def test_a_sparse_checkout_changes_no_page(committed, kwlsp, folders):
    git(committed, "sparse-checkout", "set", *folders)
    ran = kwlsp(committed, "generate", "--tracked")
    assert (git(committed, "status", "--porcelain"), "full checkout" in ran.err) == ("", True)
    assert ran.status == (0 if "docs" in folders else 1)


@needs_git
def test_a_changed_source_in_a_sparse_checkout_gets_its_pages(committed, kwlsp):
    git(committed, "sparse-checkout", "set", "docs", "shop")
    append(committed, "shop/cart.py", "class Trolley: ...\n")
    kwlsp(committed, "generate")
    assert "Trolley" in read(committed, "docs/shop/cart.py_kw.md")
    git(committed, "sparse-checkout", "disable")
    kwlsp(committed, "generate")
    assert contents(committed) == afresh(committed, kwlsp)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Привет", "cp1251"), ("发送邮件", "gbk"), ("是", "gbk"), ("テスト", "shift_jis"), ("hasło", "cp1250")],
)
def test_a_source_in_another_encoding_is_named_and_left_out(shop, generate, comment, encoding):
    shop.write("old.py", f"# {comment}\n".encode(encoding))
    assert "save it as UTF-8" in reasons(generate(shop), "skipped")["old.py"]


def test_a_western_source_has_the_right_text(shop, generate):
    shop.write("old.py", "# © Größe \u2013 informação é “déjà”\n".encode("cp1252"))
    generate(shop)
    assert "# © Größe \u2013 informação é “déjà”" in read(shop, "docs/old.py_docs.md")
