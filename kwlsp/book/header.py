"""What the top of a keyword file or docs page says about its subject."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kwlsp.base.text import Span
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.markdown.document import content_start
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.targets import split_target

Source = Literal["title", "file", "folder", "link"]

_TOP = 6000
_LONGEST_LINE = 1500
_USUAL = re.compile(
    r"# Keyword Index: `(?P<title>[\w./+-]+)`\n\n## File Information\n\n"
    r"- \*\*Original File\*\*: \[(?P<file>(?P=title))\]\((?P<link>(?:\.\./)++(?P=title))\)\n"
    r"- \*\*Documentation\*\*: \[`[\w.+-]+`\]\((?P<docs>\./[\w.+-]+_docs\.md)\)\n"
    r"- \*\*Folder\*\*: `(?P<folder>[\w./+-]+)`\n\n## Keywords Extracted\n",
    re.ASCII,
)
_USUAL_SOURCES: tuple[Source, ...] = ("title", "file", "link", "folder")
_USUAL_DOCS = re.compile(
    r"# Documentation: `(?P<title>[\w./+-]+)`\n\n## File Metadata\n\n- \*\*Path\*\*: `(?P<file>(?P=title))`\n"
    r"(?:- \*\*(?:Size|Type|Extension)\*\*: [\w`][\w ,.()/+`]*\n)*+\n"
    r"(?:## File Purpose\n\n[A-Z][\w ,./+*]*\.\n\n)?## Original Source\n\n```",
    re.ASCII,
)
_LINE = re.compile(r"^[ \t]*+(?:(#{1,6})[ \t]++|(?:[-*+>|]|\d+[.)])[ \t]++)?(.*\S)(\s*?\n=+[ \t]*$)?", re.MULTILINE)
_PAGE_WORDS = (
    r"(?:(?:file|key ?words?|index|map|list|documentation|docs|reference|glossary|extracted|关键词|索引)\b ?)+"
)
_TITLES = (
    re.compile(rf"\W*{_PAGE_WORDS}(?:[:：]|[-–—] |(?:for|of|in|from)\b(?: file)?:?|(?=`)) *(.+)", re.IGNORECASE),
    re.compile(rf"(.+?)(?: [-–—|]|:)? \(?{_PAGE_WORDS}\)?$", re.IGNORECASE),
    re.compile(r"(`[^`]+`|\S*[./]\S*\w)$"),
)
_ONLY_PAGE_WORDS = re.compile(rf"\W*(?:{_PAGE_WORDS})?\W*", re.IGNORECASE)
_ABOUT_FILE = re.compile(r"\b(?:file|metadata|information|info|path|links|source|location)\b", re.IGNORECASE)
_FIELD = re.compile(
    r"(?:\*\*|__)?([^\W_][\w ]{0,30}?)(?:(?:\*\*|__)? *[:：|]|[:：](?:\*\*|__))(?![*_]{2} ) *(.*?)[ |\\]*$"
)
_FILE_LABEL = re.compile(r"(?:(?:original|source|full|relative|file) ?)*(?:file|source|path|name)|subject|文件|路径")
_FILE_HEADING = re.compile(r"(?:source|file|source file|file path|path): ", re.IGNORECASE)
_FOLDER_LABELS = ("folder", "directory")
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?((?:[^()<>\n]|\([^()\n]*\))*?)>?(?: \"[^\"]*\")?\)")
_DOCS_LINK = re.compile(r"\]\(<?((?:[^()<>\n]|\([^()\n]*\)){0,500}?_docs\.md)[#)> ]")
_WRAPPED = re.compile(r"[ \t]*\n[ \t]*([\[`].{0,1500})")
_WRITTEN_PATH = re.compile(r"\**`(?P<code>[^`]+)`|\*\*(?P<bold>[^*]+)\*\*$|(?P<bare>[^`]+?)(?: \([^()]*\))?$")
_WINDOWS_PATH = re.compile(r"\\[^\W_]|[^\W_]\\__")
_PATH = re.compile(r"[^\s:]+|[^:]*[./\\][^\s:.]+")


class Claim(NamedTuple):
    """One statement of which file the page is about.

    `path` has `/` between its parts. That of a "link" is relative to the page. Any other is relative to the
    repository, or is only a base name.
    """

    source: Source
    path: str
    span: Span


class Header(NamedTuple):
    claims: list[Claim]
    docs_link: str | None  # the decoded path of the first link to a docs page


def read_header(string: str) -> Header:
    if usual := _USUAL.match(string):
        claims = [Claim(source, usual[source], Span(*usual.span(source))) for source in _USUAL_SOURCES]
        return Header(claims, usual["docs"])
    if usual := _USUAL_DOCS.match(string):
        claims = [Claim(source, usual[source], Span(*usual.span(source))) for source in _USUAL_SOURCES[:2]]
        return Header(claims, None)
    return read_any_header(string)


def read_any_header(string: str) -> Header:
    """`read_header` without its shortcuts for the usual layout."""
    start = content_start(string)
    string = string[: start + _TOP].replace("\xa0", " ")
    claims: list[Claim] = []
    fields: set[str] = set()
    titled = False
    section = ""
    for line in _LINE.finditer(string, start):
        text, span = line[2], Span(*line.span(2))
        if text.startswith(("```", "~~~")) or len(text) > _LONGEST_LINE:
            break
        level = len(line[1] or "") or (1 if line[3] else 0)
        if not level or (level > 1 and _FILE_HEADING.match(text)):
            claims += _field_claims(string, span, section, fields)
        elif not titled and (level == 1 or not fields) and (title := _title(string, span)):
            claims.append(title)
            titled = True
        elif level > 1 and not (_ABOUT_FILE.search(text) and (level == 2 or " " in text) and "eyword" not in text):
            break
        else:
            section = text.lower()
    fence = string.find("\n```", start)  # a link in an embedded copy is not the page's own
    link = _DOCS_LINK.search(string, start, fence if fence >= 0 else len(string))
    return Header(claims, _link_path(link[1]) if link else None)


def _title(string: str, span: Span) -> Claim | None:
    for pattern in _TITLES:
        match = pattern.match(string, span.start, min(span.end, span.start + 500))
        if match and not _ONLY_PAGE_WORDS.fullmatch(match[1][:60]):
            return next(_claims("title", string, Span(*match.span(1))), None)
    return None


def _field_claims(string: str, span: Span, section: str, fields: set[str]) -> Iterator[Claim]:
    if field := _FIELD.match(string, *span):
        label, value = field[1].lower(), Span(*field.span(2))
        if not field[2] and (wrapped := _WRAPPED.match(string, span.end)):
            value = Span(*wrapped.span(1))
        if label not in fields:
            fields.add(label)
            if label in _FOLDER_LABELS or _FILE_LABEL.fullmatch(label):
                yield from _claims("folder" if label in _FOLDER_LABELS else "file", string, value)
    elif _FILE_LABEL.fullmatch(section) and string[span.start] in "`[":
        yield from _claims("file", string, span)


def _claims(source: Source, string: str, span: Span) -> Iterator[Claim]:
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
