"""A quick question never waits for slow work, and cancelled work stops. Gates, not clocks, set the order of events."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from kwlsp.vfs.writing import UNFINISHED
from tests.editor import eventually
from tests.forked import forked_python

PAGE = "docs/g.py_kw.md"
BOOK = "--- g.py\nclass Gauge: ...\n--- book g.py: Gau$0ge\n" + "".join(
    f"--- m{n}.py\nx = 1\n--- book m{n}.py: x\n" for n in range(5)
)
# While the file `closed` exists, each call of the function is logged and then waits. It is slow work of any length.
GATED_SERVER = """
import os, pkgutil, sys, time
folder, owner, name, needle = sys.argv[1:]
owner = pkgutil.resolve_name(owner)
def gated(*given, function=getattr(owner, name), **options):
    if needle in repr([getattr(argument, "path", argument) for argument in given]):
        with open(folder + "/calls", "a") as calls:
            calls.write("call\\n")
        while os.path.exists(folder + "/closed"):
            time.sleep(0.01)
    return function(*given, **options)
setattr(owner, name, gated)
from kwlsp.cli.main import main
main(["serve"])
"""


class Gate:
    def __init__(self, folder):
        self.folder = folder
        self.close()
        (folder / "calls").touch()

    def before(self, owner, name, needle=""):
        return [*forked_python(), "-c", GATED_SERVER, str(self.folder), owner, name, needle]

    @property
    def calls(self):
        return len((self.folder / "calls").read_text().split())

    async def reached(self, calls=1):
        await eventually(lambda: self.calls >= calls)

    def close(self):
        (self.folder / "closed").touch()

    def open(self):
        (self.folder / "closed").unlink(missing_ok=True)


@pytest.fixture
def gate(tmp_path_factory):
    gate = Gate(tmp_path_factory.mktemp("gate"))
    yield gate
    gate.open()


def send(editor, method, params):
    return asyncio.wrap_future(editor.client.protocol.send_request(method, params, msg_id="slow"))


def move_docs(editor):
    move = types.FileRename(editor.fixture.uri("docs"), editor.fixture.uri("manual/pages"))
    return send(editor, types.WORKSPACE_WILL_RENAME_FILES, types.RenameFilesParams([move]))


def generate(editor):
    return send(editor, types.WORKSPACE_EXECUTE_COMMAND, types.ExecuteCommandParams("kwlsp.generate"))


async def cancelled(editor, gate, request):
    """The answer to a later request shows that the server has seen the cancellation, before the gate opens."""
    await editor.symbols("")
    gate.open()
    with pytest.raises(JsonRpcRequestCancelled):
        await request


async def test_a_hover_is_answered_during_a_move(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.features.moves", "_page_edits"))
    move = move_docs(editor)
    await gate.reached()
    assert "class Gauge" in await editor.hover()
    assert not move.done()
    gate.open()
    assert len((await move).document_changes) == 6


async def test_a_move_edits_the_buffers_as_they_were_when_it_was_asked_for(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.features.moves", "possible_pages"))
    editor.open(PAGE)
    move = move_docs(editor)
    await gate.reached()
    editor.type(PAGE, "# ", "\n\n\n# ")
    assert "class Gauge" in await editor.hover(PAGE, "Gauge`")
    gate.open()
    (change,) = [it for it in (await move).document_changes if it.text_document.uri == editor.fixture.uri(PAGE)]
    line = editor.fixture.texts[PAGE].split("\n")[change.edits[0].range.start.line]
    assert (change.text_document.version, "(../g.py)" in line) == (1, True)


async def test_a_cancelled_move_reads_no_further_page(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.features.moves", "_page_edits"))
    move = move_docs(editor)
    await gate.reached()
    editor.client.cancel_request(types.CancelParams("slow"))
    await cancelled(editor, gate, move)
    assert gate.calls == 1


async def test_a_large_move_shows_progress_and_gives_the_same_edits_from_workers(start, make):
    fixture = make(BOOK)
    for number in range(1_600):
        fixture.write(f"docs/notes/{number}.md", "[g](../../g.py) [near](0.md)\n")
    editor = await start(fixture)
    await editor.indexed()
    editor.progress.clear()
    editor.open("docs/notes/7.md", "\n[g](../../g.py)\n")
    changes = {it.text_document.uri: it.edits for it in (await move_docs(editor)).document_changes}
    assert len(changes) == 1_606
    for name, line in (("docs/notes/6.md", 0), ("docs/notes/7.md", 1)):
        assert [(it.range.start.line, it.new_text) for it in changes[fixture.uri(name)]] == [(line, "../../../g.py")]
    await eventually(lambda: [value["kind"] for value in editor.progress[-1:]], ["end"])
    assert (editor.progress[0]["title"], editor.progress[0]["cancellable"]) == ("Updating links", True)
    assert editor.progress[-2]["percentage"] == 100


async def test_a_hover_is_answered_while_another_page_is_checked(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.server.diagnostics", "findings", "big_docs.md"))
    uri = editor.fixture.uri("docs/big_docs.md")
    editor.open("docs/big_docs.md", "[a](first.md)\n")
    await gate.reached()
    assert "class Gauge" in await editor.hover()
    for old, new in (("first", "second"), ("second", "third"), ("third", "fourth")):
        editor.type("docs/big_docs.md", old, new)
    assert "class Gauge" in await editor.hover()
    assert uri not in editor.diagnostics
    gate.open()
    await eventually(lambda: uri in editor.diagnostics)
    assert ["fourth.md" in diagnostic.message for diagnostic in editor.diagnostics[uri]] == [True]
    assert gate.calls == 2  # The texts in between were never checked.


async def test_an_opened_page_is_checked_while_a_request_stays_unanswered(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.features.hover", "describe"))
    slow = asyncio.ensure_future(editor.hover())
    await gate.reached()
    editor.open("docs/new_docs.md", "[a](gone.md)\n")
    await eventually(lambda: len(editor.diagnostics.get(editor.fixture.uri("docs/new_docs.md"), ())), 1)
    assert not slow.done()
    gate.open()
    assert "class Gauge" in await slow


async def test_a_page_that_is_closed_during_its_check_is_left_with_no_findings(start, gate):
    gate.open()
    editor = await start(BOOK, command=gate.before("kwlsp.server.diagnostics", "findings"))
    closed, other = "docs/closed_docs.md", "docs/other_docs.md"
    editor.open(closed, "[a](first.md)\n")
    await eventually(lambda: len(editor.diagnostics.get(editor.fixture.uri(closed), ())), 1)
    gate.close()
    calls = gate.calls
    editor.type(closed, "first", "second")
    await gate.reached(calls + 1)
    editor.close(closed)
    await eventually(lambda: editor.diagnostics[editor.fixture.uri(closed)], [])
    gate.open()
    editor.open(other, "[a](first.md)\n")  # Pages are checked in turn, so this one's findings come last.
    await eventually(lambda: editor.fixture.uri(other) in editor.diagnostics)
    assert editor.diagnostics[editor.fixture.uri(closed)] == []


async def test_a_hover_is_answered_while_another_waits_for_its_origin(start, gate):
    editor = await start(BOOK, command=gate.before("kwlsp.source.syntax", "_parse", "Slowly"))
    await editor.indexed()
    editor.open("m0.py", "x = Slowly()\n")
    slow = asyncio.ensure_future(editor.hover("docs/m0.py_kw.md", "x`**"))
    await gate.reached()
    editor.open("g.py", "\nclass Gauge(int): ...\n")
    assert "class Gauge(int)" in await asyncio.wait_for(editor.hover(), 20)
    gate.open()
    assert "Slowly" in await slow


@pytest.mark.parametrize("way", ["the request", "the progress bar"])
async def test_cancelled_generating_stops_after_the_page_in_hand(start, gate, way):
    sources = "".join(f"--- m{n}.py\nx = 1\n" for n in range(5))
    editor = await start(sources, command=gate.before("os", "replace", ".md"))
    request = generate(editor)
    await gate.reached()
    editor.fixture.write(f"docs/.of-a-worker{UNFINISHED}", "")
    if way == "the request":
        editor.client.cancel_request(types.CancelParams("slow"))
    else:
        await eventually(lambda: "Generating the book" in [value.get("title") for value in editor.progress])
        token = [params.token for method, params in editor.requests if method.endswith("Progress/create")][-1]
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await cancelled(editor, gate, request)
    # A file's two pages link to each other, and are written together.
    assert sorted(file.name for file in editor.fixture.folder.glob("docs/**/*")) == ["m0.py_docs.md", "m0.py_kw.md"]
    assert "the book may be unfinished" in await editor.message()
    await generate(editor)
    assert "written (5 files)" in await editor.message()
