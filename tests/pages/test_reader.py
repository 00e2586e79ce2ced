from pathlib import Path

import pytest

from kwlsp.base import paths
from kwlsp.book.pages import PageKind
from kwlsp.pages.reader import Bounds, Reader

PROJECT = """
--- lab/g.py
class Gauge: ...
--- book lab/g.py: Gauge
--- book docs/lab/g.py_docs.md: Gauge
--- docs/index.md
--- docs/empty/index.md
--- lab/index.md
"""


@pytest.fixture
def reader(make):
    root = paths.absolute(make(PROJECT).folder)
    return Reader(Bounds(root, (root,)))


def test_an_index_md_is_a_page_only_inside_a_book(reader):
    kinds = [reader.kind(f"{reader.root}/{folder}/index.md") for folder in ("docs", "docs/empty", "lab")]
    assert kinds == [PageKind.FOLDER, PageKind.FOLDER, None]


@pytest.mark.parametrize("page", ["docs/lab/g.py_kw.md", "docs/docs/lab/g.py_docs.md_kw.md"])
def test_the_embedded_copy_stands_in_for_a_deleted_origin(reader, page):
    origin = reader.origin(f"{reader.root}/{page}")
    assert (reader.relative(origin.file.path), origin.is_copy) == ("lab/g.py", False)

    Path(origin.path).unlink()
    reader.new_revision()
    origin = reader.origin(f"{reader.root}/{page}")
    assert (reader.relative(origin.file.path), origin.is_copy) == ("docs/lab/g.py_docs.md", True)
    assert (reader.relative(origin.path), origin.string.strip()) == ("lab/g.py", "class Gauge: ...")
