"""The server object. The event loop only passes messages; one thread runs the features, in the order asked."""

import asyncio
import json
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp._capabilities import get_capability
from pygls.lsp.server import LanguageServer

from kwlsp import __version__
from kwlsp.base.text import Edit, printable
from kwlsp.index.index import Listener
from kwlsp.server.progress import Indexing
from kwlsp.server.protocol import Protocol
from kwlsp.server.session import Document, Session

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[[Any], object])

log = logging.getLogger(__name__)


class Server(LanguageServer):
    protocol: Protocol
    client_name = ""
    loop: asyncio.AbstractEventLoop  # from `initialize` on

    def __init__(self) -> None:
        super().__init__("kwlsp", __version__, protocol_cls=Protocol)
        self.session = Session(self._listener, self.warn)
        self.on_initialize: list[Callable[[], None]] = []  # on the loop, before the capabilities are announced
        self.on_indexed: list[Callable[[], None]] = []  # on the loop, whenever an index comes to rest
        self.actions: list[Callable[[Document], list[types.CodeAction]]] = []  # offered beside the quick fixes
        self._held: list[Callable[[], object]] | None = []
        self._features = ThreadPoolExecutor(1, "features")

    def request(self, method: str, options: object = None) -> Callable[[Handler], Handler]:
        """Serve a request on the feature thread. One that is cancelled while it waits is never run."""

        def register(handler: Handler) -> Handler:
            async def serve(params: Any) -> object:
                return await self.run(lambda: handler(params))

            self.feature(method, options)(serve)
            return handler

        return register

    def notification(self, method: str) -> Callable[[Handler], Handler]:
        """Take a notification on the feature thread."""

        def register(handler: Handler) -> Handler:
            self.feature(method)(lambda params: self.post(lambda: handler(params)))
            return handler

        return register

    async def run(self, work: Callable[[], T]) -> T:
        """From the loop: `work()` on the feature thread, after all that was asked before."""
        return await asyncio.wrap_future(self._features.submit(self._afresh, work))

    def post(self, work: Callable[[], object]) -> None:
        """From any thread: the same, without waiting for it."""
        self._features.submit(self._afresh, work).add_done_callback(_log_failure)

    def soon(self, work: Callable[[], object]) -> None:
        """From any thread: `work()` on the loop, which alone may send messages."""
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._when_ready, work)

    def supports(self, capability: str) -> Any:
        """A client capability such as `text_document.definition.link_support`, or None."""
        return get_capability(self.client_capabilities, capability, None)

    def workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """With the buffers' versions if the client takes them, so that it refuses an edit of older text."""
        session, by_path = self.session, dict[str, list[types.TextEdit]]()
        for edit in edits:
            by_path.setdefault(edit.location.path, []).append(types.TextEdit(session.range(edit.location), edit.text))
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={session.uri(path): each for path, each in by_path.items()})
        changes = []
        for path, each in by_path.items():
            version = session.buffers[path].version if path in session.buffers else None
            document = types.OptionalVersionedTextDocumentIdentifier(uri=session.uri(path), version=version)
            changes.append(types.TextDocumentEdit(document, each))
        return types.WorkspaceEdit(document_changes=changes)

    def tell(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        """From any thread: show the user a message. VS Code would make a link of `[text](target)`."""
        text = "kwlsp: " + printable(message).replace("](", "] (")
        self.soon(lambda: self.window_show_message(types.ShowMessageParams(level, text)))

    def warn(self, message: str) -> None:
        log.warning("%s", printable(message))
        self.tell(message, types.MessageType.Warning)

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has logged it, and answered if it was a request's."""
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, f"this is not JSON: {error}")

    def ready(self) -> None:
        """The client has sent `initialized`: what was held back may go out."""
        held, self._held = self._held, None
        for work in held or ():
            work()

    def rebuild_indexes(self) -> None:
        for workspace in self.session.workspaces.values():
            workspace.index.rebuild()

    def _when_ready(self, work: Callable[[], object]) -> None:
        if self._held is not None:
            self._held.append(work)
        elif not self.protocol.is_shut_down:
            work()

    def _afresh(self, work: Callable[[], T]) -> T:
        self.session.new_revision()
        return work()

    def _listener(self, root: str) -> Listener:
        indexing = Indexing(self, wanted=bool(self.supports("window.work_done_progress")))

        def idle() -> None:
            indexing.end()
            for hook in self.on_indexed:
                hook()

        return Listener(
            busy=lambda: self.soon(indexing.begin),
            progress=lambda progress: self.soon(lambda: indexing.report(progress)),
            idle=lambda: self.soon(idle),
            problem=self.warn,
            changed=lambda changes: self.post(lambda: self.session.changed(changes, root)),
        )


def _log_failure(future: Future[Any]) -> None:
    if error := future.exception():
        log.error("a notification failed", exc_info=error)
