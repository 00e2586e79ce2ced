"""Keeps kwlsp's own edits of a generated page from counting as a person's."""

from collections import defaultdict
from collections.abc import Iterable

from kwlsp.base.text import Edit, Span
from kwlsp.book.mark import is_intact, with_new_sums
from kwlsp.vfs.files import File, Files


def all_mark_edits(files: Files, edits: Iterable[Edit]) -> list[Edit]:
    """Return the `mark_edits` for edits of several pages."""
    by_page = defaultdict[str, list[Edit]](list)
    for edit in edits:
        by_page[edit.location.path].append(edit)
    return [edit for page in filter(None, map(files.read, by_page)) for edit in mark_edits(page, by_page[page.path])]


def mark_edits(page: File, edits: list[Edit]) -> list[Edit]:
    """Return the edits that renew the checksums of an unedited page after `edits`, which add and remove no line."""
    if not edits or not is_intact(page.string):
        return []
    pieces, done = list[str](), 0
    for location, text in sorted(edits):
        pieces += page.string[done : page.offset(location.start.line, location.start.column)], text
        done = page.offset(location.end.line, location.end.column)
    edited = "".join(pieces) + page.string[done:]
    renewed = with_new_sums(page.string, edited)
    checksums = []
    for number, (old, new) in enumerate(zip(edited.split("\n"), renewed.split("\n"), strict=True)):
        if old != new:
            # A checksum is the last word before the `-->` that ends its line, and keeps its length.
            tail = " ".join(new.rsplit(" ", 2)[1:])
            end = page.line_span(number).end
            checksums.append(Edit(page.locate(Span(end - len(tail), end)), tail))
    return checksums
