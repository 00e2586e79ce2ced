"""The SDK's own client drives the real `kwlsp mcp`."""

import contextlib
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from kwlsp.mcp.answers import Answer
from tests.forked import forked_python

BOOK = """
--- lab/g.py
class Gauge:
    '''Reads a pressure.'''
    def __init__(self, unit): ...
    def read(self): ...
--- lab/rig.py
from lab.g import Gauge
# Wobble
--- lab/dial.py
from lab import g
class Dial(g.Gauge): ...
--- lab/valve.h
/// Lets the pressure out.
void vent(int seconds);
--- book lab/g.py: Gauge
--- book lab/rig.py: Gauge Wobble Vanished
"""
KWLSP = ["-m", "kwlsp"]
WITHOUT_WATCHES = [
    "-c",
    "import sys, watchfiles\n"
    "def refuse(*_, **__): raise OSError('OS file watch limit reached')\n"
    "watchfiles.watch = refuse\n"
    "from kwlsp.cli.main import main\n"
    "main(sys.argv[1:])",
]


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def names(self, query, **arguments):
        return [symbol["name"] for symbol in (await self.call("symbols", query=query, **arguments))["symbols"]]


@contextlib.asynccontextmanager
async def connected(fixture, program=KWLSP, **options):
    command, *words = [*forked_python(), *program, "mcp", "--root", str(fixture.folder)]
    async with Client(StdioServerParameters(command=command, args=words, env=dict(os.environ)), **options) as it:
        yield Agent(it)


def files_of(fixture):
    return {path: path.read_bytes() for path in fixture.folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_every_tool_answers_as_the_command_line_does_and_writes_nothing(make, kwlsp, mode):
    fixture = make(BOOK)
    before = files_of(fixture)

    def printed(*words):
        return kwlsp(fixture, *words, "--format", "json").json

    async with connected(fixture, mode=mode) as agent:
        tools = (await agent.client.list_tools()).tools
        names = ["symbols", "show", "uses", "implementations", "outline", "references", "check"]
        assert [tool.name for tool in tools] == names
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)

        assert await agent.call("symbols", query="Gauge") == {
            "symbols": printed("symbols", "Gauge"),
            "truncated": False,
        }
        assert await agent.names("pressure", lang="cpp", kind=["function"], path="lab/") == ["vent"]

        gauge, wobble = (await agent.call("show", name=["Gauge", "Wobble"], source=True))["results"]
        assert gauge["definitions"] == printed("show", "Gauge", "--source")["definitions"]
        assert "a word in a comment" in wobble["hover"]
        imported = await agent.call("show", name="Gauge", file="lab/rig.py")
        assert imported["results"][0]["definitions"][0]["qualified_name"] == "lab.g.Gauge"

        [misspelt] = (await agent.call("show", name="lab.Guage"))["results"]
        assert (misspelt["definitions"], misspelt["similar"][0]["name"]) == ([], "Gauge")

        outline = await agent.call("outline", file="docs/lab/g.py_kw.md")
        assert outline["path"] == "lab/g.py"
        assert [member["name"] for member in outline["declarations"][0]["children"]] == ["__init__", "read"]
        assert (await agent.call("outline", file="lab/g.py", name="read"))["declarations"][0]["line"] == 4

        assert await agent.call("uses", name="Gauge", file="", path=[""], limit="") == {
            "declaration": {"qualified_name": "lab.g.Gauge", "path": "lab/g.py", "line": 1},
            "uses": [
                {"path": "lab/dial.py", "lines": [[2, "type", "Dial", "class Dial(g.Gauge): ..."]]},
                {"path": "lab/rig.py", "lines": [[1, "import", "", "from lab.g import Gauge"]]},
            ],
            "possible": [],
            "truncated": False,
        }
        assert (await agent.call("implementations", name="Gauge"))["implementations"] == [
            {"path": "lab/dial.py", "lines": [[2, "lab.dial.Dial", "class Dial(g.Gauge)"]]}
        ]
        assert (await agent.call("uses", name="Gauge", limit=1))["truncated"]

        references = (await agent.call("references", name="Gauge"))["references"]
        assert [each.pop("origin") for each in references] == ["lab/g.py", "lab/rig.py"]
        assert references == printed("references", "Gauge")

        checked = await agent.call("check", select="stale-keyword")
        assert checked["findings"] == printed("check", "--select", "stale-keyword")
        assert checked["counts"] == {"stale-keyword": 1}
    assert files_of(fixture) == before


@pytest.mark.parametrize("program", [KWLSP, WITHOUT_WATCHES], ids=["watching", "polling"])
async def test_the_very_next_call_sees_an_edit(make, program):
    fixture = make(BOOK)
    async with connected(fixture, program) as agent:
        assert await agent.names("Gauge") == ["Gauge"]
        for name in ("Pump", "Hose", "Tank"):
            fixture.write("lab/part.py", f"class {name}: ...\n")
            assert await agent.names(name, kind="class", path="part.py") == [name]
        fixture.write("lab/new/deep/seal.py", "def tighten(): ...\n")
        assert (await agent.call("show", name="tighten"))["results"][0]["definitions"]
        (fixture.folder / "lab/part.py").unlink()
        assert await agent.names("Tank") == []

        fixture.write("lab/rig.py", "from lab.g import Gauge\nWobble = Vanished = 1\n")
        assert (await agent.call("check", select="stale-keyword"))["findings"] == []
        fixture.write("kwlsp.toml", 'exclude = ["lab/new"]\n')
        assert await agent.names("tighten") == []


