"""Whatever the files are called, their book passes `check`."""

import contextlib
import os
import tempfile

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.fixture import build

PIECES = [
    *"[](){}<>`*_~#%&+!?:;,.'\"|@$=^- \xa0\u2028\u200b",
    *("[[...slug]]", "(group)", "%20", "&amp;", "__", "**", "é", "e\u0301", "Ã©", "日本", "😀", "<!--", "-->", "www."),
    *("a", "B", "1.", "docs", "root", "index", "Keywords", "source", "_kw", "_docs", ".md", "http:", "C:", " - Index"),
]
if os.name == "nt":  # Windows has no name with a colon, but Wine lets one be made.
    PIECES = [piece for piece in PIECES if ":" not in piece]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(lambda name: name.strip("."))
suffixes = st.sampled_from([".py", ".tsx", ".md", ""])
files = st.builds(lambda parts, suffix: "/".join(parts) + suffix, st.lists(names, min_size=1, max_size=3), suffixes)


@settings(max_examples=40)
@given(st.lists(files, min_size=1, max_size=8))
@example(["pages/[[...slug]].tsx", "app/(shop)/[id]/@modal/page.tsx"])
def test_a_generated_book_passes_check(tmp_path, kwlsp, paths):
    fixture = build(tempfile.mkdtemp(dir=tmp_path), "--- main.py\nx = 1\n")
    for path in paths:
        with contextlib.suppress(OSError):  # The name is a folder's already, or this system forbids it.
            fixture.write(path, "# Title\nclass Thing: ...\n")
    assert kwlsp(fixture, "generate", "--out", "the-book").status == 0
    assert kwlsp(fixture, "check", "the-book", "--format", "json").json == []
