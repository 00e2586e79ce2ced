"""Telling the client that what it shows of its own accord is out of date."""

from collections.abc import Callable

from kwlsp.server.server import Server


class Refresh:
    """Asks once for each time that something was shown, when the disk, the index or the settings change."""

    def __init__(self, server: Server, capability: str, ask: Callable[[None], object]) -> None:
        self.shown = False
        self._server = server
        self._capability = capability
        self._ask = ask
        server.on_indexed.append(self._send)
        server.session.on_change.append(lambda: server.soon(self._send))

    @property
    def is_supported(self) -> bool:
        return bool(self._server.supports(f"workspace.{self._capability}.refresh_support"))

    def _send(self) -> None:
        if self.shown and self.is_supported:
            self.shown = False
            self._ask(None)
