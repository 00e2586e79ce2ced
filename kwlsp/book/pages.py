"""The kinds of page in a book, told by name."""

from enum import StrEnum

KEYWORDS_SUFFIX = "_kw.md"
DOCS_SUFFIX = "_docs.md"


class PageKind(StrEnum):
    KEYWORDS = "keywords"
    DOCS = "docs"
    FOLDER = "folder"
    INDEX = "index"


_KEYWORDS, _DOCS = PageKind.KEYWORDS, PageKind.DOCS  # looking up an enum's member is slow
PAGE_NAMES = {
    "index.md": PageKind.FOLDER,
    "doc.md": PageKind.FOLDER,
    "sub.md": PageKind.INDEX,
    "keywords.md": PageKind.INDEX,
}


def page_kind(path: str) -> PageKind | None:
    if path.endswith(KEYWORDS_SUFFIX):
        return _KEYWORDS
    if path.endswith(DOCS_SUFFIX):
        return _DOCS
    return PAGE_NAMES.get(path.rpartition("/")[2])


def page_stem(path: str) -> str | None:
    """A keyword file's or docs page's path without the suffix. None for any other file."""
    if path.endswith(KEYWORDS_SUFFIX):
        return path[: -len(KEYWORDS_SUFFIX)]
    return path[: -len(DOCS_SUFFIX)] if path.endswith(DOCS_SUFFIX) else None
