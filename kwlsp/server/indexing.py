"""Passes on what a folder's index reports: its progress, its problems and the changes on disk."""

from kwlsp.index.listener import Listener
from kwlsp.server.progress import Phase, WorkDoneProgress
from kwlsp.server.server import Server

_PHASES = {
    "keywords": Phase("keyword files", 0, 20),
    "declarations": Phase("declarations", 20, 85),
    "links": Phase("links", 85, 100),
}


def index_listener(server: Server, root: str) -> Listener:
    indexing = WorkDoneProgress(server, "Indexing", _PHASES)

    def idle() -> None:
        indexing.end()
        for hook in server.on_indexed:
            server.soon(hook)

    return Listener(
        busy=indexing.begin,
        progress=indexing.report,
        idle=idle,
        problem=server.warn,
        changed=lambda changes: server.soon(lambda: server.session.files_changed(changes, root)),
    )
