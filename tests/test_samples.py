"""The five reference samples: alone, and in the PyTorch book that KWLSP_BOOK names."""

import csv
import os
import shutil
from pathlib import Path

import pytest

from tests.editor import eventually
from tests.fixture import Fixture
from tests.reference import reference

PAGE = "docs/docs/torch/csrc/lazy/backend/backend_data.h_docs.md_kw.md"


async def test_the_samples_alone_are_useful(start, tmp_path):
    editor = await start(Fixture(shutil.copytree(reference("samples"), tmp_path / "samples")))
    assert (await editor.names("BackendData"))[:2] == ["BackendData", "BackendDataPtr"]
    hover = await editor.hover(PAGE, "BackendData`")
    assert "Missing from the workspace: `torch/csrc/lazy/backend/backend_data.h`" in hover
    uri = editor.fixture.uri(PAGE)
    codes = ["broken-link", "broken-link", "mojibake"]
    await eventually(lambda: [each.code for each in editor.diagnostics.get(uri, [])], codes)


@pytest.mark.skipif("KWLSP_BOOK" not in os.environ, reason="set KWLSP_BOOK to the PyTorch book, samples copied in")
async def test_definitions_in_the_pytorch_book(start, kwlsp):
    with open(reference("definitions.tsv"), encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    book = Fixture(Path(os.environ["KWLSP_BOOK"]))

    def verify(row, path, line):
        assert path == row["lands_in"], row
        assert row["line_contains"] in (book.folder / path).read_text(encoding="utf-8").split("\n")[line], row

    editor = await start(book)
    for _ in ("with an empty cache", "with a full one"):
        for row in rows:
            verify(row, *(await editor.definition(row["keyword_file"], f"{row['entry']}`**:"))[0][:2])
        await editor.indexed(patience=600)
    for row in rows:
        first = kwlsp(book, "show", row["entry"], "--in", row["keyword_file"], "--format", "json").json["definitions"][
            0
        ]
        verify(row, first["path"], first["line"] - 1)
