"""Finds the heading that a dead anchor was meant for. It is about that very name, and never a similar one."""

import re
from collections import defaultdict

from kwlsp.book import vocabulary
from kwlsp.diagnostics.links import entry_around
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.markdown.document import Document, Heading, Link
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.slugs import slug
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File

_NAME = r"(?:\w++(?:::|\.))*+(?P<name>~?\w++)(?:\(.*)?"
# After any emoji or number, a title has the name in a code span, or bare after a label or a keyword.
_TITLE_PATTERNS = tuple(
    re.compile(rf"[^\w`]*+(?:\d[\d.]*+\W\s*+)?{form}")
    for form in (
        rf"(?P<before>[\w /]*+):? *+`(?:(?:async )?(?:def|class|struct|enum|fn|func|function) )?{_NAME}`(?P<after>.*)",
        rf"(?:(?P<before>[\w /]++): ++|(?:def|class|struct|enum|fn|func|function) )?{_NAME}(?P<after>)",
    )
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_EXTENSION = re.compile(r"\.[a-z]{1,4}\b")
_LONGEST_TITLE = 300


def linked_name(page: CheckedPage, link: Link, fragment: str) -> str | None:
    """The entry or code span that a link's fragment was made from. It has the name's real case and underscores."""
    entry = entry_around(page, link)
    names = [entry.name] if entry else []
    text = link.text.of(page.string)
    if text.startswith("`"):
        names.append(text.strip("`").removesuffix("()"))
    return next((name for name in names if _letters(name) == _letters(fragment)), None)


def heading_about(reader: Reader, file: File, fragment: str, name: str | None) -> Heading | None:
    """The only heading about `name` or, if that is not known, about a name whose slug is `fragment`."""
    candidates = file.parsed(_headings_by_slug, reader.document(file)).get(slug(name or fragment), [])
    headings = [heading for topic, heading in candidates if name is None or topic == name]
    return headings[0] if len(headings) == 1 else None


def _headings_by_slug(file: File, document: Document) -> dict[str, list[tuple[str, Heading]]]:
    headings = defaultdict(list)
    for heading in document.headings:
        if topic := _topic(heading.title.of(file.string)):
            headings[slug(topic)].append((topic, heading))
    return headings


def _topic(title: str) -> str | None:
    """The topic of "Class: `Limit`" and of "`book::Limit` struct" is `Limit`. "Using `Limit`" has none."""
    title = title.replace("**", "")
    if "`" not in title:
        title = unescape(title)
    names_file = "(" not in title and _EXTENSION.search(title)
    if names_file or len(title) >= _LONGEST_TITLE:
        return None
    for pattern in _TITLE_PATTERNS:
        if match := pattern.fullmatch(title):
            other_words = f"{match['before'] or ''} {match['after']}".strip(" ()")
            return match["name"] if not other_words or vocabulary.kind(other_words) else None
    return None


def _letters(name: str) -> str:
    return _NOT_LETTERS.sub("", name).lower()
