"""The notification `kwlsp/outdatedPages`, from which an editor shows how many pages are out of date."""

import asyncio
import contextlib
import logging

from kwlsp.base import paths
from kwlsp.diagnostics.outdated_pages import OutdatedPages, count_outdated
from kwlsp.index.pool import PoolClosedError
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

_METHOD = "kwlsp/outdatedPages"
_QUIET_SECONDS = 0.3  # A checkout changes many files, and one count after it is enough.

log = logging.getLogger(__name__)


class _Counter:
    """Its state belongs to the event loop."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._sent: dict[str, OutdatedPages] = {}  # by root
        self._task: asyncio.Task[None] | None = None
        self._is_due = False

    def start(self) -> None:
        experimental = self._server.session.supports("experimental")
        if isinstance(experimental, dict) and experimental.get("outdatedPages"):
            self._is_due = True
            self._task = self._task or asyncio.create_task(self._update())

    async def _update(self) -> None:
        try:
            while self._is_due:
                await asyncio.sleep(_QUIET_SECONDS)
                self._is_due = False
                self._send(await self._server.run(_count))
        except Exception:
            log.exception("counting the outdated pages failed")
        finally:
            self._task = None

    def _send(self, counts: dict[str, OutdatedPages]) -> None:
        removed = dict.fromkeys(self._sent.keys() - self._server.session.workspaces.keys(), OutdatedPages(0, 0))
        for root, pages in (counts | removed).items():
            if pages != self._sent.get(root):
                self._sent[root] = pages
                params = {"folder": paths.to_uri(root), "count": pages.total, "regenerable": pages.regenerable}
                self._server.protocol.notify(_METHOD, params)


def register(server: Server) -> None:
    counter = _Counter(server)
    server.on_indexed.append(counter.start)
    server.session.on_change.append(lambda: server.soon(counter.start))


def _count(session: SessionView) -> dict[str, OutdatedPages]:
    """The index comes first: a folder that is still being indexed is counted when that is done."""
    counts = {}
    for root, workspace in session.workspaces.items():
        if not workspace.index.is_behind:
            with contextlib.suppress(PoolClosedError):  # The folder was removed meanwhile.
                counts[root] = count_outdated(workspace)
    return counts
