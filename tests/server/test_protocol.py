import subprocess
import sys

import psutil
import pytest

from tests.editor import PATIENCE
from tests.forked import forked_python
from tests.server.wire import FRESH, Wire

BOOK = "--- g.py\nclass Gauge: ...\nclass é_x: ...\n--- book g.py: Gauge"
fresh = pytest.mark.parametrize("wire", [FRESH], ids=["fresh"], indirect=True)


@pytest.fixture
def fixture(make):
    return make(BOOK)


@pytest.fixture
def wire(request):
    with Wire(getattr(request, "param", None)) as wire:
        yield wire


def code(answer):
    return answer["error"]["code"]


def change(wire, uri, start, end, text):
    ends = {name: {"line": at[0], "character": at[1]} for name, at in (("start", start), ("end", end))}
    document = {"uri": uri, "version": 2}
    wire.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": ends, "text": text}]})


@fresh
def test_errors_through_a_whole_life(wire, fixture):
    assert code(wire.request("workspace/symbol", {"query": ""})) == -32002
    wire.open(fixture.uri("early.md"), "dropped")
    assert code(wire.request("initialize", [])) == -32602
    wire.initialize(fixture.uri(""))
    assert code(wire.request("initialize", {"capabilities": {}})) == -32600
    assert code(wire.request("textDocument/hover", {"textDocument": 3})) == -32602
    assert code(wire.request("textDocument/hover")) == -32602
    assert (
        code(
            wire.request("textDocument/hover", {"textDocument": {"uri": "x"}, "position": {"line": -1, "character": 0}})
        )
        == -32602
    )
    assert code(wire.request("no/such", {"a": 1})) == -32601
    assert code(wire.request("workspace/executeCommand", {"command": "no.such"})) == -32602
    for body, expected in ((b"{not json", -32700), (b"\xff\xfe{", -32700), (b"[1]", -32600), (b'{"id": 1}', -32600)):
        wire.send(body)
        assert code(wire.answer()) == expected
    wire.notify("$/unknown", [1])
    wire.notify("textDocument/didChange", {"bad": 1})
    assert wire.request("workspace/symbol", {"query": "Gauge"})["result"][0]["name"] == "Gauge"
    assert wire.request("shutdown")["result"] is None
    assert code(wire.request("workspace/symbol", {"query": ""})) == -32600
    wire.send({"method": "exit"})
    assert wire.process.wait(PATIENCE) == 0
    assert wire.notifications == []


@pytest.mark.parametrize("ending", ["exit", "end of input"])
@fresh
def test_ending_without_shutdown_is_status_1(wire, fixture, ending):
    wire.initialize(fixture.uri(""))
    wire.notify("exit") if ending == "exit" else wire.process.stdin.close()
    assert wire.process.wait(PATIENCE) == 1


@fresh
def test_the_server_ends_with_its_client_though_the_pipes_stay_open(wire, fixture):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        wire.initialize(fixture.uri(""), processId=client.pid)
        assert wire.request("workspace/symbol", {"query": "Gauge"})["result"]
        client.kill()
    assert wire.process.wait(PATIENCE) == 1


@fresh
def test_a_client_that_cannot_be_seen_from_here_does_not_end_the_server(wire, fixture):
    wire.initialize(fixture.uri(""), processId=next(pid for pid in range(99_999, 0, -1) if not psutil.pid_exists(pid)))
    assert wire.request("workspace/symbol", {"query": "Gauge"})["result"]


def test_a_waiting_request_can_be_cancelled(wire, fixture):
    wire.initialize(fixture.uri(""))
    uri = fixture.uri("docs/long_kw.md")
    wire.open(uri, "# Keywords: g.py\n\n" + "".join(f"- **w{n}**\n" for n in range(30_000)))
    at = {"textDocument": {"uri": uri}, "position": {"line": 5, "character": 5}}
    asked = [{"id": name, "method": "textDocument/hover", "params": at} for name in ("slow", "waiting")]
    wire.send(*asked, {"method": "$/cancelRequest", "params": {"id": "waiting"}})
    answers = {answer["id"]: answer for answer in (wire.answer(), wire.answer())}
    assert "w3" in answers["slow"]["result"]["contents"]["value"]
    assert code(answers["waiting"]) == -32800


