"""Tells the client that something it shows, such as inlay hints, is out of date."""

from collections.abc import Callable

from kwlsp.server.server import Server


class Refresh:
    """Asks for a refresh when the disk, the index or the settings change, but only once after each request."""

    def __init__(self, server: Server, capability: str, send_refresh: Callable[[None], object]) -> None:
        self.is_shown = False  # The request's handler sets this.
        self._session = server.session
        self._capability = capability
        self._send_refresh = send_refresh
        server.on_indexed.append(self._send)
        server.session.on_change.append(lambda: server.soon(self._send))

    @property
    def is_supported(self) -> bool:
        return bool(self._session.supports(f"workspace.{self._capability}.refresh_support"))

    def _send(self) -> None:
        if self.is_shown and self.is_supported:
            self.is_shown = False
            self._send_refresh(None)
