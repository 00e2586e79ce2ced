"""Decides whether an entry that its subject has only inside a longer word is stale.

`add_item` is stale after a rename to `add_items`. But some generators list `Cart` for `ShoppingCart`, or stem words.
"""

import re

from kwlsp.base.text import ascii_words
from kwlsp.book.mark import read_mark, text_sum
from kwlsp.diagnostics.occurrences import MOST_SEARCHES
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.vfs.files import File

_IDENTIFIER = re.compile(r"\w+", re.ASCII)
_COMPOUND = re.compile(r"[^_]_+[^_]|[a-z][A-Z]")
_BOUNDARY = r"(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]))"  # between the parts of a word


def renamed(page: CheckedPage, subject: File, names: set[str], name_count: int) -> set[str]:
    """Return those of `names` that are stale. Each is in the subject's text or path, but maybe inside a longer word."""
    names = set(filter(_IDENTIFIER.fullmatch, names))
    if not names:
        return names
    words = set(ascii_words(subject.string.lower()))
    path = page.reader.relative(subject.path).lower()
    parts = {name for name in names if name.lower() not in words and name.lower() not in path}
    mark = read_mark(page.string)
    if not parts or len(parts) > MOST_SEARCHES or (mark and mark.subject == text_sum(subject.string)):
        return set()
    copy = _copy(page)
    if mark and copy is None:
        return parts  # kwlsp lists whole words.
    # A name that is a whole word in the embedded copy was one when the list was made, so it has been renamed since.
    were_whole = parts.intersection(ascii_words(copy or ""))
    # `Cart` is a whole part of `ShoppingCart`, but `add_item` cuts through a part of `add_items`.
    cut = {name for name in parts - were_whole if not _is_whole_part(name, subject.string)}
    # A generator may have stemmed a plain word. That is assumed if the copy has it too, or if many words are cut.
    may_be_stems = len(cut) > max(1, name_count // 5)
    stems = {
        name for name in cut if not _COMPOUND.search(name) and (may_be_stems or name.lower() in (copy or "").lower())
    }
    return were_whole | (cut - stems)


def _is_whole_part(name: str, text: str) -> bool:
    return bool(re.search(f"{_BOUNDARY}(?i:{name}){_BOUNDARY}", text))


def _copy(page: CheckedPage) -> str | None:
    chain = page.chain
    docs = page.reader.files.read(chain.docs_page) if chain and chain.docs_page else None
    copy = page.reader.copy(docs) if docs else None
    return copy.content.of(docs.string) if docs and copy else None
