from lsprotocol import types

BOOK = """
--- lib/gauge.h
namespace lab {
/// Reads a pressure 😀.
/* é😀 */ class LAB_API Gauge {
 public:
  Gauge();
};
}
--- book lib/gauge.h: Gauge LAB_API
--- book docs/lib/gauge.h_docs.md: Architecture Gau$0ge
"""


async def test_definition_sees_through_a_page_about_a_page(start, profile):
    editor = await start(BOOK, profile=profile)
    column = {"utf-16": 24, "utf-8": 27}[editor.units]
    assert await editor.definition() == [("lib/gauge.h", 2, column, column + 5)]


async def test_hover(start, profile):
    editor = await start(BOOK, profile=profile)
    await editor.indexed()
    text = await editor.hover()
    assert "class LAB_API Gauge" in text
    assert "`lab::Gauge`" in text
    assert "listed in 2 keyword files" in text


async def test_symbols(start, profile):
    editor = await start(BOOK, profile=profile)
    first = (await editor.symbols("gauge"))[0]
    assert (first.name, first.kind, first.container_name) == ("Gauge", types.SymbolKind.Class, "lab")
    assert (await editor.names("lab.Gauge"))[0] == "lab.Gauge"


async def test_symbols_have_summaries_for_a_client_that_asks(start):
    book = "--- kiln.py\nclass Kiln: 'Fires clay. Slowly.'\n--- book kiln.py:"
    editor = await start(book, adjust=lambda it: setattr(it, "experimental", {"symbolSummaries": True}))
    found = await editor.symbols("Kiln")
    assert [(symbol.name, symbol.kind) for symbol in found] == [
        ("Kiln", types.SymbolKind.Class),
        ("kiln.py", types.SymbolKind.File),
    ]
    assert found[0].data == {"summary": "Fires clay."}
