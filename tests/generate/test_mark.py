import pytest

from kwlsp.generate.mark import Mark, marked, read_mark

# As the first release wrote it. Every later one must know it for its own.
VERSION_1 = b"# Title\n\n<!-- kwlsp 1 page=a%20b/%C3%A9.py_kw.md root=../.. source=no sum=f1c4727a5c94ddf2 -->\n"


def test_version_1_is_pinned():
    assert read_mark(VERSION_1) == Mark("a b/é.py_kw.md", "../..", source=False, intact=True)
    assert marked("# Title", "a b/é.py_kw.md", "../..", source=False) == VERSION_1


def test_survives_line_end_conversion():
    assert read_mark(VERSION_1.replace(b"\n", b"\r\n")).intact


@pytest.mark.parametrize("edited", [b"x" + VERSION_1, VERSION_1 + b"x", VERSION_1.replace(b"=no", b"=yes")])
def test_notices_edits(edited):
    assert not read_mark(edited).intact


def test_only_the_last_mark_counts():
    assert read_mark(marked(VERSION_1.decode(), "outer", "..", source=True)) == Mark("outer", "..", True, True)
    assert read_mark(VERSION_1 + b"\n<!-- kwlsp 2 of a later release -->\n") is None
