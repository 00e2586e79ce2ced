import tempfile
from collections import Counter
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.diagnostics.book import check_book, fix
from tests.fixture import build
from tests.page_templates import docs_page, keyword_page

SUBJECTS = ("top.py", "lib/op.py", "lib/deep/__init__.py", "lib/deep/op.py", "lib/café.h")
ENTRY = "- **`{}`**: x\n"
# Each is a code, whether its fix is safe, and a change to the keyword file. None gets in another's way.
FAULTS = [
    ("broken-link", False, "## Notes\n", "## Notes\n[a](gone.md)\n"),
    ("broken-link", True, "## Notes\n", "## Notes\n[a](../../../../../guide/intro.md)\n"),
    ("broken-anchor", False, "## Notes\n", "## Notes\n[a](/docs/guide/intro.md#none)\n"),
    ("broken-anchor", True, "## Notes\n", "## Notes\n😀 [a](/docs/guide/intro.md#limit)\n"),
    ("case-mismatch", True, "## Notes\n", "## Notes\n[a](/docs/Guide/intro.md)\n"),
    ("subject-mismatch", False, "Index: `", "Index: `other/x"),
    ("missing-section", False, "- **Original Source**", "- **Lost**: x\n- **Original Source**"),
    ("stale-keyword", False, "### Identifiers\n\n", "### Identifiers\n\n" + ENTRY.format("Vanished")),
    ("duplicate-keyword", False, "### Identifiers\n\n", "### Identifiers\n\n" + ENTRY.format("alpha")),
    ("mojibake", True, "→", "â†’"),
    ("broken-fence", True, "", ""),
]
SAVED_AS = st.tuples(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n", "\r"]))
PLANS = st.dictionaries(st.sampled_from(SUBJECTS), st.tuples(st.sets(st.sampled_from(FAULTS)), SAVED_AS), min_size=1)


def broken_book(folder, plan, unreadable):
    """The book, and the path, code and safety of each of its faults."""
    fixture, expected = build(folder, "--- docs/guide/intro.md\n## Class: `Limit`\n"), []
    for subject, (faults, (encoding, line_end)) in plan.items():
        source, page = "alpha = beta\n", keyword_page(subject, ["alpha", "beta"]) + "\n## Notes\n"
        for code, safe, old, new in sorted(faults):
            page = page.replace(old, new, 1)
            source += "```\n[a](b)\n" * (code == "broken-fence")
            expected.append((f"docs/{subject}_{'docs' if code == 'broken-fence' else 'kw'}.md", code, safe))
        pages = {f"docs/{subject}_kw.md": page, f"docs/{subject}_docs.md": docs_page(subject, source)}
        for name, text in {subject: source, **pages}.items():
            fixture.write(name, text.replace("\n", line_end).encode(encoding))
    if unreadable:
        fixture.write("docs/blob_kw.md", b"\0\1\2\3" * 9)
        expected.append(("docs/blob_kw.md", "unreadable-file", None))
    return fixture, expected


def found(fixture):
    with fixture.workspace() as workspace:
        findings = check_book(workspace).findings
        return Counter((workspace.relative(it.location.path), it.code, it.fix and it.fix.safe) for it in findings)


@settings(max_examples=40)
@given(PLANS, st.booleans())
def test_each_fault_is_found_once_and_fixed_for_good(plan, unreadable):
    with tempfile.TemporaryDirectory() as folder:
        fixture, expected = broken_book(folder, plan, unreadable)
        assert found(fixture) == Counter(expected)
        for unsafe, left in ((False, (False, None)), (True, (None,))):
            fix(fixture, unsafe)
            assert found(fixture) == Counter(each for each in expected if each[2] in left)
            assert fix(fixture, unsafe).fixed == {}


PIECES = st.sampled_from(
    [
        *(
            "\n",
            "\n\n",
            " ",
            "```\n",
            "`",
            "<!--",
            "-->",
            "[",
            "](",
            ")",
            "\n### Classes\n\n",
            "\n## Lost\n",
            "é",
            "Ã©",
        ),
        *("[a](x.md)", "[a](#lost)", "[a](top.py_kw.md)", "[a](a#b.md)", "[a](../top.py)", "\n[r]: y.md\n", "[a][q]"),
        *("\n- **Lost**: x\n", "\n- **Original Source**: x\n", ENTRY.format("alpha"), "* `beta`\n", "other/"),
    ]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(["kw", "docs"]), st.integers(0, 30), st.lists(PIECES, max_size=4))))
def test_the_shortcuts_change_no_result(insertions):
    with tempfile.TemporaryDirectory() as folder:
        fixture = build(folder, "--- top.py\nalpha = beta\n--- book top.py: alpha beta\n--- docs/a#b.md\n")
        for kind, line, pieces in insertions:
            lines = fixture.texts[f"docs/top.py_{kind}.md"].splitlines(keepends=True)
            fixture.write(f"docs/top.py_{kind}.md", "".join([*lines[:line], *pieces, *lines[line:]]))
        with_shortcuts = found(fixture)
        with (
            patch("kwlsp.pages.reader.only_copy", return_value=None),
            patch("kwlsp.diagnostics.links._needs_no_parsing", return_value=False),
            patch("kwlsp.diagnostics.rules.duplicate_keyword._needs_no_parsing", return_value=False),
            patch("kwlsp.diagnostics.rules.missing_section._needs_no_parsing", return_value=False),
            patch("kwlsp.diagnostics.rules.subject_mismatch._needs_no_vote", return_value=False),
        ):
            assert found(fixture) == with_shortcuts
