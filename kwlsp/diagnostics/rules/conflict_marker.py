"""`conflict-marker`: a merge left its markers in a page. Those in the embedded copy are the subject's."""

from collections.abc import Iterator

from kwlsp.book.conflicts import find_conflicts
from kwlsp.book.mark import is_intact
from kwlsp.diagnostics.freshness import remedy
from kwlsp.diagnostics.model import Finding
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule


def check(page: CheckedPage) -> Iterator[Finding]:
    # Most pages fail the first test, which is the faster.
    if "<" not in page.own_text or "<<<<<<<" not in page.own_text or is_intact(page.string):
        return
    copy, subject = page.copy, page.subject
    for conflict in find_conflicts(page.string):
        start = conflict.extent.start
        if copy and copy.content.start <= start < copy.content.end:
            continue
        if subject and conflict.extent.of(page.string).rstrip() in subject.string:
            continue  # The page quotes its subject, which may be a guide to merging.
        marker = page.file.line_around(start)
        message = f"A merge left a conflict here; resolve it, or {remedy(page)}."
        end = page.related(page.file.line_around(conflict.theirs.end), "the conflict ends here")
        yield page.finding("conflict-marker", marker, message, related=[end])


RULE = Rule("A page holds a merge's conflict markers", check)
