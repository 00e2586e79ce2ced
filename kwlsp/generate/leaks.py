"""Finds out whether a page that cannot be rewritten holds text that a new page would withhold."""

import re

from kwlsp.base import paths
from kwlsp.book.pages import page_stem
from kwlsp.generate.book import Book
from kwlsp.source.secrets import secret_spans
from kwlsp.vfs.files import Files

_WORD = re.compile(r"\w{3,}")


def holds_withheld_text(files: Files, book: Book, page: str, text: str, new_text: str) -> bool:
    """`text` is what the page holds. `new_text` would replace it, and is empty if the page would be removed."""
    if any(span.of(text) not in new_text for span in secret_spans(text, has_bare_strings=False)):
        return True
    stem = page_stem(page)
    subject = files.read(paths.join(book.root, paths.relative(stem, book.folder))) if stem else None
    if subject is None:
        return False
    # A line of the subject is withheld if it has a word that the new page lacks.
    quoted, allowed = {line.strip() for line in text.split("\n")}, set(_WORD.findall(new_text))
    lines = (line for line in subject.string.split("\n") if line.strip() in quoted)
    return any(not allowed.issuperset(_WORD.findall(line)) for line in lines)
