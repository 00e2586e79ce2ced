"""Every navigation method, against the real server."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.base import paths
from kwlsp.features.name_references import MOST
from tests.editor import eventually
from tests.features.asking import edited_in
from tests.page_templates import keyword_page

BOOK = """
--- lib/gauge.py
class Gauge:
    def read(self): ...
--- lib/dial.py
from .gauge import Gauge
--- book lib/gauge.py: Gauge Words
--- book lib/dial.py: Gau$0ge
--- guide.md
# Guide
## Use 😀 it
😀 [up](#use--it) [docs](docs/lib/gauge.py_docs.md#original-source)
--- notes/a.md
é😀 [use](../guide.md#use--it)
"""
PAGE = "docs/lib/gauge.py_kw.md"
WHOLE = types.Range(types.Position(0, 0), types.Position(999, 0))


async def references(editor, name=None, needle=None, declaration=False):
    params = types.ReferenceParams(context=types.ReferenceContext(declaration), **editor.at(name, needle))
    return [mark[:2] for mark in editor.marked(await editor.client.text_document_references_async(params))]


async def hints(editor, name):
    found = await editor.client.text_document_inlay_hint_async(types.InlayHintParams(editor.document(name), WHOLE))
    return [(each.position.line, each.position.character, each.label) for each in found or ()]


async def symbols(editor, name):
    return await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.document(name)))


async def folds(editor, name):
    found = await editor.client.text_document_folding_range_async(types.FoldingRangeParams(editor.document(name)))
    return [(each.start_line, each.end_line) for each in found or ()]


async def links(editor, name):
    return await editor.client.text_document_document_link_async(types.DocumentLinkParams(editor.document(name)))


async def lenses(editor, name):
    return await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.document(name))) or []


async def completions(editor, name, needle):
    return await editor.client.text_document_completion_async(types.CompletionParams(**editor.at(name, needle)))


async def rename(editor, name, needle, new):
    return await editor.client.text_document_rename_async(types.RenameParams(new_name=new, **editor.at(name, needle)))


async def move(editor, old, new):
    files = [types.FileRename(editor.fixture.uri(old), editor.fixture.uri(new))]
    return await editor.client.workspace_will_rename_files_async(types.RenameFilesParams(files))


def asked(editor, method):
    return [params for name, params in editor.requests if name == method]


async def test_reading(start, profile):
    editor = await start(BOOK, profile=profile)
    await editor.indexed()
    listed = [(PAGE, 12), ("docs/lib/dial.py_kw.md", 12)]
    assert await references(editor) == [("lib/dial.py", 0), *listed]
    assert await references(editor, declaration=True) == [("lib/gauge.py", 0), ("lib/dial.py", 0), *listed]
    assert await references(editor, "guide.md", "Use") == [("guide.md", 2), ("notes/a.md", 0)]

    [title] = await symbols(editor, PAGE)
    entry = title.children[1].children[0].children[0]
    assert (entry.name, entry.kind, entry.selection_range.start.line) == ("Gauge", types.SymbolKind.Class, 12)
    assert await folds(editor, "guide.md") == [(0, 2), (1, 2)]
    assert [each.target for each in await links(editor, "guide.md")] == [
        editor.fixture.uri("guide.md") + "#L2",
        editor.fixture.uri("docs/lib/gauge.py_docs.md") + "#L7",
    ]

    params = types.DocumentHighlightParams(**editor.at("guide.md", "up"))
    found = await editor.client.text_document_document_highlight_async(params)
    column = {"utf-16": 8, "utf-8": 10}[editor.units]
    assert [(each.range.start.line, each.range.start.character) for each in found] == [(1, 3), (2, column)]

    editor.open(PAGE)
    editor.type(PAGE, "Words", "re")
    [item] = (await completions(editor, PAGE, "`**: [gauge.py_docs.md](./gauge.py_docs.md)\n\n")).items
    assert (item.text_edit.new_text, item.kind, item.detail) == (
        "read",
        types.CompletionItemKind.Method,
        "method in Gauge",
    )
    assert (item.text_edit.range.start.character, item.text_edit.range.end.character) == (5, 7)


async def test_a_client_that_advertises_nothing(start):
    editor = await start(BOOK, profile=None, options={"sourceFiles": True})
    found = await symbols(editor, PAGE)
    assert ("Gauge", "Identifiers") in [(each.name, each.container_name) for each in found]
    assert max(each.kind for each in found) <= types.SymbolKind.Array
    assert editor.capabilities.rename_provider is True
    assert (await rename(editor, "guide.md", "Use", "Try")).document_changes is None
    folder = (await completions(editor, "guide.md", "/lib/gauge")).items[0]
    assert (folder.label, folder.kind) == ("docs", types.CompletionItemKind.File)
    assert await lenses(editor, "lib/gauge.py") == []
    assert await hints(editor, PAGE) == [(12, 13, "class · gauge.py:1")]
    assert editor.requests == []


async def test_caps(start, make):
    fixture = make(BOOK + "--- many.md\n" + "".join(f"[a](p{n}.md#b)\n" for n in range(12)))
    for n in range(12):
        fixture.write(f"p{n}.md", "# A\n## B\n")
    for n in range(MOST):
        fixture.write(f"docs/m{n}.py_kw.md", keyword_page(f"m{n}.py", ["Words"]))

    def adjust(capabilities):
        capabilities.text_document.folding_range.range_limit = 1

    editor = await start(fixture, adjust=adjust)
    await editor.indexed()
    found = await references(editor, PAGE, "Words")
    assert (len(found), found[0]) == (MOST, (PAGE, 13))
    assert f"{MOST + 1} keyword files" in await editor.message()
    assert await folds(editor, "guide.md") == [(0, 2)]
    last = (await links(editor, "many.md"))[-1]
    assert last.target is None
    assert (await editor.client.document_link_resolve_async(last)).target == fixture.uri("p11.md") + "#L2"


async def test_renaming_and_moving(start, profile):
    editor = await start(BOOK, profile=profile)
    prepared = await editor.client.text_document_prepare_rename_async(
        types.PrepareRenameParams(**editor.at("guide.md", "Use"))
    )
    assert prepared.placeholder == "Use 😀 it"
    await editor.indexed()
    editor.fixture.write("late.md", "[a](guide.md#use--it)")
    assert edited_in(editor, await rename(editor, "guide.md", "Use", "Try")) == {
        "guide.md": editor.buffers["guide.md"].replace("Use 😀 it", "Try").replace("use--it", "try"),
        "notes/a.md": "é😀 [use](../guide.md#try)\n",
        "late.md": "[a](guide.md#try)",
    }
    with pytest.raises(JsonRpcException, match="Gauge belongs to the source"):
        await rename(editor, PAGE, "Gauge", "Meter")
    assert edited_in(editor, await move(editor, "notes", "old/notes")) == {
        "notes/a.md": "é😀 [use](../../guide.md#use--it)\n"
    }
    assert await move(editor, "notes", "papers") is None


async def test_links_from_another_folder_of_the_workspace(start, make):
    fixture = make("--- one/a.md\n## Old\n--- two/b.md\n[a](../one/a.md#old)\n--- one/in/c.md\n[a](../a.md#old)\n")
    editor = await start(fixture, folders=[fixture.uri(name) for name in ("one", "two", "one/in")])
    assert sorted(edited_in(editor, await rename(editor, "one/a.md", "Old", "New"))) == sorted(fixture.texts)
    assert edited_in(editor, await move(editor, "one/a.md", "one/z.md")) == {
        "two/b.md": "[a](../one/z.md#old)\n",
        "one/in/c.md": "[a](../z.md#old)\n",
    }


async def test_hints_follow_the_disk_and_the_setting(start):
    def adjust(capabilities):
        capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(refresh_support=True)

    editor = await start(BOOK, adjust=adjust)
    await editor.indexed()
    assert await hints(editor, "docs/lib/dial.py_kw.md") == [(12, 13, "class · gauge.py:1")]
    editor.fixture.write("lib/gauge.py", "\ndef Gauge(): ...\n")
    await eventually(lambda: bool(asked(editor, types.WORKSPACE_INLAY_HINT_REFRESH)))
    await eventually(lambda: hints(editor, "docs/lib/dial.py_kw.md"), [(12, 13, "function · gauge.py:2")])
    editor.configure({"inlayHints": False})
    await eventually(lambda: hints(editor, PAGE), [])


async def test_source_files(start):
    editor, source = await start(BOOK), "lib/gauge.py"
    await editor.indexed()
    assert await editor.hover(source, "Gauge") is None
    assert await references(editor, source, "Gauge") == await lenses(editor, source) == []

    editor.configure({"sourceFiles": True})
    await eventually(lambda: references(editor, source, "Gauge"), [(PAGE, 12), ("docs/lib/dial.py_kw.md", 12)])
    await eventually(lambda: bool(asked(editor, types.WORKSPACE_CODE_LENS_REFRESH)))
    text = await editor.hover("lib/dial.py", "Gauge")
    assert editor.fixture.uri("docs/lib/gauge.py_docs.md") in text
    assert "listed in 2 keyword files" in text
    assert await editor.hover(source, "self") is None

    assert await rename(editor, source, "Gauge", "Meter") is None
    assert await completions(editor, source, "Gauge") is None
    assert [await each(editor, source) or None for each in (symbols, folds, links, hints)] == [None] * 4
    assert await lenses(editor, PAGE) == []

    for lens in await lenses(editor, source):
        params = types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
        await editor.client.workspace_execute_command_async(params)
    outside = editor.fixture.folder.parent / "outside.md"
    outside.write_text("# Outside")
    for wrong in ([paths.to_uri(paths.absolute(outside))], [editor.fixture.uri(source)], ["untitled:a"], [1], []):
        with pytest.raises(JsonRpcException, match="Markdown file of the workspace"):
            await editor.client.workspace_execute_command_async(types.ExecuteCommandParams("kwlsp.openPage", wrong))
    shown = [each.uri for each in asked(editor, types.WINDOW_SHOW_DOCUMENT)]
    assert shown == [editor.fixture.uri(name) for name in ("docs/lib/gauge.py_docs.md", PAGE)]
