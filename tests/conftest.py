import gc
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from kwlsp import YOUNG_OBJECTS
from kwlsp.cli.main import main
from tests.editor import PROFILES, Editor
from tests.fixture import Fixture, build

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(YOUNG_OBJECTS)


def pytest_collection_finish():
    gc.freeze()  # The collector need never look at the modules and the tests again.


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))  # `mktemp` would list all earlier ones.
    monkeypatch.setenv("KWLSP_CACHE_DIR", str(folder))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return folder


@pytest.fixture
def make(tmp_path):
    """`make(text)` writes a workspace; see `tests/fixture.py`."""
    return lambda text: build(tmp_path / "workspace", text)


@pytest.fixture(params=PROFILES)
def profile(request):
    return request.param


@pytest.fixture
async def start(make):
    """`await start(text or fixture, **options)` gives an `Editor` with the real server behind it."""
    editors = []

    async def start(workspace, settings=None, **options):
        editors.append(Editor(workspace if isinstance(workspace, Fixture) else make(workspace)))
        editors[-1].settings = settings
        return await editors[-1].start(**options)

    yield start
    for editor in editors:
        await editor.stop()
    assert [message for editor in editors for message in editor.messages] == []


@pytest.fixture
def kwlsp(capsys, monkeypatch):
    """`kwlsp(fixture, "show", "x")` runs the command line in the fixture's folder."""

    def run(fixture, *words):
        monkeypatch.chdir(fixture.folder)
        status = main([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    return run
