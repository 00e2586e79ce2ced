import builtins
import contextlib
import os
from pathlib import Path

import pytest

from tests.generate.books import SHOP


@pytest.fixture
def shop(make, kwlsp):
    fixture = make(SHOP)
    assert kwlsp(fixture, "generate").status == 0
    return fixture


@pytest.fixture
def generate(kwlsp):
    return lambda fixture, *words: kwlsp(fixture, "generate", "--format", "json", *words)


@pytest.fixture(params=["as it is"] if os.name == "nt" else ["macOS", "Windows"])
def any_case(request, monkeypatch, tmp_path):
    """Make `tmp_path` ignore letter case in this process. As on Windows, `realpath` may then give the real spelling."""
    if os.name == "nt":
        return
    listdir, top = os.listdir, str(tmp_path)

    def on_disk(path):
        if isinstance(path, int) or not str(path).startswith(top):
            return path
        known = top
        for part in Path(path).parts[len(tmp_path.parts) :]:
            with contextlib.suppress(OSError):
                part = next((name for name in listdir(known) if name.lower() == part.lower()), part)
            known = os.path.join(known, part)
        return known

    def patch(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda path, *more, **named: real(on_disk(path), *more, **named))

    def move(real):
        """As under Wine, nothing happens when the new name differs from the old only in letter case."""
        return lambda old, new: real(on_disk(old), on_disk(new))

    for name in ("stat", "lstat", "scandir", "open", "mkdir", "rmdir", "unlink", "access", "chmod"):
        patch(os, name)
    patch(builtins, "open")
    monkeypatch.setattr(os, "rename", move(os.rename))
    monkeypatch.setattr(os, "replace", move(os.replace))
    if request.param == "Windows":
        patch(os.path, "realpath")
