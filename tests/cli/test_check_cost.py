"""The work of a check grows in step with its input. These tests count calls and objects, never seconds."""

import gc
import sys

import pytest

from kwlsp.base.text import TOP
from kwlsp.diagnostics.check_pages import all_pages
from kwlsp.diagnostics.engine import findings
from kwlsp.diagnostics.model import Finding
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.quick_fixes import quick_fixes
from tests.diagnostics.book import CODES, DOCS, PAGE, Book


def lines(form, count):
    return "".join(form.format(n=n) + "\n" for n in range(count))


def fixes(book, count):
    book.write(PAGE, book.read() + lines("- [a {n}](../lib/op.py)\n  Remark {n}.", count))


def equal_fixes(book, count):
    book.write(PAGE, book.read() + lines("- [a](../lib/op.py)\n  Remark.", count))


def references(book, count):
    book.write(PAGE, book.read() + lines("- [a][r{n}]", count) + "\n" + lines("[r{n}]: gone.md", count))


def missing_files(book, count):
    for n in range(count):
        book.write(f"docs/lib/notes/note-{n}.txt", "")
    book.write(PAGE, book.read() + lines("- [a](notes/memo-{n}.txt)", count))


def missing_anchors(book, count):
    book.write(DOCS, book.read(DOCS) + lines("\n## Step {n}", count))
    book.write(PAGE, book.read() + lines("- [a](op.py_docs.md#stage-{n})", count))


def pages_without_headers(book, count):
    for n in range(count):
        book.write(f"app/m{n}.py", "a").write(f"docs/app/m{n}_kw.md", "- `a`")


def flat_book_far_from_its_sources(book, count):
    for n in range(count):
        book.write(f"m{n}.py", "a").write(f"site/docs/m{n}.py_kw.md", f"# Keywords: `m{n}.py`\n\n- `a`")


SHAPES = [fixes, equal_fixes, references, missing_files, missing_anchors]


def calls(work):
    """The number of calls of Python and C functions that `work` makes."""
    count = 0

    def tally(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(tally)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def assert_linear(make, shape, work):
    """Twice the input adds twice the work. With a quadratic part, it would add up to four times as much."""
    counts = []
    for size in (40, 40, 80, 160):  # The first run pays for the imports.
        book = Book(make, "", {})
        shape(book, size)
        counts.append(calls(lambda book=book: work(book)))
    _, small, middle, large = counts
    assert 0 < large - middle < 2.2 * (middle - small)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_check_and_its_fixes_take_linear_work(make, kwlsp, shape):
    assert_linear(make, shape, lambda book: kwlsp(book.fixture, "check", PAGE, "--diff", "--unsafe-fixes"))


@pytest.mark.parametrize("shape", [pages_without_headers, flat_book_far_from_its_sources])
def test_finding_the_subjects_of_a_folder_takes_linear_work(make, shape):
    def work(book):
        with book.fixture.workspace() as workspace:
            assert all(workspace.chain(page).subject for page in all_pages(workspace))

    assert_linear(make, shape, work)


@pytest.mark.parametrize("shape", SHAPES)
def test_quick_fixes_take_linear_work(make, shape):
    def work(book):
        with book.fixture.workspace() as workspace:
            page = CheckedPage(workspace, workspace.files.require(book.fixture.path(PAGE)))
            assert list(quick_fixes(page, findings(workspace, page.path, CODES), TOP, page.file.line_count))

    assert_linear(make, shape, work)


@pytest.mark.parametrize("name", ["text", "json", "github", "sarif"])
def test_findings_are_never_all_in_memory(make, kwlsp, monkeypatch, name):
    fixture = make("--- book op.py: x")
    for n in range(12):
        fixture.write(f"docs/part{n}/index.md", "[a](#b)\n" * 100)
    gc.collect()
    before, at_first_write = live_findings(), []
    monkeypatch.setattr(sys.stdout, "write", lambda _: at_first_write or at_first_write.append(live_findings()))
    assert kwlsp(fixture, "check", "--format", name).status == 1
    assert at_first_write[0] - before < 300


def live_findings():
    return sum(type(each) is Finding for each in gc.get_objects())


def test_pages_that_read_the_same_files_are_checked_together(make):
    in_order = [
        "docs/docs/lib/a.py_docs.md_kw.md",
        "docs/lib/a.py_kw.md",
        "docs/docs/lib/a.py_kw.md_kw.md",
        "docs/lib/b.py_kw.md",
        "docs/index/a/keywords.md",
        "docs/index/z/keywords.md",
        "docs/net/c.py_kw.md",
    ]
    with make("".join(f"--- {path}\n# A page\n" for path in in_order)).workspace() as workspace:
        assert list(map(workspace.relative, all_pages(workspace))) == in_order
