"""`stale-keyword`: an entry is in neither the subject's text nor its path, even in another case.

For an entry that is only part of a longer word there, see `word_parts`. For one that came from the docs page's
own text, see `prose`.

The subject has changed since the list was written. An embedded copy is no evidence, as it may be cut short or be older
than the list. The unsafe fix removes the entry.
"""

from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.base.text import Location, ascii_words, whole_words
from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.misreading import is_misread, repaired
from kwlsp.diagnostics.model import Change, Finding, Fix, Related, quoted
from kwlsp.diagnostics.occurrences import MOST_SEARCHES, occurring
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.prose import from_prose
from kwlsp.diagnostics.rules import Rule
from kwlsp.diagnostics.word_parts import renamed

_SHORT_TEXT = 4000  # With fewer characters than this for each name, splitting into words beats a search for each.


def check(page: CheckedPage) -> Iterator[Finding]:
    keywords, subject = page.keywords, page.subject
    if not keywords or not subject:
        return
    doubtful = _not_whole_words(set(keywords.names), subject.string)
    if not doubtful:
        return
    stale = _absent(doubtful, subject.string, page.reader.relative(subject.path))
    stale |= renamed(page, subject, doubtful - stale, len(keywords.names))
    if stale:
        stale -= from_prose(page, subject, stale)
    if stale and is_misread(subject):
        stale = set(filter(str.isascii, stale))
    if not stale:
        return
    related = [Related(Location(subject.path), "the subject")]
    for entry in keywords.entries:
        if entry.name in stale:
            name = quoted(entry.name)
            message = f"{name} is not in {page.quoted_path(subject.path)}; remove it, or regenerate the page."
            fix = Fix(f"Remove the entry {name}", False, (Change(*entry.extent),), "Remove {} stale entries")
            yield page.finding("stale-keyword", entry.span, message, entry.name, subject.path, fix, related)


def _not_whole_words(names: set[str], text: str) -> set[str]:
    if len(names) > MOST_SEARCHES or len(text) < _SHORT_TEXT * len(names):
        return names.difference(ascii_words(text))
    return {name for name in names if not any(whole_words(text, name))}


def _absent(names: set[str], text: str, path: str) -> set[str]:
    if len(names) <= MOST_SEARCHES:
        names = {name for name in names if name not in text}
    if not names:
        return names
    spellings = {name: {_folded(name), _folded(repaired(name))} for name in names}
    present = occurring(set().union(*spellings.values()), _folded(f"{path}\n{text}"))
    return {name for name in names if present.isdisjoint(spellings[name])}


def _folded(text: str) -> str:
    return paths.composed(text).casefold()


RULE = Rule("An entry is not in its subject", check, (PageKind.KEYWORDS,), needs=("subject",))
