"""The notification `kwlsp/outdatedPages`, from which an editor shows which pages are out of date."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from kwlsp.base import paths
from kwlsp.diagnostics.outdated_pages import OutdatedPage
from kwlsp.index.pool import PoolClosedError
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_METHOD = "kwlsp/outdatedPages"
_QUIET_SECONDS = 0.3  # A checkout changes many files, and one check after it is enough.

log = logging.getLogger(__name__)


class OutdatedPages:
    """Checks the books after each change, and tells a client that asked for it. It belongs to the event loop."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._sent: dict[str, list[OutdatedPage]] = {}  # by root
        self._task: asyncio.Task[None] | None = None
        self._is_due = False
        self._is_paused = False
        server.on_indexed.append(self._schedule)
        server.session.on_change.append(lambda: server.soon(self._schedule))

    @contextlib.asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """A book that is being written is not checked, since the result would be wrong at once."""
        self._is_paused = True
        try:
            if task := self._task:
                task.cancel()
                await asyncio.wait([task])
            yield
        finally:
            self._is_paused = False
            self._schedule()

    def forget(self, pages: set[str]) -> None:
        """Report at once that these pages are current. The next check may take some seconds."""
        self._send({root: [each for each in sent if each.path not in pages] for root, sent in self._sent.items()})

    def _schedule(self) -> None:
        if self._server.session.supports_experimental("outdatedPages") and not self._is_paused:
            self._is_due = True
            if not self._task or self._task.done():
                self._task = asyncio.create_task(self._update())

    async def _update(self) -> None:
        try:
            while self._is_due:
                await asyncio.sleep(_QUIET_SECONDS)
                self._is_due = False
                self._send(await self._server.run(_check))
        except Exception:
            log.exception("looking for outdated pages failed")

    def _send(self, by_root: dict[str, list[OutdatedPage]]) -> None:
        removed = {root: list[OutdatedPage]() for root in self._sent.keys() - self._server.session.workspaces.keys()}
        for root, pages in (by_root | removed).items():
            if pages != self._sent.get(root):
                self._sent[root] = pages
                params = {
                    "folder": paths.to_uri(root),
                    "count": len(pages),
                    "regenerable": sum(page.is_own for page in pages),
                    "pages": [{"uri": paths.to_uri(page.path), "state": page.state} for page in pages],
                }
                self._server.protocol.notify(_METHOD, params)


def _check(session: SessionView) -> dict[str, list[OutdatedPage]]:
    """The index comes first: a folder that is still being indexed is checked when that is done."""
    from kwlsp.server.generating import outdated_pages  # The generator is slow to import.

    by_root = {}
    for root, workspace in session.workspaces.items():
        if not workspace.index.is_behind:
            with contextlib.suppress(PoolClosedError):  # The folder was removed meanwhile.
                by_root[root] = outdated_pages(workspace)
    return by_root
