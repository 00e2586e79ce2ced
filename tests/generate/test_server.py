import asyncio

import pytest
from lsprotocol import types

from kwlsp.book.mark import with_new_sums
from tests.editor import eventually
from tests.generate.books import SHOP, append, contents, git, read

PAGE = "book/shop/cart.py_kw.md"


async def execute(editor, command, *arguments):
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams(command, list(arguments)))
    return await editor.message()


def answer(editor, *titles):
    """Press these buttons in turn; None closes a question. Return the list that gets each question and its buttons."""
    waiting, asked = list(titles), []

    @editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def _(params):
        asked.append((params.message, [action.title for action in params.actions]))
        title = waiting.pop(0)
        return types.MessageActionItem(title) if title else None

    return asked


async def actions(editor, name):
    top = types.Position(0, 0)
    params = types.CodeActionParams(editor.document(name), types.Range(top, top), types.CodeActionContext([]))
    return list(await editor.client.text_document_code_action_async(params))


@pytest.fixture
def shop(make, kwlsp):
    """With a book that is neither in the default place nor of the default kind, and is out of date."""
    fixture = make(SHOP)
    kwlsp(fixture, "generate", "--out", "book", "--no-source")
    append(fixture, "shop/cart.py", "def checkout(): ...\n")
    append(fixture, "shop/prices.py", "def net(): ...\n")
    return fixture


async def test_generates_a_first_book_with_progress_and_indexes_it(start, profile):
    editor = await start(SHOP, profile=profile)
    assert "12 pages written" in await execute(editor, "kwlsp.generate")
    assert "Generating the book" in [value.get("title") for value in editor.progress]
    await eventually(lambda: editor.names("Basket"), ["Basket"])
    assert "up to date" in await execute(editor, "kwlsp.generate", editor.fixture.uri("."))


async def test_refreshes_a_book_as_it_was_made(start, shop):
    editor = await start(shop)
    await execute(editor, "kwlsp.generate")
    assert "checkout" in read(shop, PAGE)
    assert "Original Source" not in read(shop, "book/shop/cart.py_docs.md")
    assert not contents(shop, "docs")


async def test_regenerates_one_page(start, shop):
    editor = await start(shop)
    assert await actions(editor, "README.md") == []
    [action] = [action for action in await actions(editor, PAGE) if action.title == "Regenerate this page"]
    # lsprotocol's client side takes a code action with a command for a bare command, and makes a string of it.
    assert all(part in str(action.command) for part in ("kwlsp.regeneratePage", shop.uri(PAGE)))
    await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))
    assert "checkout" in read(shop, PAGE)
    assert "Original Source" not in read(shop, "book/shop/cart.py_docs.md")
    assert "net" not in read(shop, "book/shop/prices.py_kw.md")


async def test_keeps_unsaved_and_edited_pages(start, shop):
    append(shop, "book/shop/cart.py_docs.md", "Mine.\n")
    before = contents(shop, "book")
    editor = await start(shop, profile=None)
    editor.open(PAGE)
    editor.type(PAGE, "Keyword Index", "My Index")
    message = await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))
    assert "cart.py_docs.md: it was edited" in message
    await execute(editor, "kwlsp.generate")
    assert all(contents(shop, "book")[name] == before[name] for name in before if "cart" in name)


async def test_says_why_it_does_nothing(start):
    editor = await start("--- a.py\nx = 1\n--- book a.py: x", profile=None)
    before = contents(editor.fixture)
    message = await execute(editor, "kwlsp.generate")
    assert ("another generator's book" in message, "generate.out" in message, "--" in message) == (True, True, False)
    assert "not a workspace folder" in await execute(editor, "kwlsp.generate", editor.fixture.uri("docs"))
    assert "not a page that kwlsp" in await execute(
        editor, "kwlsp.regeneratePage", editor.fixture.uri("docs/a.py_kw.md")
    )
    assert "not a page that kwlsp" in await execute(editor, "kwlsp.regeneratePage")
    assert contents(editor.fixture) == before


