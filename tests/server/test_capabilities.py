"""The server follows what the client says of itself, and ignores what it does not know."""

import pytest

from tests.editor import eventually
from tests.server.wire import Wire

PAGE = "docs/g.py_kw.md"
BOOK = "--- g.py\nclass Gauge: ...\n--- book g.py: Gauge"
LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}


class RecordingWire(Wire):
    def _take(self, message):
        if "method" in message and "id" in message:
            self.heard(message)
        super()._take(message)

    def sent(self, method):
        return [message["params"] for message in self.notifications if message["method"] == method]


@pytest.fixture
def fixture(make):
    return make(BOOK)


@pytest.fixture
def wire():
    with RecordingWire() as wire:
        yield wire


def hover_kind(wire, fixture):
    return wire.ask("hover", fixture.uri(PAGE), 12, 6)["contents"]["kind"]


def quick_fixes(wire, fixture):
    wire.open(fixture.uri(PAGE), "[a](G.py_docs.md)\n" + fixture.texts[PAGE])
    at = {"line": 0, "character": 6}
    params = {"textDocument": {"uri": fixture.uri(PAGE)}, "range": {"start": at, "end": at}}
    context = {"diagnostics": [], "only": ["quickfix"]}
    return wire.request("textDocument/codeAction", params | {"context": context})["result"]


def test_enum_values_from_a_newer_client_are_ignored(wire, fixture):
    capabilities = {
        "workspace": {
            "symbol": {"symbolKind": {"valueSet": [5, 27]}},
            "workspaceEdit": {"failureHandling": "retry", "resourceOperations": ["copy"]},
        },
        "textDocument": {
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 3]}},
            "hover": {"contentFormat": ["html", "markdown"]},
            "completion": {"completionItemKind": {"valueSet": [99]}},
        },
    }
    wire.initialize(fixture.uri(""), capabilities, trace="compact")
    assert hover_kind(wire, fixture) == "markdown"
    assert wire.request("workspace/symbol", {"query": "Gauge"})["result"][0]["kind"] == 5


@pytest.mark.parametrize(
    ("formats", "kind"),
    [(["plaintext", "markdown"], "plaintext"), (["markdown", "plaintext"], "markdown"), (["html"], "plaintext")],
)
def test_a_hover_is_in_the_first_format_that_both_know(wire, fixture, formats, kind):
    wire.initialize(fixture.uri(""), {"textDocument": {"hover": {"contentFormat": formats}}})
    assert hover_kind(wire, fixture) == kind


def test_a_client_with_code_action_literals_gets_edits(wire, fixture):
    wire.initialize(fixture.uri(""), {"textDocument": {"codeAction": LITERALS}})
    assert quick_fixes(wire, fixture)[0]["edit"]["changes"][fixture.uri(PAGE)][0]["newText"] == "g.py_docs.md"


async def test_a_client_without_them_gets_commands_that_make_the_edits(wire, fixture):
    wire.initialize(fixture.uri(""), {"workspace": {"applyEdit": True}})
    commands = quick_fixes(wire, fixture)
    assert {frozenset(command) for command in commands} == {frozenset({"title", "command", "arguments"})}
    run = {"command": commands[0]["command"], "arguments": commands[0]["arguments"]}
    wire.send({"id": "run", "method": "workspace/executeCommand", "params": run})
    await eventually(lambda: len(wire.sent("workspace/applyEdit")), 1)
    assert wire.sent("workspace/applyEdit")[0]["edit"]["changes"][fixture.uri(PAGE)][0]["newText"] == "g.py_docs.md"


def test_a_client_that_can_apply_no_edit_is_offered_none(wire, fixture):
    wire.initialize(fixture.uri(""))
    assert quick_fixes(wire, fixture) == []


@pytest.mark.parametrize(("related", "marks"), [(True, 1), (False, 160)])
async def test_findings_are_folded_only_for_a_client_that_can_unfold_them(wire, fixture, related, marks):
    wire.initialize(fixture.uri(""), {"textDocument": {"publishDiagnostics": {"relatedInformation": related}}})
    wire.open(fixture.uri(PAGE), fixture.texts[PAGE] + "".join(f"\n[a](g.py_docs.md#n{n})" for n in range(160)))
    await eventually(lambda: len(wire.sent("textDocument/publishDiagnostics")), 1)
    diagnostics = wire.sent("textDocument/publishDiagnostics")[0]["diagnostics"]
    assert ["relatedInformation" in each for each in diagnostics] == [related] * marks


def test_a_link_covers_the_whole_declaration_and_selects_its_name(wire, make):
    fixture = make("--- g.py\nimport os\nclass Gauge:\n    zero = 0\n--- book g.py: Gauge")
    wire.initialize(fixture.uri(""), {"textDocument": {"definition": {"linkSupport": True}}})
    (link,) = wire.ask("definition", fixture.uri(PAGE), 12, 6)
    assert link["targetRange"] == {"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 12}}
    assert link["targetSelectionRange"] == {"start": {"line": 1, "character": 6}, "end": {"line": 1, "character": 11}}


@pytest.mark.parametrize(("kind", "name"), [("plaintext", "g.Gauge"), ("markdown", "`g.Gauge`")])
def test_the_first_line_of_a_hover_says_what_the_name_is(wire, fixture, kind, name):
    wire.initialize(fixture.uri(""), {"textDocument": {"hover": {"contentFormat": [kind]}}})
    assert wire.ask("hover", fixture.uri(PAGE), 12, 6)["contents"]["value"].startswith(f"class {name} · ")
