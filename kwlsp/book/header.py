"""Reads what the top of a keyword file or docs page says about its subject."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.markdown.document import content_start
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.targets import split_target

ClaimSource = Literal["title", "file", "folder", "link"]

_MAX_HEADER_LENGTH = 6000
_MAX_LINE_LENGTH = 1500
_STANDARD_KEYWORDS = lazy_regex(
    r"# Keyword Index: `(?P<title>[\w./+-]+)`\n\n## File Information\n\n"
    r"- \*\*Original File\*\*: \[(?P<file>(?P=title))\]\((?P<link>(?:\.\./)++(?P=title))\)\n"
    r"- \*\*Documentation\*\*: \[`[\w.+-]+`\]\((?P<docs>\./[\w.+-]+_docs\.md)\)\n"
    r"- \*\*Folder\*\*: `(?P<folder>[\w./+-]+)`\n\n## Keywords Extracted\n",
    re.ASCII,
)
_STANDARD_DOCS = lazy_regex(
    r"# Documentation: `(?P<title>[\w./+-]+)`\n\n## File Metadata\n\n- \*\*Path\*\*: `(?P<file>(?P=title))`\n"
    r"(?:- \*\*(?:Size|Type|Extension)\*\*: [\w`][\w ,.()/+`]*\n)*+\n"
    r"(?:## File Purpose\n\n[A-Z][\w ,./+*]*\.\n\n)?## Original Source\n\n```",
    re.ASCII,
)
_LINE = lazy_regex(
    r"^[ \t]*+(?:(?P<hashes>#{1,6})[ \t]++|(?:[-*+>|]|\d+[.)])[ \t]++)?(?P<text>.*\S)(?P<underline>\s*?\n=+[ \t]*$)?",
    re.MULTILINE,
)
_PAGE_WORDS = (
    r"(?:(?:file|key ?words?|index|map|list|documentation|docs|reference|glossary|extracted|关键词|索引)\b ?)+"
)
# These match `Keywords: x.py`, `x.py - Keyword Index`, and a path alone.
_TITLES = (
    lazy_regex(rf"\W*{_PAGE_WORDS}(?:[:：]|[-–—] |(?:for|of|in|from)\b(?: file)?:?|(?=`)) *(.+)", re.IGNORECASE),
    lazy_regex(rf"(.+?)(?: [-–—|]|:)? \(?{_PAGE_WORDS}\)?$", re.IGNORECASE),
    lazy_regex(r"(`[^`]+`|\S*[./]\S*\w)$"),
)
_ONLY_PAGE_WORDS = lazy_regex(rf"\W*(?:{_PAGE_WORDS})?\W*", re.IGNORECASE)
_ABOUT_FILE = lazy_regex(r"\b(?:file|metadata|information|info|path|links|source|location)\b", re.IGNORECASE)
_FIELD = lazy_regex(
    r"(?:\*\*|__)?([^\W_][\w ]{0,30}?)(?:(?:\*\*|__)? *[:：|]|[:：](?:\*\*|__))(?![*_]{2} ) *(.*?)[ |\\]*$"
)
_FILE_LABEL = lazy_regex(r"(?:(?:original|source|full|relative|file) ?)*(?:file|source|path|name)|subject|文件|路径")
_FILE_HEADING = lazy_regex(r"(?:source|file|source file|file path|path): ", re.IGNORECASE)
_FOLDER_LABELS = ("folder", "directory")
_PATH_OR_NO_BREAK_SPACE = lazy_regex(r"(?P<path>`[^`\n]*`|\]\([^()\n]*\))|\xa0")
_LINK = lazy_regex(r"\[((?:\\[\[\]\\]|[^\[\]]|\[[^\[\]]*\])*+)\]\(<?((?:[^()<>\n]|\([^()\n]*\))*?)>?(?: \"[^\"]*\")?\)")
_DOCS_LINK = lazy_regex(r"\]\(<?((?:[^()<>\n]|\([^()\n]*\)){0,500}?_docs\.md)[#)> ]")
_WRAPPED = lazy_regex(r"[ \t]*\n[ \t]*([\[`].{0,1500})")
_WRITTEN_PATH = lazy_regex(r"\**`(?P<code>[^`]+)`|\*\*(?P<bold>[^*]+)\*\*$|(?P<bare>[^`]+?)(?: \([^()]*\))?$")
_WINDOWS_PATH = lazy_regex(r"\\[^\W_]|[^\W_]\\__")
_PATH = lazy_regex(r"[^\s:]+|[^:]*[./\\][^\s:.]+")


class Claim(NamedTuple):
    """One statement of which file the page is about.

    `path` has `/` between its parts. That of a "link" is relative to the page. Any other is relative to the
    repository, or is only a base name.
    """

    source: ClaimSource
    path: str
    span: Span


class Header(NamedTuple):
    claims: list[Claim]
    docs_link: str | None  # the decoded path of the first link to a docs page


def read_header(string: str) -> Header:
    """Most pages have the standard layout, which one pattern reads ten times faster than `read_any_header` does."""
    if match := _STANDARD_KEYWORDS.match(string):
        return Header(_matched_claims(match, "title", "file", "link", "folder"), match["docs"])
    if match := _STANDARD_DOCS.match(string):
        return Header(_matched_claims(match, "title", "file"), None)
    return read_any_header(string)


def _matched_claims(match: re.Match[str], *sources: ClaimSource) -> list[Claim]:
    return [Claim(source, match[source], Span(*match.span(source))) for source in sources]


def read_any_header(string: str) -> Header:
    """Read titles and fields until a code fence, or a heading that is not about the file."""
    start = content_start(string)
    string = string[: start + _MAX_HEADER_LENGTH]
    if "\xa0" in string:
        # Pasted text brings no-break spaces. One in a code span or a link's target is part of a file's name.
        string = _PATH_OR_NO_BREAK_SPACE.sub(lambda match: match["path"] or " ", string)
    claims: list[Claim] = []
    seen_labels: set[str] = set()
    titled = False
    section = ""
    for line in _LINE.finditer(string, start):
        text, span = line["text"], Span(*line.span("text"))
        if text.startswith(("```", "~~~")) or len(text) > _MAX_LINE_LENGTH:
            break
        level = len(line["hashes"] or "") or (1 if line["underline"] else 0)
        if not level or (level > 1 and _FILE_HEADING.match(text)):
            claims += _field_claims(string, span, section, seen_labels)
        elif not titled and (level == 1 or not seen_labels) and (title := _title(string, span)):
            claims.append(title)
            titled = True
        elif level > 1 and not _is_about_file(text, level):
            break
        else:
            section = text.lower()
    fence = string.find("\n```", start)  # A link in an embedded copy is not the page's own.
    link = _DOCS_LINK.search(string, start, fence if fence >= 0 else len(string))
    return Header(claims, _link_path(link[1]) if link else None)


def _is_about_file(heading: str, level: int) -> bool:
    """Whether a heading is like "File Information". A lower heading of one word, `### path`, is an entry."""
    is_about_keywords = "eyword" in heading  # The first letter may be in either case.
    return bool(_ABOUT_FILE.search(heading)) and (level == 2 or " " in heading) and not is_about_keywords


def _title(string: str, span: Span) -> Claim | None:
    for pattern in _TITLES:
        match = pattern.match(string, span.start, min(span.end, span.start + 500))
        if match and not _ONLY_PAGE_WORDS.fullmatch(match[1][:60]):
            return next(_claims("title", string, Span(*match.span(1))), None)
    return None


def _field_claims(string: str, span: Span, section: str, seen_labels: set[str]) -> Iterator[Claim]:
    """Read `File: x.py`, or a path alone under a heading like "File Path". A label counts only once."""
    if field := _FIELD.match(string, *span):
        label, value = field[1].lower(), Span(*field.span(2))
        if not field[2] and (wrapped := _WRAPPED.match(string, span.end)):
            value = Span(*wrapped.span(1))
        if label not in seen_labels:
            seen_labels.add(label)
            if label in _FOLDER_LABELS or _FILE_LABEL.fullmatch(label):
                yield from _claims("folder" if label in _FOLDER_LABELS else "file", string, value)
    elif _FILE_LABEL.fullmatch(section) and string[span.start] in "`[":
        yield from _claims("file", string, span)


def _claims(source: ClaimSource, string: str, span: Span) -> Iterator[Claim]:
    """Yield a claim for the path that is written at `span` and, if that is a link, one for its target."""
    link = _LINK.match(string, *span)
    if link:
        span = Span(*link.span(1))
    written = _WRITTEN_PATH.match(string, *span)
    if written and written["code"]:
        yield Claim(source, _path(written["code"]), Span(*written.span("code")))
    elif written:
        part = written.lastgroup or 0
        # A formatter turns the `__init__` of a bare path into `**init**`.
        bare = written[part].replace("**", "__")
        path = _path(bare if _WINDOWS_PATH.search(bare) else unescape(bare))
        if _PATH.fullmatch(path) and not (link and path.lower() in ("source", "view", "link", "here", "open")):
            yield Claim(source, path, Span(*written.span(part)))
    target = _link_path(link[2]) if link and source != "folder" else None
    # Many generators link the file's name to its docs page.
    if link and target and (not target.endswith(DOCS_SUFFIX) or span.of(string).strip("`").endswith(DOCS_SUFFIX)):
        yield Claim("link", target, Span(*link.span(2)))


def _link_path(written: str) -> str | None:
    parts = split_target(written if "..\\" in written else unescape(written))
    return parts[0].replace("\\", "/") if parts else None


def _path(written: str) -> str:
    return written.strip().replace("\\", "/").removeprefix("./")
