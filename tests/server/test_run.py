"""How the server runs a piece of work in a thread."""

import asyncio
import weakref

import pytest

from kwlsp.server.main import build


def run(work, workspace=None):
    async def on_loop():
        server = build()
        server.loop = asyncio.get_running_loop()
        server.session.workspaces = {workspace.root: workspace} if workspace else {}
        return await server.run(work)

    return asyncio.run(on_loop())


def test_a_finished_snapshot_lets_go_of_the_files_that_it_read(make, monkeypatch):
    monkeypatch.setattr("kwlsp.vfs.files._CACHED_CHARACTERS", 0)
    fixture = make("".join(f"--- {n}.md\n" for n in range(10)) + "--- read.md\ntext\n")

    def read(session):
        return session, weakref.ref(session.workspaces[fixture.root].files.require(fixture.path("read.md")))

    with fixture.workspace() as workspace:
        _snapshot, file = run(read, workspace)
        assert file().string == "text\n"
        for n in range(10):
            workspace.files.require(fixture.path(f"{n}.md"))
        assert file() is None


def test_work_that_lets_stop_iteration_escape_fails_and_does_not_hang():
    with pytest.raises(RuntimeError, match="an iterator ended early"):
        run(lambda _: next(iter(())))