@pytest.mark.parametrize(("button", "folder"), [("Write to book-2/", "book-2"), ("Replace It", "docs")])
async def test_offers_the_choices_for_another_generators_book(start, button, folder):
    editor = await start("--- a.py\nx = 1\n--- book a.py: x\n--- book/.env\n")
    before, asked = contents(editor.fixture, "."), answer(editor, None, button)
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams("kwlsp.generate"))
    assert contents(editor.fixture, ".") == before
    [(question, buttons)] = asked
    assert "Git cannot bring back 2 of them: docs/a.py_docs.md, docs/a.py_kw.md." in question
    assert buttons == ["Write to book-2/", "Replace It"]
    assert "written" in await execute(editor, "kwlsp.generate")
    assert "<!-- kwlsp" in read(editor.fixture, f"{folder}/a.py_kw.md")


@pytest.mark.parametrize(("button", "folder"), [("Write to book/", "book"), ("Write to docs/ Anyway", "docs")])
async def test_asks_once_before_it_writes_into_a_site(start, button, folder):
    editor = await start("--- a.py\nx = 1\n--- docs/conf.py\n")
    asked = answer(editor, button)
    assert f"/{folder}: " in await execute(editor, "kwlsp.generate")
    assert "a Sphinx site (docs/conf.py)" in asked[0][0]
    assert [name for name in contents(editor.fixture, ".") if "a.py_kw" in name] == [f"{folder}/a.py_kw.md"]
    await editor.indexed(times=2)
    assert "up to date" in await execute(editor, "kwlsp.generate")


async def test_overwrites_only_the_edited_pages_that_it_asked_about(start, shop):
    append(shop, PAGE, "Mine.\n")
    shop.write("book/index.md", "# Mine\n")
    editor = await start(shop)
    answer(editor, "Overwrite Edited Pages")
    assert "index.md: kwlsp did not write it" in await execute(editor, "kwlsp.generate")
    assert ("Mine" in read(shop, PAGE), read(shop, "book/index.md")) == (False, "# Mine\n")


async def test_asks_apart_before_it_deletes_the_edited_page_of_a_renamed_source(start, shop):
    other = "book/shop/prices.py_kw.md"
    for page in PAGE, other:
        append(shop, page, "Mine.\n")
    (shop.folder / "shop/cart.py").rename(shop.folder / "shop/basket.py")
    editor = await start(shop)
    asked = answer(editor, "Overwrite Edited Pages", None, "Delete 1 Obsolete Page")
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams("kwlsp.generate"))
    assert [buttons for _, buttons in asked] == [
        ["Overwrite Edited Pages", "Delete 1 Obsolete Page"],
        ["Delete 1 Obsolete Page"],
    ]
    assert f"would be deleted with the edits: {PAGE}." in asked[0][0]
    assert ("Mine" in read(shop, PAGE), "Mine" in read(shop, other)) == (True, False)
    assert "1 page removed" in await execute(editor, "kwlsp.generate")
    assert not (shop.folder / PAGE).exists()


async def test_says_what_replacing_a_book_would_lose_and_loses_no_more(start, make):
    books = "".join(f"--- {name}.py\nx = 1\n--- book {name}.py: x\n" for name in ("a", "b", "gone"))
    fixture = make(books)
    (fixture.folder / "gone.py").unlink()
    git(fixture, "init")
    git(fixture, "add", ".", ":!docs/gone.py_kw.md")
    append(fixture, "docs/a.py_docs.md", "Mine.\n")
    fixture.write("docs/b.py_kw.md", read(fixture, "docs/b.py_kw.md").replace("\n", "\r\n"))
    editor, asked = await start(fixture), []

    @editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def _(params):
        asked.append(params.message)
        fixture.write("docs/index.md", "# Written while the question was open\n")
        return types.MessageActionItem("Replace It")

    assert "2 pages removed" in await execute(editor, "kwlsp.generate")
    assert asked == [
        "kwlsp: docs holds another generator's book. Replacing it overwrites 4 pages and deletes 2. "
        "Git cannot bring back 2 of them: docs/a.py_docs.md, docs/gone.py_kw.md."
    ]
    assert "while the question" in read(fixture, "docs/index.md")


async def test_follows_the_settings(start):
    editor = await start(
        "--- a.lock\n--- kwlsp.toml\n[generate]\nout = 'notes'\nsource = false\ninclude = ['*.lock']\n"
    )
    await execute(editor, "kwlsp.generate")
    assert "source=no" in read(editor.fixture, "notes/a.lock_docs.md")


