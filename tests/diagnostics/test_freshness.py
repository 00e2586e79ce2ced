"""The findings about a book that lags behind its sources."""

import json
from pathlib import Path

import pytest

from tests.generate.books import SHOP, append, read
from tests.page_templates import docs_page

CART = "def add_item(item): ...\n\n\nclass ShoppingCart:\n    def total(self): ...\n"
BOOK = (
    f"--- shop/cart.py\n{CART}--- shop/tax.py\nRATE = 1\n--- book shop/cart.py: add_item\n--- book shop/tax.py: RATE\n"
)
DOCS, KEYWORDS = "docs/shop/cart.py_docs.md", "docs/shop/cart.py_kw.md"
LONG = "".join(f"add_item = {number}\n" for number in range(100))


@pytest.fixture
def check(kwlsp):
    return lambda fixture, *words: kwlsp(fixture, "check", "--format", "json", *words).json


@pytest.fixture
def found(check):
    return lambda fixture, *words: [(each["code"], each["path"]) for each in check(fixture, *words)]


@pytest.fixture(params=["--source", "--no-source"])
def own(make, kwlsp, request):
    fixture = make(SHOP)
    kwlsp(fixture, "generate", request.param)
    return fixture


def test_kwlsps_own_book_notices_any_change_and_a_new_file(own, kwlsp, found):
    own.write("shop/cart.py", read(own, "shop/cart.py").replace("\n", "\r\n").encode("utf-16"))
    assert found(own) == []
    own.write("shop/cart.py", own.texts["shop/cart.py"].decode("utf-16") + "# More.\n")
    own.write("shop/till.py", "")
    assert found(own) == [("outdated-page", DOCS), ("undocumented-file", "docs/shop/sub.md")]
    assert kwlsp(own, "check").status == 0
    own.write("kwlsp.toml", "severity.outdated-page = 'warning'\n")
    assert kwlsp(own, "check").status == 1
    kwlsp(own, "generate")
    assert found(own) == []


def test_a_keyword_file_that_alone_was_kept_is_the_outdated_one(own, kwlsp, found):
    append(own, KEYWORDS, "Mine.\n")
    append(own, "shop/cart.py", "# More.\n")
    kwlsp(own, "generate", *(["--no-source"] * ("source=no" in read(own, DOCS))))
    assert found(own) == [("outdated-page", KEYWORDS)]


def test_a_page_of_version_1_is_compared_by_its_copy(make, found):
    fixture = make("")
    for name, text in json.loads((Path(__file__).parents[1] / "generate/version_1_book.json").read_bytes()).items():
        fixture.write(name, text)
    append(fixture, "shop/cart.py", "def pay(): ...\n")
    assert found(fixture) == [("outdated-page", DOCS)]


@pytest.mark.parametrize(
    ("copy", "subject", "is_outdated"),
    [
        (CART, CART.replace("total", "sum"), True),
        (CART, "import os\n" + CART, True),
        (CART, CART.partition("\n")[0], True),
        (CART, CART.replace("(self): ...", "(self): return 0"), True),
        (CART.strip(), "\n" + CART.replace("\n", " \r\n"), False),
        (LONG[:700], LONG, False),
        (LONG[:700] + "...", LONG, False),
        (LONG[:700] + "\n\n... (truncated)", LONG, False),
        (LONG[:700] + "\n[300 lines omitted]\n" + LONG[-50:], LONG, False),
        (LONG[:700] + "\n...", LONG.replace("= 3\n", "= 33\n"), True),
        ("add_item = '\\`\\`\\`'", "add_item = '```'", False),
        ("add_item = 'cafÃ©'", "add_item = 'café'", False),
        ("add_item = 'caf'", "add_item = 'café'".encode("cp1252"), False),
        ("add_item = '茶'", "add_item = '酒'", True),
    ],
)
def test_another_generators_copy_counts_as_far_as_it_goes(make, found, copy, subject, is_outdated):
    fixture = make(BOOK)
    fixture.write(DOCS, docs_page("shop/cart.py", copy))
    fixture.write("shop/cart.py", subject)
    assert found(fixture) == [("outdated-page", DOCS)] * is_outdated


@pytest.mark.parametrize(
    ("field", "is_outdated"),
    [(f"**Size**: {len(CART)} bytes", True), ("**Lines**: 5", True), ("**Size**: 9,000 bytes", False), ("", False)],
)
def test_a_stated_size_tells_a_grown_subject_from_a_cut_copy(make, found, field, is_outdated):
    fixture = make(BOOK)
    fixture.write(DOCS, read(fixture, DOCS).replace("\n\n## Original", f"\n- {field}\n\n## Original"))
    assert found(fixture) == []
    append(fixture, "shop/cart.py", "def pay(): ...\n")
    assert found(fixture) == [("outdated-page", DOCS)] * is_outdated


def test_the_links_to_a_deleted_subject_say_that_the_page_is_obsolete(own, check, found):
    (own.folder / "shop/cart.py").unlink()
    findings = check(own)
    assert {each["code"] for each in findings} == {"broken-link"}
    assert all("obsolete; run `kwlsp generate`" in each["message"] for each in findings)
    assert found(own, "--ignore", "broken-link") == [("outdated-page", DOCS)]


