"""The heading that a dead anchor was meant for: one about that very name, never a similar one."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from kwlsp.book import vocabulary
from kwlsp.book.keywords import Entry
from kwlsp.diagnostics.model import Page
from kwlsp.markdown.document import Document, Heading, Link
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.slugs import slug
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File

_NAME = r"(?:\w++(?:::|\.))*+(?P<name>~?\w++)(?:\(.*)?"
_ABOUT = tuple(
    re.compile(rf"[^\w`]*+(?:\d[\d.]*+\W\s*+)?{form}")
    for form in (
        rf"(?P<before>[\w /]*+):? *+`(?:(?:async )?(?:def|class|struct|enum|fn|func|function) )?{_NAME}`(?P<after>.*)",
        rf"(?:(?P<before>[\w /]++): ++|(?:def|class|struct|enum|fn|func|function) )?{_NAME}(?P<after>)",
    )
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_LONGEST = 300


class Names:
    """The names that a page's links stand for."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def of(self, link: Link, fragment: str) -> str | None:
        """The entry or code span that the fragment was made from, which has the name's case and underscores."""
        at = bisect_right(self._entries, link.span.start, key=lambda entry: entry.extent.start) - 1
        names = [self._entries[at].name] if at >= 0 and link.span.start < self._entries[at].extent.end else []
        text = link.text.of(self._page.string)
        names += [text.strip("`").removesuffix("()")] if text.startswith("`") else []
        return next((name for name in names if _letters(name) == _letters(fragment)), None)

    @cached_property
    def _entries(self) -> list[Entry]:
        keywords = self._page.reader.keywords(self._page.file)
        return keywords.entries if keywords else []


def heading_about(reader: Reader, file: File, fragment: str, name: str | None) -> Heading | None:
    about = file.parsed(_by_name, reader.document(file)).get(slug(name or fragment), [])
    found = [heading for own, heading in about if name in (None, own)]
    return found[0] if len(found) == 1 else None


def _by_name(file: File, document: Document) -> dict[str, list[tuple[str, Heading]]]:
    found = defaultdict(list)
    for heading in document.headings:
        if name := _subject(heading.title.of(file.string)):
            found[slug(name)].append((name, heading))
    return found


def _subject(title: str) -> str | None:
    """`Limit` of "Class: `Limit`" or "`book::Limit` struct". Nothing of "Using `Limit`"."""
    title = title.replace("**", "") if "`" in title else unescape(title.replace("**", ""))
    for form in _ABOUT if len(title) < _LONGEST else ():
        if match := form.fullmatch(title):
            words = f"{match['before'] or ''} {match['after']}".strip(" ()")
            file_name = "." in title and "(" not in title and re.search(r"\.[a-z]{1,4}\b", title)
            return match["name"] if not file_name and (not words or vocabulary.kind(words)) else None
    return None


def _letters(name: str) -> str:
    return _NOT_LETTERS.sub("", name).lower()
