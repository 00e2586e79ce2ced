"""No input to a grammar takes the server down for good."""

import sys

from tests.editor import PATIENCE
from tests.server.wire import Wire

PAGE = "docs/g.py_kw.md"
# It stands for a grammar with a fault: the process dies while it parses a text that has `Poison` in it.
FAULTY_GRAMMAR = """
import os
from kwlsp.source import syntax
def parse(code, *more, parse=syntax._parse):
    if b"Poison" in code:
        os._exit(139)
    return parse(code, *more)
syntax._parse = parse
from kwlsp.cli.main import main
main(["serve"])
"""


async def test_an_origin_with_511_levels_of_indentation_is_read_as_text(start, make):
    fixture = make("--- g.py\n--- book g.py: Gau$0ge")
    levels = "".join(" " * depth + "if x:\n" for depth in range(511))
    fixture.write("g.py", "class Gauge: ...\n" + levels + " " * 511 + "y = 'text'\n")
    editor = await start(fixture)
    assert await editor.definition() == [("g.py", 0, 6, 11)]
    assert "class Gauge" in await editor.hover()
    assert [symbol.location.uri for symbol in await editor.symbols("Gauge")] == [fixture.uri(PAGE)]


async def test_a_text_that_crashed_the_server_twice_is_not_parsed_until_it_changes(start, make, cache):
    fixture = make(
        "--- g.py\nclass Poison: ...\n--- h.py\nclass Sound: ...\n--- book g.py: Poi$0son\n--- book h.py: Sound"
    )
    command = [sys.executable, "-c", FAULTY_GRAMMAR]
    for _ in range(2):
        with Wire(command) as wire:
            wire.send({"id": 1, "method": "initialize", "params": {"rootUri": fixture.uri(""), "capabilities": {}}})
            assert wire.process.wait(PATIENCE) == 139
    editor = await start(fixture, command=command)
    assert "crashed tree_sitter_python twice" in await editor.message()
    assert await editor.definition() == [("g.py", 0, 6, 12)]
    assert "class Sound" in await editor.hover("docs/h.py_kw.md", "Sound`")
    editor.open("g.py", "\nclass Cured: ...\n")
    editor.open(PAGE, fixture.texts[PAGE].replace("Poison", "Cured"))
    assert "class Cured" in await editor.hover(PAGE, "Cured`")
    await editor.stop()
    assert len(list((cache / "parsing").iterdir())) == 2