def test_a_deleted_subject_that_no_link_leads_to_is_reported_once(make, check):
    fixture = make(BOOK)
    fixture.write(KEYWORDS, read(fixture, KEYWORDS).replace("[shop/cart.py](../../shop/cart.py)", "`shop/cart.py`"))
    fixture.write("docs/shop/api_docs.md", "# Our API\n")
    (fixture.folder / "shop/cart.py").unlink()
    [finding] = check(fixture)
    assert (finding["code"], finding["path"], "delete it" in finding["message"]) == ("outdated-page", DOCS, True)


def test_a_book_without_its_sources_says_so_once(make, kwlsp):
    ran = kwlsp(make("--- .gitignore\n--- book a.py: x\n--- book lib/b.py: y\n"), "check")
    assert (ran.out.count("None of the subjects"), "obsolete" in ran.out, "outdated" in ran.out) == (1, False, False)


def test_only_files_that_could_have_pages_are_missed(make, check):
    fixture = make(BOOK + "--- .gitignore\nlocal*\n--- kwlsp.toml\nexclude = ['draft.py']\n--- shop/empty.py\n")
    for name in ("shop/till.py", "shop/local.py", "shop/draft.py", "shop/wire_pb2.py", "shop/other.go", "new/a.py"):
        fixture.write(name, "x = 1\n")
    fixture.write("shop/made.py", "# @generated\n")
    [finding] = check(fixture)
    assert (finding["code"], finding["path"], finding["target"]) == ("undocumented-file", KEYWORDS, "shop/till.py")
    for page in ("docs/shop/index.md", "docs/shop/sub.md"):
        fixture.write(page, "# Shop\n")
        assert [each["path"] for each in check(fixture)] == [page]
    fixture.write(".gitignore", "*.py\n")
    assert check(fixture) == []


def test_pages_with_other_names_still_count(make, check):
    fixture = make("--- a.py\nx = 1\n--- b.py\nx = 1\n--- c.py\nx = 1\n")
    for name in "ab":
        fixture.write(f"docs/root/{name}_py_kw.md", f"# Keywords: {name}.py\n\n**File**: `{name}.py`\n\n- **x**\n")
    assert [each["target"] for each in check(fixture)] == ["c.py"]


def test_conflict_markers_count_outside_the_copy(make, kwlsp, check):
    conflict = "<<<<<<< HEAD\nadd_item = 1\n=======\nadd_item = 2\n>>>>>>> other\n"
    fixture = make(BOOK.replace(CART, conflict))
    append(fixture, DOCS, f"\n```\n{conflict}```\n\nTitle\n=======\n")
    assert check(fixture) == []
    append(fixture, KEYWORDS, "<<<<<<< HEAD\nOne.\n||||||| base\n=======\nTwo.\n>>>>>>> other\n")
    [finding] = check(fixture)
    assert (finding["code"], finding["severity"], kwlsp(fixture, "check").status) == ("conflict-marker", "warning", 1)


@pytest.mark.parametrize("has_copy", [True, False])
@pytest.mark.parametrize(
    ("entry", "renamed", "stale_with_copy", "stale_without"),
    [
        ("add_item", "add_items", True, True),
        ("add_item", "add_item_now", True, False),
        ("add_item", "ADD_ITEM", False, False),
        ("total", "subtotal", True, True),
        ("Shopping", "Shopping", False, False),
        ("add", "add", False, False),
        ("Shop", "Shop", False, False),
        ("tot", "tot", False, True),
    ],
)
def test_an_entry_inside_a_longer_word(make, found, has_copy, entry, renamed, stale_with_copy, stale_without):
    fixture = make(BOOK.replace("cart.py: add_item", f"cart.py: {entry}"))
    fixture.write("shop/cart.py", CART.replace(entry, renamed))
    if not has_copy:
        (fixture.folder / DOCS).unlink()
    is_stale = stale_with_copy if has_copy else stale_without
    assert found(fixture, "--select", "stale-keyword") == [("stale-keyword", KEYWORDS)] * is_stale


@pytest.mark.parametrize("lower", [str, str.lower])
def test_a_word_of_the_docs_pages_own_text_is_not_stale(book, lower):
    docs = "docs/lib/op.py_docs.md"
    words = ["Canned", "Overview", "HighLevel", "old_name", "vanished"]
    page = book().replace("More of them.", "HighLevel, and `old_name`.", docs)
    entries = "".join(f"- **`{lower(word)}`**: [op.py_docs.md](./op.py_docs.md)\n" for word in words)
    page.replace("- **`Limit`**", f"{entries}- **`{lower('Limit')}`**")
    page.replace("`limit`", "`start`")
    assert page.found() == [("stale-keyword", "vanished")]
    # Once the source has changed, the docs page may name what the source used to declare.
    page.replace("Canned words", "Canned words on Limit", docs).write("lib/op.py", "start = start_backtest = 1\n")
    stale = {name.lower() for _, name in page.found()}
    assert stale - {"highlevel"} == {"old_name", "vanished", "limit"}


def test_a_strict_check_fails_on_a_book_that_has_drifted(book, kwlsp):
    page = book()
    assert kwlsp(page.fixture, "check", "--strict").status == 0
    page.replace("start_backtest", "begin", "lib/op.py").write("lib/new.py", "x = 1\n")
    assert [kwlsp(page.fixture, "check", *words).status for words in ([], ["--strict"])] == [0, 1]
    kwlsp(page.fixture, "check", "--baseline", "known.json", "--update-baseline")
    assert kwlsp(page.fixture, "check", "--strict", "--baseline", "known.json").status == 0
