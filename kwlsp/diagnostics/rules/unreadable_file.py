"""`unreadable-file`: kwlsp cannot read a page, or cannot read it rightly.

The page is binary, too large or not permitted; or it is damaged UTF-8, or in an encoding such as GBK; or it is a
keyword file in no known layout. There is no fix.
"""

from collections.abc import Collection, Iterator

from kwlsp.base.text import Location, Span, decode, normalize
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.diagnostics.misreading import is_misread
from kwlsp.diagnostics.model import Finding
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule


def check(page: CheckedPage) -> Iterator[Finding]:
    if is_misread(page.file):
        yield from _first_invalid_byte(page)
    keywords = page.keywords if page_kind(page.path) is PageKind.KEYWORDS else None
    if keywords and not keywords.known:
        message = "This keyword file is in no layout that kwlsp knows; list its entries as bullets, headings or rows."
        yield page.finding("unreadable-file", page.file.line_span(0), message)


def failure(path: str, reason: str, codes: Collection[str]) -> list[Finding]:
    """The finding for a file that no rule could be run on, if `codes` asks for it."""
    message = f"This file cannot be read: {reason}; repair it, or name it in the `exclude` setting."
    return [Finding("unreadable-file", Location(path), message)] if "unreadable-file" in codes else []


def _first_invalid_byte(page: CheckedPage) -> Iterator[Finding]:
    data = page.reader.files.data(page.path)
    decoded = decode(data)
    if decoded is None:
        return
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        before = data[len(decoded.bom) : error.start].decode(decoded.encoding, "replace")
        offset = min(len(normalize(before)), len(page.string) - 1)
        message = (
            f"This page is not valid UTF-8 at line {page.file.line_at(offset) + 1} "
            f"(byte 0x{data[error.start]:02X} at offset {error.start}), so its text may be misread "
            "and nothing in it is fixed; repair that character, or save the page as UTF-8."
        )
        yield page.finding("unreadable-file", Span(offset, offset + 1), message)


RULE = Rule("A page cannot be read", check)
