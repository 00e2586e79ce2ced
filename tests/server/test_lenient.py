"""A client that describes itself oddly is still served."""

import asyncio
import functools
import json
import random
from importlib.resources import files

import pytest

from kwlsp.server.main import build
from kwlsp.server.protocol import make_converter
from tests.editor import PATIENCE

PAGE = "docs/g.py_kw.md"
BOOK = "--- g.py\nclass Gauge: ...\n--- book g.py: Gauge"
CLIENTS = sorted((it for it in (files("pytest_lsp") / "clients").iterdir() if it.name.endswith(".json")), key=str)
ODD_VALUES = [None, True, False, 0, -1, 2**40, 1.5, "", "yes", [], [None], [{}], [[1]], {}, {"valueSet": True}]
_converter = functools.cache(make_converter)  # A new one generates its code again.


class Conversation:
    """The server in this process, since a process for each case would take most of the time."""

    def __init__(self):
        self.server = build()
        self.server.protocol.set_writer(self)
        self._answers = asyncio.Queue()

    def write(self, data):
        message = json.loads(data.partition(b"\r\n\r\n")[2])
        if "method" not in message:
            self._answers.put_nowait(message)

    def send(self, **message):
        protocol = self.server.protocol
        protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", **message}))

    async def request(self, method, params):
        self.send(id=1, method=method, params=params)
        answer = await asyncio.wait_for(self._answers.get(), PATIENCE)
        assert "error" not in answer, params
        return answer["result"]

    async def initialize(self, params):
        await self.request("initialize", params)
        self.send(method="initialized", params={})

    async def defining_files(self, fixture):
        at = {"textDocument": {"uri": fixture.uri(PAGE)}, "position": {"line": 12, "character": 6}}
        return [each.get("uri") or each["targetUri"] for each in await self.request("textDocument/definition", at)]


@pytest.fixture
async def converse(monkeypatch):
    monkeypatch.setattr("kwlsp.server.server.make_converter", _converter)
    conversations = []
    yield lambda: conversations.append(Conversation()) or conversations[-1]
    for conversation in conversations:
        for workspace in conversation.server.session.workspaces.values():
            workspace.index.close()


def mangled(value, chance, rate):
    """Each part is dropped, or replaced by an odd value, at the given rate."""
    if chance.random() < rate:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mangled(part, chance, rate) for key, part in value.items() if chance.random() > rate}
    return [mangled(part, chance, rate) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("client", CLIENTS, ids=lambda client: client.name)
async def test_a_real_client_with_mangled_capabilities_gets_a_definition(converse, make, client):
    fixture, chance = make(BOOK), random.Random(client.name)
    for rate in (0.03, 0.1, 0.2, 0.4):
        params = mangled(json.loads(client.read_text(encoding="utf-8")), chance, rate)
        conversation = converse()
        await conversation.initialize((params if isinstance(params, dict) else {}) | {"rootUri": fixture.uri("")})
        assert await conversation.defining_files(fixture) == [fixture.uri("g.py")], params


async def test_only_the_part_that_cannot_be_read_is_lost(converse, make):
    fixture, conversation = make(BOOK), converse()
    capabilities = {
        "textDocument": {"publishDiagnostics": {"tagSupport": True, "relatedInformation": True}},
        "window": {"showDocument": {}, "workDoneProgress": "false"},
        "workspace": {"symbol": {"resolveSupport": {}, "symbolKind": {"valueSet": [5, None]}}},
    }
    await conversation.initialize({"capabilities": capabilities, "workspaceFolders": [{"uri": fixture.uri("")}, 7]})
    assert await conversation.defining_files(fixture) == [fixture.uri("g.py")]
    supports = conversation.server.session.supports
    assert supports("text_document.publish_diagnostics.related_information")
    assert list(supports("workspace.symbol.symbol_kind.value_set")) == [5]
    for absent in (
        "text_document.publish_diagnostics.tag_support",
        "window.show_document",
        "window.work_done_progress",
    ):
        assert supports(absent) is None


async def test_a_folder_that_is_added_needs_no_name(converse, make):
    fixture, conversation = make(BOOK), converse()
    await conversation.initialize({})
    event = {"added": [{"uri": fixture.uri("")}], "removed": []}
    conversation.send(method="workspace/didChangeWorkspaceFolders", params={"event": event})
    await asyncio.sleep(0)
    assert await conversation.defining_files(fixture) == [fixture.uri("g.py")]
