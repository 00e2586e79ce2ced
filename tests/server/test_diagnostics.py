import pytest
from lsprotocol import types

from kwlsp.base.text import Text
from tests.editor import eventually

PAGE = "docs/a.py_kw.md"
DOCS = "docs/a.py_docs.md"
OTHER = "docs/b.py_kw.md"
BOOK = """
    --- a.py
    alpha = beta = 1
    --- b.py
    gamma = 2
    --- book a.py: alpha beta
    --- book b.py: gamma
"""


def pulling(capabilities):
    capabilities.text_document.diagnostic = types.DiagnosticClientCapabilities()
    capabilities.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)


def pushing(capabilities):
    capabilities.text_document.diagnostic = None


@pytest.fixture
def book(make):
    """`book(text)` has `text` at the end of PAGE."""

    def book(text):
        fixture = make(BOOK)
        fixture.write(PAGE, f"{fixture.texts[PAGE]}\n## Notes\n\n{text}\n")
        return fixture

    return book


def pushed(editor, name=PAGE):
    diagnostics = editor.diagnostics.get(editor.fixture.uri(name))
    return diagnostics and [each.code for each in diagnostics]


async def pull(editor, name=PAGE, previous=None):
    params = types.DocumentDiagnosticParams(editor.document(name), previous_result_id=previous)
    return await editor.client.text_document_diagnostic_async(params)


async def pull_workspace(editor, previous=()):
    known = [types.PreviousResultId(each.uri, each.result_id) for each in previous]
    return (await editor.client.workspace_diagnostic_async(types.WorkspaceDiagnosticParams(known))).items


def refreshes(editor):
    return sum(method == types.WORKSPACE_DIAGNOSTIC_REFRESH for method, _ in editor.requests)


def report_event(editor, name, kind):
    event = types.FileEvent(editor.fixture.uri(name), kind)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))


async def actions(editor, needle, only=None):
    at = editor.at(PAGE, needle)["position"]
    params = types.CodeActionParams(editor.document(PAGE), types.Range(at, at), types.CodeActionContext([], only))
    return await editor.client.text_document_code_action_async(params)


def after(editor, action):
    """PAGE, once the action's edit is made."""
    edit, text = action.edit, Text(editor.buffers[PAGE])
    edits = edit.document_changes[0].edits if edit.document_changes else edit.changes[editor.fixture.uri(PAGE)]
    string = text.string
    for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
        start, end = (text.offset(at.line, at.character, editor.units) for at in (each.range.start, each.range.end))
        string = string[:start] + each.new_text + string[end:]
    return string


async def test_pushes_as_you_type(start, book, profile):
    editor = await start(book("😀 [a](gone.md)"), profile=profile, adjust=pushing)
    assert editor.capabilities.diagnostic_provider is None
    editor.open(PAGE)
    await eventually(lambda: pushed(editor), ["broken-link"])
    (found,) = editor.diagnostics[editor.fixture.uri(PAGE)]
    offset = editor.buffers[PAGE].index("gone.md")
    assert found.range == types.Range(editor.position(PAGE, offset), editor.position(PAGE, offset + len("gone.md")))
    assert (found.source, found.severity) == ("kwlsp", types.DiagnosticSeverity.Warning)
    editor.type(PAGE, "gone.md", "b.py_docs.md#none")
    await eventually(lambda: pushed(editor), ["broken-anchor"])
    editor.close(PAGE)
    await eventually(lambda: pushed(editor), [])


async def test_a_burst_of_keystrokes_ends_on_the_last(start, book):
    editor = await start(book("[a](x.md)"))
    editor.open(PAGE)
    for _ in range(40):
        editor.type(PAGE, "x.md", "xx.md")
    await eventually(lambda: any("x" * 41 in it.message for it in editor.diagnostics.get(editor.fixture.uri(PAGE), ())))


@pytest.mark.parametrize("events", [True, False])
async def test_findings_follow_the_disk(start, book, events):
    editor = await start(book("[a](new.md)"))
    editor.open(PAGE)
    await eventually(lambda: pushed(editor), ["broken-link"])
    editor.fixture.write("docs/new.md", "# New\n")
    if events:
        report_event(editor, "docs/new.md", types.FileChangeType.Created)
    await eventually(lambda: pushed(editor), [])
    (editor.fixture.folder / "docs/new.md").unlink()
    if events:
        report_event(editor, "docs/new.md", types.FileChangeType.Deleted)
    await eventually(lambda: pushed(editor), ["broken-link"])


async def test_findings_follow_other_buffers(start, book):
    editor = await start(book(""))
    for name in (PAGE, DOCS, "a.py"):
        editor.open(name)
    editor.type(DOCS, "## Architecture & Design", "## Plan")
    await eventually(lambda: pushed(editor), ["missing-section"])
    editor.type("a.py", "beta", "b")
    await eventually(lambda: pushed(editor), ["stale-keyword", "missing-section"])
    editor.close(DOCS)
    await eventually(lambda: pushed(editor), ["stale-keyword"])


async def test_only_pages_that_are_not_excluded(start, book):
    fixture = book("[a](gone.md)")
    fixture.write("kwlsp.toml", 'exclude = ["b.py_kw.md"]')
    editor = await start(fixture)
    for name in ("README.md", "index.md", OTHER):
        editor.open(name, "[a](gone.md)")
    editor.open(PAGE)
    await eventually(lambda: pushed(editor), ["broken-link"])
    assert list(editor.diagnostics) == [fixture.uri(PAGE)]


