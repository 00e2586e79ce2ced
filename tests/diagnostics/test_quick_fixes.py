from kwlsp.diagnostics.changes import applied, changes_in
from kwlsp.diagnostics.engine import findings
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.quick_fixes import quick_fixes
from tests.diagnostics.book import CODES, PAGE


def offered(book, needle):
    """The title of each quick fix at `needle`, and the text after it."""
    with book.fixture.workspace() as workspace:
        file = workspace.files.require(book.fixture.path(PAGE))
        cursor = file.point(file.string.index(needle))
        fixes = quick_fixes(CheckedPage(workspace, file), findings(workspace, file.path, CODES), cursor, cursor.line)
        return [
            (fix.title, applied(file.string, changes_in(file.string, [fix])).partition("## Notes\n\n")[2])
            for fix, _ in fixes
        ]


def test_a_fix_for_many_does_one_kind_of_thing(book):
    dead = "".join(f"[a](h.md#n{number})\n" for number in range(11))
    broken = book(f"{dead}[a](h.md#limit)", **{"docs/lib/h.md": "## Class: `Limit`"})
    corrected, stripped = f"{dead}[a](h.md#class-limit)\n", "[a](h.md)\n" * 11 + "[a](h.md#limit)\n"
    assert offered(broken, "#limit")[:2] == [
        ("Change the anchor to '#class-limit'", corrected),
        ("Remove the anchors from 11 links ('h.md')", stripped),
    ]
    line = broken.read().count("\n")
    assert [title for title, _ in offered(broken, "#n3")] == [
        "Remove '#n3' from the link",
        f"Change the anchor to '#class-limit' (line {line})",
        "Remove the anchors from 11 links ('h.md')",
        "Ignore broken-anchor in this file",
    ]


def test_nothing_is_offered_twice_and_the_cursor_chooses(book):
    fixes = offered(book("[a](gone.txt) [b](gone.txt 'here') ![c](lost.png)"), "gone.txt 'here'")
    assert [title for title, _ in fixes] == [
        "Remove the link to 'gone.txt', keeping its text",
        "Ignore broken-link on this line",
        "Ignore broken-link in this file",
        "Remove the image 'lost.png', keeping its text",
    ]
    assert fixes[0][1] == "[a](gone.txt) b ![c](lost.png)\n"
