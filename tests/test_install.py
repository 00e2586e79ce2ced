"""kwlsp runs when it is installed outside the checkout. Its dependencies come from the test's own environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.generate.books import needs_git
from tests.reference import PROJECT


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "clone"
    shutil.copytree(PROJECT / "kwlsp", folder / "kwlsp", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, folder)
    return folder


def wheel(clone):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", clone.parent / "dist", clone)
    return next((clone.parent / "dist").glob("*.whl"))


def git_url(clone):
    for words in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "t"]):
        run("git", *words, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=needs_git)])
def test_an_installed_copy_runs(source, clone, tmp_path):
    target = tmp_path / "installed"
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target", target]
    run(sys.executable, "-m", "pip", "install", *flags, source(clone))
    example = shutil.copytree(PROJECT / "docs" / "example", tmp_path / "example")
    there = {"cwd": example, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert run(sys.executable, "-c", "import kwlsp; print(kwlsp.__file__)", **there).startswith(str(target))
    for command in ([shutil.which("kwlsp", path=target / "bin")], [sys.executable, "-m", "kwlsp"]):
        for name, path in (("Sensor", "native/sensor.h"), ("Station", "weather/station.py")):
            assert json.loads(run(*command, "symbols", name, "--format", "json", **there))[0]["path"] == path