def test_buffers_and_positions_for_a_client_with_no_capabilities(wire, fixture):
    wire.initialize(fixture.uri(""))
    assert wire.request("workspace/symbol", {"query": "Gauge"})["result"][0]["kind"] == 5
    for uri in ("untitled:Untitled-1", fixture.uri("notes.md").replace("notes", "%6Eotes")):
        wire.open(uri, "a\fb\u2028c\r\n`Gxx`\rlast")
        change(wire, uri, (1, 2), (1, 4), "auge")
        change(wire, uri, (0, 99), (0, 99), "!")
        change(wire, uri, (9, 0), (9, 0), "\n😀 `Gauge`")
        assert wire.ask("definition", uri, 1, 3)[0]["uri"] == fixture.uri("g.py")
        hover = wire.ask("hover", uri, 3, 5)
        assert (hover["contents"]["kind"], hover["range"]["start"]) == ("plaintext", {"line": 3, "character": 4})
        assert wire.ask("hover", uri, 0, 500) is None
        assert wire.ask("definition", uri, 500, 500) is None
    for uri in ("file:///d%3A/w/x_kw.md", fixture.uri("gone_kw.md"), "file://", "file:///a%00b.md", "nonsense"):
        assert wire.ask("hover", uri, 0, 0) is None


@pytest.mark.parametrize(("units", "column"), [("utf-8", 3), ("utf-16", 2), ("utf-32", 2)])
def test_an_edit_in_each_encoding(wire, fixture, units, column):
    result = wire.initialize(fixture.uri(""), {"general": {"positionEncodings": [units]}})
    assert result["capabilities"]["positionEncoding"] == units
    wire.request("workspace/symbol", {"query": ""})
    wire.open(fixture.uri("notes.md"), "`éx`")
    change(wire, fixture.uri("notes.md"), (0, column), (0, column), "_")
    assert wire.ask("definition", fixture.uri("notes.md"), 0, 1)[0]["range"]["end"] == {
        "line": 1,
        "character": column + 7,
    }


def test_the_changes_of_one_notification_apply_in_order(wire, fixture):
    wire.initialize(fixture.uri(""))
    uri = fixture.uri("notes.md")
    wire.open(uri, "old")

    def replace(start, end, text):
        ends = {name: {"line": at[0], "character": at[1]} for name, at in (("start", start), ("end", end))}
        return {"range": ends, "text": text}

    changes = [
        {"text": "# A\n# B\n# C\n# D"},
        replace((1, 3), (2, 2), "😀"),
        replace((0, 3), (0, 3), "\r\n# E"),
        replace((2, 5), (2, 6), "F"),
        replace((7, 0), (7, 0), "G"),
    ]
    wire.notify("textDocument/didChange", {"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes})
    symbols = wire.request("textDocument/documentSymbol", {"textDocument": {"uri": uri}})["result"]
    assert [symbol["name"] for symbol in symbols] == ["A", "E", "B😀F", "DG"]


def test_with_no_root_a_page_brings_its_repository(wire, fixture):
    fixture.write(".git/HEAD", "")
    wire.initialize(None)
    assert wire.request("workspace/symbol", {"query": "Gauge"})["result"] == []
    wire.open("untitled:a", "`Gauge`")
    assert wire.ask("hover", "untitled:a", 0, 2) is None
    wire.open(fixture.uri("docs/g.py_kw.md"), fixture.texts["docs/g.py_kw.md"])
    assert wire.ask("definition", fixture.uri("docs/g.py_kw.md"), 12, 6)[0]["uri"] == fixture.uri("g.py")


def test_a_handler_that_raises_stop_iteration_is_answered(fixture):
    code = "import kwlsp.features.symbols as s; s.symbols = lambda *_: next(iter(())); import kwlsp.__main__"
    with Wire([*forked_python(), "-c", code, "serve"]) as wire:
        wire.initialize(fixture.uri(""))
        assert "ended early" in wire.request("workspace/symbol", {"query": "a"})["error"]["message"]
