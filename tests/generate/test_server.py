import pytest
from lsprotocol import types

from tests.editor import eventually
from tests.generate.books import SHOP, append, contents, read

PAGE = "book/shop/cart.py_kw.md"


async def execute(editor, command, *arguments):
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams(command, list(arguments)))
    return await editor.message()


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
    assert "13 pages written" in await execute(editor, "kwlsp.generate")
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
    [action] = await actions(editor, PAGE)
    assert action.title == "Regenerate this page"
    # lsprotocol's client side takes a code action with a command for a bare command, and makes a string of it.
    assert all(part in str(action.command) for part in ("kwlsp.regeneratePage", shop.uri(PAGE)))
    await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))
    assert "checkout" in read(shop, PAGE)
    assert "Original Source" not in read(shop, "book/shop/cart.py_docs.md")
    assert "net" not in read(shop, "book/shop/prices.py_kw.md")


async def test_keeps_unsaved_and_edited_pages(start, shop):
    append(shop, "book/shop/cart.py_docs.md", "Mine.\n")
    before = contents(shop, "book")
    editor = await start(shop)
    editor.open(PAGE)
    editor.type(PAGE, "Keyword Index", "My Index")
    message = await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))
    assert "cart.py_docs.md: it was edited" in message
    await execute(editor, "kwlsp.generate")
    assert all(contents(shop, "book")[name] == before[name] for name in before if "cart" in name)


async def test_says_why_it_does_nothing(start):
    editor = await start("--- a.py\nx = 1\n--- book a.py: x")
    before = contents(editor.fixture)
    assert "another generator's book" in await execute(editor, "kwlsp.generate")
    assert "not a workspace folder" in await execute(editor, "kwlsp.generate", editor.fixture.uri("docs"))
    assert "not a page that kwlsp" in await execute(
        editor, "kwlsp.regeneratePage", editor.fixture.uri("docs/a.py_kw.md")
    )
    assert "not a page that kwlsp" in await execute(editor, "kwlsp.regeneratePage")
    assert contents(editor.fixture) == before


async def test_a_mark_cannot_lead_out_of_the_workspace(start, shop):
    shop.write(PAGE, read(shop, PAGE).replace("root=..", "root=../.."))
    editor = await start(shop)
    assert "not a page that kwlsp" in await execute(editor, "kwlsp.regeneratePage", shop.uri(PAGE))
