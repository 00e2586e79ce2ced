"""A stand-in for an editor, which drives the real server process."""

import asyncio
import copy
import functools
import inspect
import time

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.protocol import LanguageClientProtocol

from kwlsp.base import paths
from kwlsp.base.text import Text
from tests.forked import forked_python

PATIENCE = 60  # seconds; only a failing test waits so long
PROFILES = ("visual-studio-code", "neovim@v0.11.0")
# A new converter generates code for each type that it meets, which takes longer than most tests.
_converter = functools.cache(default_converter)
_capabilities = functools.cache(client_capabilities)


class Editor:
    """`client` is pytest-lsp's client. Files are named as in the fixture."""

    def __init__(self, fixture):
        self.fixture = fixture
        self.client = LanguageClient(protocol_cls=LanguageClientProtocol, converter_factory=_converter)
        self.settings = None  # the `kwlsp` section
        self.messages = []  # shown to the user; a test fails if it leaves any here
        self.diagnostics = {}  # the latest that were pushed, by URI
        self.progress = []
        self.requests = []  # from the server: method and params
        self.buffers = {}
        self._version = 0
        self._listen()

    async def start(self, profile=PROFILES[0], options=None, folders=None, adjust=None, command=None):
        """`adjust` changes the profile's capabilities; `profile=None` has none."""
        capabilities = copy.deepcopy(_capabilities(profile)) if profile else types.ClientCapabilities()
        if adjust:
            adjust(capabilities)
        await self.client.start_io(*(command or [*forked_python(), "-m", "kwlsp", "serve", "--stdio"]))
        uris = [paths.to_uri(self.fixture.root)] if folders is None else folders
        params = types.InitializeParams(
            capabilities=capabilities,
            root_uri=uris[0] if uris else None,
            workspace_folders=[types.WorkspaceFolder(uri, "folder") for uri in uris] or None,
            initialization_options=options,
        )
        self.capabilities = (await asyncio.wait_for(self.client.initialize_session(params), PATIENCE)).capabilities
        self.units = str(getattr(self.capabilities.position_encoding, "value", self.capabilities.position_encoding))
        return self

    async def stop(self):
        if not self.client.stopped:
            await asyncio.wait_for(self.client.shutdown_session(), PATIENCE)
            await self.client.stop()

    def document(self, name):
        return types.TextDocumentIdentifier(self.fixture.uri(name))

    def open(self, name, text=None):
        self.buffers[name] = (self.fixture.folder / name).read_bytes().decode() if text is None else text
        language = "markdown" if name.endswith(".md") else "plaintext"
        item = types.TextDocumentItem(self.fixture.uri(name), language, self._next_version(), self.buffers[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, old, new):
        """Replace the first `old` of an open buffer, as an incremental change."""
        text = self.buffers[name]
        start = text.index(old)
        where = types.Range(self.position(name, start), self.position(name, start + len(old)))
        self.buffers[name] = text.replace(old, new, 1)
        document = types.VersionedTextDocumentIdentifier(version=self._next_version(), uri=self.fixture.uri(name))
        change = types.TextDocumentContentChangePartial(where, new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        del self.buffers[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def configure(self, settings):
        self.settings = settings
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    def position(self, name, offset):
        point = Text(self.buffers[name]).point(offset)
        return types.Position(point.line, point.character(self.units))

    def at(self, name=None, needle=None):
        """The document and position of the cursor, or of `needle`, as keyword arguments. Opens the file."""
        name = name or self.fixture.cursor[0]
        if name not in self.buffers:
            self.open(name)
        offset = self.buffers[name].index(needle) if needle else self.fixture.cursor[1]
        return {"text_document": self.document(name), "position": self.position(name, offset)}

    def marked(self, locations):
        """LSP locations or links in the form of the fixture's `marks`; columns are in the agreed units."""
        pairs = [
            (it.uri, it.range) if hasattr(it, "uri") else (it.target_uri, it.target_selection_range)
            for it in locations or ()
        ]
        return [
            (
                paths.relative(paths.from_uri(uri), self.fixture.root),
                at.start.line,
                at.start.character,
                at.end.character,
            )
            for uri, at in pairs
        ]

    async def definition(self, name=None, needle=None):
        return self.marked(
            await self.client.text_document_definition_async(types.DefinitionParams(**self.at(name, needle)))
        )

    async def hover(self, name=None, needle=None):
        found = await self.client.text_document_hover_async(types.HoverParams(**self.at(name, needle)))
        return found.contents.value if found else None

    async def symbols(self, query):
        return await self.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))

    async def names(self, query):
        """The names of the symbols, without the files."""
        return [symbol.name for symbol in await self.symbols(query) if symbol.kind != types.SymbolKind.File]

    async def indexed(self, times=1, patience=PATIENCE):
        await eventually(lambda: sum(value["kind"] == "end" for value in self.progress) >= times, patience=patience)

    async def message(self):
        """Wait for a message to the user, and take it."""
        await eventually(lambda: bool(self.messages))
        return self.messages.pop(0)

    def _next_version(self):
        self._version += 1
        return self._version

    def _listen(self):
        on = self.client.feature
        on(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        on(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda it: self.diagnostics.update({it.uri: list(it.diagnostics)}))
        on(types.PROGRESS)(lambda params: self.progress.append(params.value))
        on(types.WORKSPACE_CONFIGURATION)(lambda params: [self.settings for _ in params.items])
        answers = {
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: None,
            types.CLIENT_REGISTER_CAPABILITY: None,
            types.WORKSPACE_DIAGNOSTIC_REFRESH: None,
            types.WORKSPACE_INLAY_HINT_REFRESH: None,
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH: None,
            types.WORKSPACE_CODE_LENS_REFRESH: None,
            types.WORKSPACE_APPLY_EDIT: types.ApplyWorkspaceEditResult(applied=True),
            types.WINDOW_SHOW_DOCUMENT: types.ShowDocumentResult(success=True),
        }
        for method, answer in answers.items():
            on(method)(self._recorder(method, answer))

    def _recorder(self, method, answer):
        def record(params):
            self.requests.append((method, params))
            return answer

        return record


async def eventually(ask, expected=True, patience=PATIENCE):
    """Wait until `ask()`, which may be async, gives `expected`."""
    deadline = time.monotonic() + patience
    while True:
        answer = ask()
        answer = await answer if inspect.isawaitable(answer) else answer
        if answer == expected or time.monotonic() > deadline:
            assert answer == expected, f"still {answer!r}, and not {expected!r}"
            return
        await asyncio.sleep(0.02)
