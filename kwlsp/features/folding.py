"""Folding ranges: sections, entries, fences, comments, front matter, and the declarations of an embedded copy."""

from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.features.outline import page_parts
from kwlsp.markdown.document import content_start
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class Fold(NamedTuple):
    first_line: int
    last_line: int
    is_comment: bool


def folds(workspace: Workspace, page: File, most: int = MOST_ITEMS) -> list[Fold]:
    """Of the folds that start on one line, the longest is kept. So are the longest of all, if there are too many."""
    page = beginning(page)
    document = workspace.document(page)
    comments = set(document.comments)
    spans = [part.extent for part in page_parts(workspace, page)]
    spans += (fence.span for fence in document.fences)
    spans += comments
    spans.append(Span(0, content_start(page.string)))
    by_first_line = {}
    for span in sorted(spans, key=lambda span: span.end):
        first, last = page.line_at(span.start), page.line_at(span.end - 1)
        if first < last:
            by_first_line[first] = Fold(first, last, span in comments)
    longest_first = sorted(by_first_line.values(), key=lambda fold: fold.first_line - fold.last_line)
    return sorted(longest_first[: min(most, MOST_ITEMS)])
