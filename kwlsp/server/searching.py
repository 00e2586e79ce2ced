"""Registers a request that searches the sources. If it takes long, it shows its progress and a Cancel button."""

import time
from collections.abc import Callable
from typing import Any

from kwlsp.features.uses.limits import OnProgress
from kwlsp.index.indexer import Progress
from kwlsp.server.progress import Phase, request_progress
from kwlsp.server.protocol import Json
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_STAGE = "search"
_SILENT_SECONDS = 0.5

SearchHandler = Callable[[SessionView, Any, OnProgress], object]


def search_request(server: Server, method: str, title: str) -> Callable[[SearchHandler], None]:
    """Like `server.request`, for `handler(session, params, report)`."""

    def register(handler: SearchHandler) -> None:
        @server.feature(method)
        async def _(params: Any) -> Json:
            start = time.monotonic()
            with request_progress(server, title, {_STAGE: Phase("files")}) as bar:

                def report(done: int, total: int) -> None:
                    if time.monotonic() > start + _SILENT_SECONDS:
                        bar.begin()
                        bar.report(Progress(_STAGE, done, total))

                return await server.run_to_json(lambda session: handler(session, params, report))

    return register
