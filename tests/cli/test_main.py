import os
import subprocess
import sys

import pytest

BOOK = "--- a.py\nalpha = 1\n--- book a.py: alpha"


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell to close a stream")
@pytest.mark.parametrize("closing", [">&-", ">&- 2>&- <&-"])
@pytest.mark.parametrize(("appendix", "status"), [("", 0), ("\n[a](gone.md)\n", 1)])
def test_check_with_its_output_closed_ends_quietly_with_its_status(make, closing, appendix, status):
    fixture = make(BOOK)
    fixture.write("docs/a.py_kw.md", fixture.texts["docs/a.py_kw.md"] + appendix)
    command = ["sh", "-c", f'exec "$0" -m kwlsp check {closing}', sys.executable]
    ran = subprocess.run(command, cwd=fixture.folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (status, "")


def test_a_reader_that_has_gone_ends_the_command_quietly(make):
    fixture = make("--- a.md\n[a](gone.md)")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "kwlsp", "check", "a.md"]
        ran = subprocess.run(command, cwd=fixture.folder, stdout=pipe, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (141, b"")


@pytest.mark.parametrize("folder", ["index", "symbols"])
def test_a_root_before_the_command_may_be_named_like_a_command(make, kwlsp, folder):
    fixture = make(f"--- {folder}/a.py\nalpha = 1\n--- {folder}/docs/a.py_kw.md\n# Keywords: a.py\n\n- `alpha`\n")
    ran = kwlsp(fixture, "--root", folder, "--format", "json", "symbols", "alpha")
    assert [symbol["path"] for symbol in ran.json] == ["a.py"]
