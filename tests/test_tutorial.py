"""Runs the commands of `docs/tutorial.md` in order, on a copy of `docs/example`."""

import re
import shlex
import shutil
from pathlib import Path

from kwlsp.cli.main import main

DOCS = Path(__file__).parents[1] / "docs"


def steps():
    """Yield each `$ command` of the tutorial's console blocks, with the output that is shown below it."""
    for block in re.findall(r"(?ms)^```console\n(.*?)^```$", (DOCS / "tutorial.md").read_text("utf-8")):
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, _, output = step.partition("\n")
            yield command, output


def test_each_command_prints_what_the_tutorial_shows(tmp_path, monkeypatch, capsys):
    example = shutil.copytree(DOCS / "example", tmp_path / "weather-example")
    monkeypatch.chdir(example)
    failed = []
    for command, shown in steps():
        program, *arguments = shlex.split(command)
        assert program == "kwlsp"
        if main(arguments):
            failed.append(command)
        printed = capsys.readouterr()
        assert printed.out + printed.err == shown, command
    assert failed == ["kwlsp check"]
    keywords = (example / "book/weather/station.py_kw.md").read_text("utf-8")
    assert "### Classes" in keywords
    assert "Raises" not in keywords
