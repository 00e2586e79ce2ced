"""Uses, implementations and the hierarchies over LSP: from an entry, and in source files."""

from lsprotocol import types

from tests.editor import eventually
from tests.server.test_navigation import references

SOURCES = """
--- clock.py
class Clock:
    def tick(self): ...
class Watch(Clock):
    def tick(self): ...
--- wind.py
from clock import Clock
def wind(other):
    clock = Clock()
    clock.tick(), other.tick()
"""
PAGE = "docs/clock.py_kw.md"


async def implementations(editor, name, needle):
    params = types.ImplementationParams(**editor.at(name, needle))
    return [mark[:2] for mark in editor.marked(await editor.client.text_document_implementation_async(params))]


async def test_from_an_entry(start):
    editor = await start(f"{SOURCES}--- book clock.py: Clock tick\n")
    client = editor.client
    await editor.indexed()
    assert await references(editor, PAGE, "Clock") == [("clock.py", 2), ("wind.py", 0), ("wind.py", 2), (PAGE, 12)]
    assert await implementations(editor, PAGE, "Clock") == [("clock.py", 2)]
    assert "1 direct subtype" in await editor.hover(PAGE, "Clock")

    prepare_types = types.TypeHierarchyPrepareParams(**editor.at(PAGE, "Clock"))
    [clock] = await client.text_document_prepare_type_hierarchy_async(prepare_types)
    [watch] = await client.type_hierarchy_subtypes_async(types.TypeHierarchySubtypesParams(clock))
    assert (watch.name, watch.range.end.line) == ("Watch", 3)
    assert list(await client.type_hierarchy_supertypes_async(types.TypeHierarchySupertypesParams(watch))) == [clock]

    prepare_calls = types.CallHierarchyPrepareParams(**editor.at(PAGE, "tick"))
    tick, _ = await client.text_document_prepare_call_hierarchy_async(prepare_calls)
    [call] = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(tick))
    assert (call.from_.name, [each.start.character for each in call.from_ranges]) == ("wind", [10])
    assert "leaves out 1 possible use of tick" in await editor.message()
    called = await client.call_hierarchy_outgoing_calls_async(types.CallHierarchyOutgoingCallsParams(call.from_))
    assert [each.to.name for each in called] == ["Clock", "tick"]


async def test_in_source_files_without_a_book(start):
    editor = await start(SOURCES)
    for ask in (references, implementations):
        assert await ask(editor, "wind.py", "Clock()") == []
    assert (await editor.definition("wind.py", "Clock()"), await editor.hover("wind.py", "Clock()")) == ([], None)

    editor.configure({"sourceNavigation": True})
    await eventually(lambda: editor.definition("wind.py", "tick()"), [("clock.py", 1, 8, 12)])
    assert await editor.definition("wind.py", "tick()\n") == []
    assert "class Clock" in await editor.hover("wind.py", "Clock()")
    assert await implementations(editor, "wind.py", "tick()") == [("clock.py", 3)]
    assert await references(editor, "wind.py", "clock.tick", declaration=True) == [("wind.py", 2), ("wind.py", 3)]
    editor.type("wind.py", "def wind", "Clock()\ndef wind")
    assert await references(editor, "clock.py", "Clock") == [("clock.py", 2), *(("wind.py", at) for at in (0, 1, 3))]
