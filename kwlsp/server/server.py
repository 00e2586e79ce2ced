"""The server object. Its event loop owns the session, and each request runs in a thread, on a snapshot of it."""

import asyncio
import contextlib
import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer

from kwlsp import __version__
from kwlsp.base.cancellation import Cancelled, cancellable
from kwlsp.base.text import printable
from kwlsp.index.listener import Listener
from kwlsp.server.crashes import CrashGuard
from kwlsp.server.interpreter import Collector
from kwlsp.server.protocol import Json, Protocol, make_converter
from kwlsp.server.session import Session
from kwlsp.server.view import RequestedFile, SessionView

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[[SessionView, Any], object])
ActionProvider = Callable[[SessionView, RequestedFile], list[types.CodeAction]]

_MOST_THREADS = 32  # A thread starts only when all the others are busy.
_QUIET_SECONDS = 0.005  # The requests of one burst follow each other more closely than this.

log = logging.getLogger(__name__)


class Server(LanguageServer):
    protocol: Protocol
    client_name = ""
    loop: asyncio.AbstractEventLoop  # `initialize` sets it.

    def __init__(self, index_listener: Callable[["Server", str], Listener]) -> None:
        super().__init__("kwlsp", __version__, protocol_cls=Protocol, converter_factory=make_converter)
        self.session = Session(partial(index_listener, self), self.warn)  # Only the event loop may touch it.
        self.crash_guard = CrashGuard(self.warn)
        self.on_initialize: list[Callable[[], None]] = []  # These run before the capabilities are announced.
        self.on_indexed: list[Callable[[], None]] = []  # These run whenever an index has caught up.
        self.action_providers: list[ActionProvider] = []  # Their actions are offered beside the quick fixes.
        self._until_initialized: list[Callable[[], object]] | None = []
        self._collector = Collector()
        self._unanswered = 0
        self._last_answer_time = 0.0
        self._threads = ThreadPoolExecutor(_MOST_THREADS, "request")

    def request(self, method: str, options: object = None) -> Callable[[Handler], Handler]:
        """Register `handler(session, params)`. It may be slow, since it is `run` beside the other requests."""

        def register(handler: Handler) -> Handler:
            async def serve(params: Any) -> Json:
                self._unanswered += 1
                try:
                    return await self.run_to_json(lambda session: handler(session, params))
                finally:
                    self._unanswered -= 1
                    self._last_answer_time = time.monotonic()

            self.feature(method, options)(serve)
            return handler

        return register

    async def wait_for_quiet(self, most_seconds: float) -> None:
        """Wait for a pause in the requests that are registered with `request`."""
        deadline = time.monotonic() + most_seconds
        while (start := time.monotonic()) < deadline:
            await asyncio.sleep(_QUIET_SECONDS)
            if not self._unanswered and self._last_answer_time < start:
                return

    async def run(self, work: Callable[[SessionView], T]) -> T:
        """Call `work` in a thread, with a snapshot of the session. Cancelling the task stops the work."""
        snapshot = self.session.snapshot()
        cancelled = threading.Event()

        def job() -> Any:
            with cancellable(cancelled), contextlib.suppress(Cancelled):
                try:
                    return work(snapshot)
                except StopIteration as error:  # A future cannot hold this one, and would never be done.
                    raise RuntimeError("an iterator ended early") from error
                finally:
                    # Only the cycle collector frees a snapshot, and until then it would hold the files that it read.
                    for workspace in snapshot.workspaces.values():
                        workspace.new_revision()

        with self._collector.postponed():
            future: asyncio.Future[T] = self.loop.run_in_executor(self._threads, job)
            try:
                return await asyncio.shield(future)
            except asyncio.CancelledError:
                cancelled.set()
                await asyncio.wait([future])  # The client hears "cancelled" only when the work has stopped.
                raise

    async def run_to_json(self, work: Callable[[SessionView], object]) -> Json:
        """Like `run`, and the thread also converts the result for sending."""
        return await self.run(lambda session: self.protocol.to_json(work(session)))

    def soon(self, work: Callable[[], object]) -> None:
        """Call `work` on the event loop, which alone may send messages. Any thread may ask for this."""
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._call_when_initialized, work)

    def tell(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        """Show the user a message. Any thread may call this."""
        params = types.ShowMessageParams(level, f"kwlsp: {as_plain_message(message)}")
        self.soon(lambda: self.window_show_message(params))

    def warn(self, message: str) -> None:
        log.warning("%s", printable(message))
        self.tell(message, types.MessageType.Warning)

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has already logged and answered the error of a request."""
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.reject(None, types.ErrorCodes.ParseError, f"this is not JSON: {error}")
        elif source is FeatureNotificationError:
            log.error("a notification failed: %s", error, exc_info=True)

    def client_is_ready(self) -> None:
        """LSP allows few messages before the client's `initialized`, so `soon` has kept its work until now."""
        waiting, self._until_initialized = self._until_initialized, None
        for work in waiting or ():
            work()

    def _call_when_initialized(self, work: Callable[[], object]) -> None:
        if self._until_initialized is not None:
            self._until_initialized.append(work)
        elif not self.protocol.is_shut_down:
            work()


def as_plain_message(message: str) -> str:
    """A message may quote any file's text, and VS Code would make a link of `[text](target)` in it."""
    return printable(message).replace("](", "] (")
