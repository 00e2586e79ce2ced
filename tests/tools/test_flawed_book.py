import json
import subprocess
import sys
import zipfile

import pytest

from tools import flawed_book
from tools.bench.questions import Line, Questions

MEMBERS = {
    "torch/dial.py": "class Dial:\n    def turn(self): ...\n",
    "torch/include/ATen/Gauge.h": "// A class of meters.\nclass TORCH_API Gauge {\n};\n",
    "torch/include/vendor/other.h": "struct Other {};\n",
    "torch/lib/libtorch.so": "",
}


@pytest.fixture
def book(tmp_path):
    with zipfile.ZipFile(tmp_path / "torch.whl", "w") as wheel:
        for name, text in MEMBERS.items():
            wheel.writestr(name, text)
    flawed_book.build(tmp_path / "torch.whl", tmp_path / "book")
    return tmp_path / "book"


def test_only_the_projects_own_sources_are_taken_and_headers_go_to_their_repository_paths(book):
    files = {path.relative_to(book).as_posix() for path in book.rglob("*") if path.is_file()}
    assert {path for path in files if not path.startswith("docs/")} == {"torch/dial.py", "aten/src/ATen/Gauge.h"}
    assert "docs/docs/torch/dial.py_docs.md_kw.md" in files


def test_a_word_in_a_comment_is_listed_as_a_class(book):
    assert "- **`of`**" in (book / "docs/aten/src/ATen/Gauge.h_kw.md").read_text(encoding="utf-8")


def test_the_only_findings_are_the_fences_of_pages_about_docs_pages(book):
    command = [sys.executable, "-m", "kwlsp", "check", "--root", book, "--format", "json"]
    findings = json.loads(subprocess.run(command, cwd=book, capture_output=True).stdout)
    assert sorted((finding["code"], finding["path"]) for finding in findings) == [
        ("broken-fence", "docs/docs/aten/src/ATen/Gauge.h_docs.md_docs.md"),
        ("broken-fence", "docs/docs/torch/dial.py_docs.md_docs.md"),
    ]


def test_the_benchmark_knows_where_the_classes_are(book):
    entries = [entry for page in Questions(book).lookup_pages for entry in page]
    assert {(entry.name, entry.definition) for entry in entries if entry.definition} == {
        ("Dial", Line(book / "torch/dial.py", 0)),
        ("Gauge", Line(book / "aten/src/ATen/Gauge.h", 1)),
    }
