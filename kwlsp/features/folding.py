"""Folding ranges: sections, entries, fences, comments, front matter, and the declarations of an embedded copy."""

from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.features.outline import parts
from kwlsp.markdown.document import content_start
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class Fold(NamedTuple):
    first: int  # lines
    last: int
    is_comment: bool


def folds(workspace: Workspace, page: File, most: int = MOST_ITEMS) -> list[Fold]:
    """At most one starts on a line. Where there are too many, the longest are kept."""
    page = beginning(page)
    document = workspace.document(page)
    comments = set(document.comments)
    spans = [part.extent for part in parts(workspace, page)] + [fence.span for fence in document.fences]
    found = {}
    for span in sorted([*spans, *comments, Span(0, content_start(page.string))], key=lambda span: span.end):
        first, last = page.line_at(span.start), page.line_at(span.end - 1)
        if first < last:
            found[first] = Fold(first, last, span in comments)
    return sorted(sorted(found.values(), key=lambda fold: fold.first - fold.last)[: min(most, MOST_ITEMS)])
