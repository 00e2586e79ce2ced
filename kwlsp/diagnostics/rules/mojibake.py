"""`mojibake`: some tool read UTF-8 as Windows-1252 and saved the result, so that `é` became `Ã©`.

The safe fix writes the intended text. Code is left as written, as it may be about mojibake. So is a link or an entry
that spells a file or a word just as the disk or the subject does.
"""

from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.diagnostics.code_ranges import code_ranges
from kwlsp.diagnostics.misreading import may_be_misread, misread_runs, repaired
from kwlsp.diagnostics.model import Change, Finding, Fix, quoted
from kwlsp.diagnostics.occurrences import occurring
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.markdown.targets import split_target


def check(page: CheckedPage) -> Iterator[Finding]:
    # In a file that is not Unicode, it was kwlsp that read the bytes as Windows-1252.
    if not page.file.is_unicode or not may_be_misread(page.own_text):
        return
    text = page.reader.without_copy(page.file)
    runs = list(misread_runs(text))
    if not runs:
        return
    verbatim = bytearray(len(text))
    for start, end in (*code_ranges(text, page.document), *_working_destinations(page), *_entries_in_subject(page)):
        verbatim[start:end] = b"\1" * (end - start)
    for span, read_once in runs:
        if not verbatim[span.start]:
            written, intended = span.of(page.string), repaired(read_once)
            message = f"{quoted(written)} is UTF-8 that was read as Windows-1252; write {quoted(intended)}."
            title = f"Change {quoted(written)} to {quoted(intended)}"
            fix = Fix(title, True, (Change(*span, intended),), "Repair the mojibake in {} places")
            yield page.finding("mojibake", span, message, written, fix=fix)


def _working_destinations(page: CheckedPage) -> Iterator[Span]:
    for link in page.document.links:
        path = link.target.partition("#")[0]
        if split_target(link.target) is None or (not path.isascii() and page.real_target(link.target)):
            yield link.destination


def _entries_in_subject(page: CheckedPage) -> Iterator[Span]:
    keywords, subject = page.keywords, page.subject
    if keywords and subject:
        present = occurring({name for name in keywords.names if not name.isascii()}, subject.string)
        yield from (entry.span for entry in keywords.entries if entry.name in present)


RULE = Rule("UTF-8 text was once read as Windows-1252", check, breaks_links=True)
