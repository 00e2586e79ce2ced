"""Finds the entries that a generator took from its own text on the docs page, and not from the subject."""

import re

from kwlsp.book.mark import read_mark
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.vfs.files import File

_WORD = re.compile(r"\w+")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CODE_OR_TARGET = re.compile(r"```(?s:.*?)(?:```|\Z)|`[^`\n]*+`|\]\([^()\n]*+\)")


def from_prose(page: CheckedPage, subject: File, names: set[str]) -> set[str]:
    """Return those of `names`, which the subject lacks, that stand in the docs page outside its embedded copy.

    A docs page also describes the subject's declarations, so it may name one that has been removed since. That is ruled
    out if the copy is the subject as it is now. Otherwise only a plain word of the prose that the copy lacks counts.
    """
    reader, chain = page.reader, page.chain
    docs = reader.files.read(chain.docs_page) if chain and chain.docs_page else None
    if not docs or read_mark(page.string):
        return set()
    copy, text = reader.copy(docs), reader.without_copy(docs)
    copied = copy.content.of(docs.string) if copy else ""
    if copied.split() != subject.string.split():
        names = set(filter(_PLAIN_WORD.fullmatch, names))
        text = _CODE_OR_TARGET.sub(" ", text)
    keywords = page.keywords
    if keywords and keywords.is_lower_case:
        text, copied = text.lower(), copied.lower()
    return names.intersection(_WORD.findall(text)).difference(_WORD.findall(copied))