async def test_a_mark_cannot_lead_out_of_the_workspace(start, shop):
    shop.write(PAGE, read(shop, PAGE).replace("root=..", "root=../.."))
    editor = await start(shop)
    assert "not a page that kwlsp" in await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))


async def watching(start, fixture):
    """Return an editor, and a function that gives the pages that it was last told are out of date."""
    editor = await start(fixture, adjust=lambda it: setattr(it, "experimental", {"outdatedPages": True}))
    reports = []
    editor.client.feature("kwlsp/outdatedPages")(lambda it: reports.append(it))

    def outdated():
        if not reports:
            return None
        assert reports[-1].count == len(reports[-1].pages)
        return {page.uri.removeprefix(f"{fixture.uri('.')}/"): page.state for page in reports[-1].pages}

    return editor, outdated


async def test_the_outdated_pages_are_those_that_check_names(start, shop, generate):
    def checked():
        ran = generate(shop, "--out", "book", "--no-source", "--check").json
        return dict.fromkeys(ran["written"], "to write") | dict.fromkeys(ran["removed"], "to remove")

    (shop.folder / "shop/prices.py").rename(shop.folder / "shop/costs.py")
    editor, outdated = await watching(start, shop)
    await eventually(outdated, checked())
    assert outdated()["book/shop/prices.py_kw.md"] == "to remove"
    await execute(editor, "kwlsp.generate")
    assert outdated() == {}
    shop.write("till/till.py", "def ring(): ...\n")
    await eventually(outdated, checked())
    await execute(editor, "kwlsp.generate")
    (shop.folder / "book/keywords.md").unlink()
    await eventually(outdated, {"book/keywords.md": "to write"})
    append(shop, PAGE, "Mine.\n")
    await eventually(lambda: outdated().get(PAGE), "kept, since it was edited after it was generated")


async def test_another_generators_pages_count_only_until_there_is_a_book_beside_them(start, make):
    fixture = make("--- a.py\nx = 1\n--- book a.py: x\n--- b.py\ny = 1\n")
    editor, outdated = await watching(start, fixture)
    await eventually(outdated, {"b.py": "another generator's book has no page for it"})
    answer(editor, "Write to book/")
    await execute(editor, "kwlsp.generate")
    await eventually(outdated, {})


async def test_an_unfinished_book_is_finished_where_it_is(start, shop):
    for page in contents(shop, "book").keys() - {"shop/cart.py_docs.md"}:
        (shop.folder / "book" / page).unlink()
    assert "/book: " in await execute(await start(shop), "kwlsp.generate")


async def test_a_finding_names_the_quick_fix_that_mends_it(start, shop):
    shop.write("shop/till.py", "def ring(): ...\n")
    pulls, page = types.DiagnosticClientCapabilities(), "book/shop/sub.md"
    editor = await start(shop, adjust=lambda it: setattr(it.text_document, "diagnostic", pulls))
    report = await editor.client.text_document_diagnostic_async(types.DocumentDiagnosticParams(editor.document(page)))
    assert [each.message.partition("; ")[2] for each in report.items] == ['use the quick fix "Regenerate this page".']
    assert "Regenerate this page" in [action.title for action in await actions(editor, page)]
    await execute(editor, "kwlsp.regeneratePage", shop.uri(page))
    assert "ring" in read(shop, "book/shop/till.py_kw.md")


async def test_kwlsps_own_unsaved_edits_keep_no_page(start, shop):
    editor, before = await start(shop), read(shop, PAGE)
    editor.open(PAGE, with_new_sums(before, before.replace("shop/cart.py)", "shop/trolley.py)")))
    assert "kept" not in await execute(editor, "kwlsp.generate")
    assert "checkout" in read(shop, PAGE)


async def test_a_double_click_runs_once_and_the_news_stands_alone(start, shop):
    shop.write("yarn.lock", "")
    editor = await start(shop)
    params = types.ExecuteCommandParams("kwlsp.generate")
    await asyncio.gather(*(editor.client.workspace_execute_command_async(params) for _ in range(2)))
    assert (await editor.message()).endswith(" pages written (4 files, 1 skipped).")
    assert [value.get("title") for value in editor.progress].count("Generating the book") == 1