async def test_severity_follows_the_settings(start, book):
    editor = await start(book("[a](gone.md)"), settings={"severity": {"broken-link": "error"}})
    editor.open(PAGE)
    await eventually(lambda: [it.severity for it in editor.diagnostics.get(editor.fixture.uri(PAGE), ())], [1])
    editor.configure({"severity": {"broken-link": "off"}})
    await eventually(lambda: pushed(editor), [])


async def test_a_client_that_pulls_is_never_pushed_to(start, book):
    editor = await start(book("[a](b.py_docs.md#plan)"), adjust=pulling)
    assert editor.capabilities.diagnostic_provider.inter_file_dependencies
    editor.open(PAGE)
    editor.open("docs/b.py_docs.md")
    first = await pull(editor)
    assert [each.code for each in first.items] == ["broken-anchor"]
    editor.type("docs/b.py_docs.md", "Canned", "Tinned")
    assert (await pull(editor, previous=first.result_id)).kind == "unchanged"
    assert refreshes(editor) == 0
    editor.type("docs/b.py_docs.md", "Architecture & Design", "Plan")
    await eventually(lambda: refreshes(editor), 1)
    assert not (await pull(editor, previous=first.result_id)).items
    assert editor.diagnostics == {}


async def test_many_of_one_cause_are_one_with_one_fix(start, book):
    editor = await start(book(" ".join(f"[a](b.py_docs.md#n{n})" for n in range(11))), adjust=pulling)
    editor.open(PAGE)
    (found,) = (await pull(editor)).items
    assert found.message.startswith("First of 11: ")
    assert len(found.related_information) == 10
    for_one, for_all = (await actions(editor, "#n5"))[:2]
    assert after(editor, for_all).count("[a](b.py_docs.md)") == 11
    assert after(editor, for_one).count("[a](b.py_docs.md)") == 1


async def test_quick_fixes_and_fix_all(start, book, profile):
    editor = await start(book("😀 [a](B.py_docs.md) â†’ [b](b.py_docs.md#high-level-overveiw)"), profile=profile)
    safe = (await actions(editor, "B.py", ["quickfix"]))[0]
    assert safe.is_preferred
    assert "😀 [a](b.py_docs.md) â†’" in after(editor, safe)
    drop, guess = (await actions(editor, "overveiw", ["quickfix"]))[:2]
    assert not drop.is_preferred
    assert not guess.is_preferred
    assert "[b](b.py_docs.md)\n" in after(editor, drop)
    assert "#high-level-overview)" in after(editor, guess)
    for kind in ("source.fixAll", "source.fixAll.kwlsp"):
        (fix_all,) = await actions(editor, "#", [kind])
        assert "😀 [a](b.py_docs.md) → [b](b.py_docs.md#high-level-overveiw)" in after(editor, fix_all)
    assert not await actions(editor, "B.py", ["refactor"])


async def test_each_offer_to_ignore_silences_the_finding(start, book):
    editor = await start(book("- [a](gone.md)"), adjust=pulling)
    offers = [each for each in await actions(editor, "gone.md") if each.title.startswith("Ignore")]
    assert len(offers) == 2
    for text in [after(editor, offer) for offer in offers]:
        editor.open(PAGE, text)
        assert not (await pull(editor)).items


async def test_a_misspelt_comment_is_pointed_out(start, book):
    editor = await start(book("<!-- kwlsp: ignore brokn-link -->"), adjust=pulling)
    (found,) = (await pull(editor)).items
    assert (found.code, found.message) == (None, "unknown finding code 'brokn-link'; did you mean 'broken-link'?")


async def test_workspace_report_is_pushed_when_asked_for(start, book):
    editor = await start(book("[a](gone.md)"), settings={"workspaceDiagnostics": True})
    await eventually(lambda: pushed(editor), ["broken-link"])
    editor.open(PAGE, editor.fixture.texts[PAGE].replace("gone.md", "#none"))
    await eventually(lambda: pushed(editor), ["broken-anchor"])
    editor.close(PAGE)
    await eventually(lambda: pushed(editor), ["broken-link"])
    editor.fixture.write("b.py", "delta = 2\n")
    await eventually(lambda: pushed(editor, OTHER), ["stale-keyword"])
    editor.configure({"workspaceDiagnostics": False})
    await eventually(lambda: any(editor.diagnostics.values()), False)


async def test_workspace_report_is_pulled_when_asked_for(start, book):
    editor = await start(book("[a](gone.md)"), adjust=pulling)
    assert not await pull_workspace(editor)
    editor.configure({"workspaceDiagnostics": True})
    await eventually(lambda: refreshes(editor) > 0)
    (first,) = await pull_workspace(editor)
    assert (first.uri, [each.code for each in first.items]) == (editor.fixture.uri(PAGE), ["broken-link"])
    assert [each.kind for each in await pull_workspace(editor, [first])] == ["unchanged"]
    editor.fixture.write("docs/gone.md", "")
    (cleared,) = await pull_workspace(editor, [first])  # held until there is news
    assert (cleared.uri, list(cleared.items)) == (first.uri, [])
    assert editor.diagnostics == {}
