import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kwlsp.cli import check_formats


def test_sarif_paths_start_at_the_repository(make, kwlsp):
    fixture = make("--- .git/HEAD\n--- pkg/docs/a_kw.md\n- `a` [b](gone.md)\n")
    (run,) = kwlsp(fixture, "check", "--root", "pkg", "--format", "sarif").json["runs"]
    (result,) = run["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "pkg/docs/a_kw.md"
    assert run["originalUriBaseIds"]["ROOT"]["uri"] == fixture.uri("") + "/"


@pytest.mark.parametrize(("count", "warning"), [(2, ""), (3, "keeps only the 2"), (5, "rejects a run of over 4")])
def test_sarif_warns_past_a_limit_and_drops_nothing(make, kwlsp, monkeypatch, count, warning):
    monkeypatch.setattr(check_formats, "_MOST_SARIF_KEPT", 2)
    monkeypatch.setattr(check_formats, "_MOST_SARIF_ACCEPTED", 4)
    ran = kwlsp(make("--- a.md\n" + "[b](gone.md)\n" * count), "check", "a.md", "--format", "sarif")
    assert len(ran.json["runs"][0]["results"]) == count
    assert warning in ran.err if warning else ran.err == ""


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["json", "sarif"])
def test_streamed_json_is_laid_out_like_any_other(make, kwlsp, monkeypatch, count, indent, name):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: indent is not None)
    ran = kwlsp(make("--- null.md\n" + "[b](null)\n" * count), "check", "null.md", "--format", name)
    assert ran.out == json.dumps(ran.json, indent=indent) + "\n"


@pytest.mark.parametrize("name", ["json", "github", "sarif"])
def test_machine_formats_are_utf8_in_a_windows_pipe(make, name):
    fixture = make("--- a.md\n[b](café日本.md)\n")
    command = [sys.executable, "-P", "-m", "kwlsp", "check", "a.md", "--format", name]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    out = subprocess.run(command, cwd=fixture.folder, env=windows, capture_output=True, check=False).stdout.decode()
    assert "café日本" in (out if name == "github" else json.dumps(json.loads(out), ensure_ascii=False))


@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
@pytest.mark.parametrize(("files", "uploads"), [("--- a_kw.md\n- `a` [b](gone.md)", True), ("--- a.txt\n", False)])
def test_the_documented_workflow_uploads_findings_and_stops_on_a_failure(make, files, uploads):
    manual = (Path(__file__).parents[2] / "docs" / "check.md").read_text("utf-8")
    (step,) = re.findall(r"- run: (kwlsp check --format sarif.*)", manual)
    fixture = make(files)
    script = step.replace("kwlsp", f"{shlex.quote(sys.executable)} -P -m kwlsp", 1)
    ran = subprocess.run(["bash", "-e", "-c", script], cwd=fixture.folder, capture_output=True, check=False)
    assert (ran.returncode == 0) == uploads
    assert ("broken-link" in (fixture.folder / "kwlsp.sarif").read_text("utf-8")) == uploads