async def test_an_answer_says_when_it_was_cut(make):
    methods = "".join(f"    def step{number}(self): ...\n" for number in range(150))
    names = " ".join(f"Gone{number}" for number in range(30))
    doc = "Is big.\n\n" + "    It goes on.\n\n" * 1000 + "    Args:\n        size: How big.\n    "
    source = f"class Big:\n    '''{doc}'''\n{methods}def last(): ...\n"
    async with connected(make(f"{BOOK}--- lab/big.py\n{source}--- book lab/big.py: {names}\n")) as agent:
        found = await agent.call("symbols", query="step")
        assert (len(found["symbols"]), found["truncated"], "`limit`" in found["note"]) == (10, True, True)

        shown = await agent.call("show", name="Big", source=True)
        [big] = shown["results"][0]["definitions"]
        assert (len(big["members"]), big["source"][-1], shown["truncated"]) == (60, "…", True)
        assert len(big["doc"]) <= 6_000 and "size: How big." in big["doc"]

        outline = await agent.call("outline", file="lab/big.py", limit=5)
        sizes = {node["name"]: len(node.get("children", [])) for node in outline["declarations"]}
        assert sizes == {"Big": 3, "last": 0}
        assert "5 of 152" in outline["note"]
        for brief, is_detailed in (({}, False), ({"brief": False}, True), ({"name": "Big"}, True)):
            outline = await agent.call("outline", file="lab/big.py", limit=500, **brief)
            assert ("signature" in outline["declarations"][0], outline["truncated"]) == (is_detailed, not is_detailed)

        assert (await agent.call("references", name="Gauge", limit=1))["truncated"]
        checked = await agent.call("check", select="stale-keyword")
        assert (len(checked["findings"]), checked["counts"], checked["truncated"]) == (20, {"stale-keyword": 31}, True)


ROWS = ["caf\udce9" + "x" * 1_000] * 500


@pytest.mark.parametrize(
    "rows", [ROWS, [{"name": "only", "children": ROWS}], ["x" * 500_000]], ids=["list", "tree", "text"]
)
def test_no_answer_is_longer_than_a_client_takes(rows):
    result = Answer().result("rows", rows)
    assert 45_000 < len(result.content[0].text.encode()) < 50_000
    assert result.structured_content["truncated"]


async def test_a_bad_argument_is_told_the_remedy(make):
    fixture = make(BOOK)
    (fixture.folder.parent / "outside.py").write_text("hidden = 1\n")
    async with connected(fixture) as agent:
        for tool, arguments, remedy in [
            ("symbol", {}, "did you mean 'symbols'?"),
            ("symbols", {}, "`query`: Field required"),
            ("symbols", {"query": "x", "language": "cpp"}, "takes query, kind, lang, path, limit"),
            ("symbols", {"query": "x", "kind": "klass"}, "did you mean 'class'?"),
            ("symbols", {"query": "x", "limit": 9999}, "less than or equal to 500"),
            ("symbols", {"query": "x" * 2000}, "at most 1000"),
            ("symbols", {"query": ""}, "`query`: Field required"),
            ("uses", {"name": "Wobble"}, "no declaration of 'Wobble'"),
            ("show", {"name": []}, "give 1 to 10"),
            ("outline", {"file": "lab"}, "give a source file"),
            ("outline", {"file": "lab/g\0.py"}, "does not exist"),
            ("outline", {"file": "lab/g.py", "name": "Nothing"}, "leave out `name`"),
            ("outline", {"file": "../outside.py"}, "outside the workspace"),
            ("outline", {"file": "../absent.py"}, "outside the workspace"),
            ("show", {"name": "hidden", "file": str(fixture.folder.parent / "outside.py")}, "outside the workspace"),
            ("check", {"paths": ".."}, "outside the workspace"),
            ("check", {"select": "broken-lnk"}, "did you mean 'broken-link'?"),
            ("check", {"fix": True}, "unknown argument 'fix'"),
        ]:
            assert remedy in await agent.error(tool, **arguments)


async def test_the_outline_of_a_class_lists_its_constructor_once(make):
    async with connected(make("--- pump.h\nstruct Pump {\n  Pump();\n  void start();\n};\n")) as agent:
        [pump] = (await agent.call("outline", file="pump.h", name="Pump"))["declarations"]
        assert [member["name"] for member in pump["children"]] == ["Pump", "start"]


async def test_only_the_tools_about_pages_need_a_book(make):
    async with connected(make("--- a.py\nclass Lone: ...\n")) as agent:
        assert "kwlsp generate" in await agent.error("check")
        assert (await agent.call("symbols", query="Lone"))["symbols"][0]["name"] == "Lone"
        assert (await agent.call("show", name="Lone"))["results"][0]["definitions"][0]["path"] == "a.py"
        assert (await agent.call("outline", file="a.py"))["declarations"][0]["name"] == "Lone"


def test_without_the_sdk_the_command_says_how_to_install_it(make):
    script = "import sys; sys.modules['mcp'] = None; from kwlsp.cli.main import main; sys.exit(main(['mcp']))"
    ran = subprocess.run([sys.executable, "-P", "-c", script], cwd=make(BOOK).folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert "kwlsp[mcp]" in ran.stderr
